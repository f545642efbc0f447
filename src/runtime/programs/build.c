/* clBuildProgram, clCompileProgram and clLinkProgram: their checks, and the state of a program while its translations
 * run. All three finish before they return, and call their callback last. */
#include "bundle/source/stubs.h"
#include "bundle/source/text.h"
#include "os/environment.h"
#include "runtime/core/guise.h"
#include "runtime/programs/calls.h"
#include "runtime/programs/customer.h"
#include "runtime/programs/il.h"
#include "runtime/programs/recording.h"
#include "runtime/programs/translation.h"

#include <stdio.h>

struct call {
    struct program *program;
    struct task task;
    cl_uint device_count;
    const cl_device_id *devices; /* NULL for all */
    const char *options;
    program_callback callback;
    void *user_data;

    struct pool pool;
    struct buffer source;
    struct translation *translations;
    size_t translation_count;
    bool has_notified;
};

static bool is_wanted(const struct call *call, cl_device_id id)
{
    for (cl_uint i = 0; i < call->device_count; i++)
        if (call->devices[i] == id)
            return true;
    return !call->devices;
}

static cl_int check_call(const struct call *call, cl_context context)
{
    cl_context listener = listening_context(context);
    REQUIRE(listener, (call->device_count > 0) == (call->devices != NULL), CL_INVALID_VALUE,
            "the list of devices does not agree with its length");
    REQUIRE(listener, call->callback || !call->user_data, CL_INVALID_VALUE, "there is user data but no callback");
    for (cl_uint i = 0; call->program && i < call->device_count; i++)
        REQUIRE(listener, anycl__program_find_device(call->program, call->devices[i]), CL_INVALID_DEVICE,
                "the program is not for device %u of the list", i);
    return CL_SUCCESS;
}

static cl_int prepare_translations(struct call *call)
{
    struct program *program = call->program;
    if (program->il.size > 0)
        anycl__program_il_text(program, &call->source);
    else
        anycl__text_decode(anycl__buffer_text(&program->source), program->source.size, &call->source);
    call->task.source = (struct bytes){anycl__buffer_text(&call->source), call->source.size};
    call->translations = anycl__pool_allocate(&call->pool, program->device_count, sizeof *call->translations);
    REQUIRE_MEMORY(NULL, call->translations && !call->source.failed);
    REQUIRE_MEMORY(NULL, anycl__task_set_options(&call->task, call->options, &call->pool));
    struct bundle_survey bundles = anycl__survey_bundles();
    REQUIRE_MEMORY(NULL, !bundles.failed);
    call->task.is_private =
        bundles.is_private || anycl__read_stubs(call->task.source, &(struct hash){{0}}) != STUB_ABSENT;

    for (cl_uint i = 0; i < program->device_count; i++)
        if (is_wanted(call, program->devices[i].id))
            call->translations[call->translation_count++] =
                (struct translation){.program = program, .device = &program->devices[i], .task = &call->task};
    return CL_SUCCESS;
}

static cl_int start_building(struct call *call)
{
    struct program *program = call->program;
    anycl__mutex_lock(&program->lock);
    bool was_building = program->is_building, has_kernels = program->kernel_count > 0;
    if (!was_building && !has_kernels) {
        program->is_building = true;
        for (size_t i = 0; i < call->translation_count; i++)
            call->translations[i].device->status = CL_BUILD_IN_PROGRESS;
    }
    anycl__mutex_unlock(&program->lock);

    cl_context listener = listening_context(program->context);
    REQUIRE(listener, !was_building, CL_INVALID_OPERATION, "another thread is building the program");
    REQUIRE(listener, !has_kernels, CL_INVALID_OPERATION, "release the program's kernels before building it again");
    return CL_SUCCESS;
}

static void show_source(const struct task *task)
{
    if (!task->is_private && anycl__variable_is_on("ANYCL_SHOW_KERNELS"))
        fprintf(stderr, "/* anycl: source built with options \"%s\" */\n%s\n", task->options_text,
                (const char *)task->source.data);
}

static void swap_buffers(struct buffer *a, struct buffer *b)
{
    struct buffer first = *a;
    *a = *b;
    *b = first;
}

/* Moves the translation's outcome into its device, and what that held before into the translation. */
static void publish(struct translation *translation)
{
    struct program_device *device = translation->device;
    struct product earlier = device->product;
    device->product = translation->product;
    translation->product = earlier;
    swap_buffers(&device->log, &translation->log);
    swap_buffers(&device->options, &translation->options);
    device->status = translation->result == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
}

static void conclude(struct translation *translation)
{
    if (translation->result != CL_SUCCESS) {
        anycl__address_customer(translation, &translation->log);
        anycl__buffer_append(&translation->log, translation->notes.data, translation->notes.size);
    }
    anycl__buffer_free(&translation->notes);
    anycl__buffer_append_text(&translation->options, translation->task->options_text);
    if (translation->options.failed || translation->log.failed)
        translation->result = CL_OUT_OF_HOST_MEMORY;
    if (translation->result != CL_SUCCESS)
        anycl__product_free(translation->program->backend, &translation->product);
}

static cl_int finish_building(struct call *call)
{
    struct program *program = call->program;
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < call->translation_count; i++) {
        conclude(&call->translations[i]);
        if (status == CL_SUCCESS)
            status = call->translations[i].result;
    }

    anycl__mutex_lock(&program->lock);
    for (size_t i = 0; i < call->translation_count; i++)
        publish(&call->translations[i]);
    program->is_building = false;
    anycl__mutex_unlock(&program->lock);

    for (size_t i = 0; i < call->translation_count; i++) {
        anycl__product_free(program->backend, &call->translations[i].product);
        anycl__buffer_free(&call->translations[i].log);
        anycl__buffer_free(&call->translations[i].options);
    }
    return status;
}

static cl_int run_translations(struct call *call)
{
    struct program *program = call->program;
    anycl__product_free(program->backend, &program->joined);
    if (program->origin == ORIGIN_SOURCE)
        show_source(&call->task);
    for (size_t i = 0; i < call->translation_count; i++)
        anycl__translation_run(&call->translations[i]);

    cl_int status = finish_building(call);
    if (call->task.is_private && program->origin != ORIGIN_BUNDLE)
        anycl__record_loss("the application is sealed or has a private bundle, so its source cannot be recorded; "
                           "record one that is linked without the bundle");
    else if (status == CL_SUCCESS && program->origin == ORIGIN_SOURCE && call->task.action == REQUEST_BUILD)
        anycl__record_build(&call->translations[0]);
    else if (status == CL_SUCCESS && call->task.action == REQUEST_LINK && program->backend == &anycl__vendor_backend)
        anycl__record_loss("a program that a driver linked could not be recorded");
    else if (status == CL_BUILD_PROGRAM_FAILURE && anycl__guise_macros())
        anycl__record_warning("a program did not build under --as, and so was not recorded; one that always has "
                              "inline assembly must be recorded on its own device");
    call->has_notified = call->callback != NULL;
    if (call->callback)
        call->callback(program_handle(program), call->user_data);
    return status;
}

static cl_int code_for_action(cl_int status, enum request_action action)
{
    if (action == REQUEST_BUILD)
        return status;
    if (status == CL_BUILD_PROGRAM_FAILURE)
        return action == REQUEST_COMPILE ? CL_COMPILE_PROGRAM_FAILURE : CL_LINK_PROGRAM_FAILURE;
    if (status == CL_INVALID_BUILD_OPTIONS)
        return action == REQUEST_COMPILE ? CL_INVALID_COMPILER_OPTIONS : CL_INVALID_LINKER_OPTIONS;
    return status;
}

/* Also frees what the call holds. The callback may release the program, so nothing touches that afterwards. */
static cl_int run_call(struct call *call)
{
    cl_int status = prepare_translations(call);
    if (status == CL_SUCCESS)
        status = start_building(call);
    if (status == CL_SUCCESS)
        status = run_translations(call);
    anycl__buffer_free(&call->source);
    anycl__pool_free(&call->pool);
    return code_for_action(status, call->task.action);
}

cl_int CL_API_CALL anycl__program_build(cl_program handle, cl_uint device_count, const cl_device_id *devices,
                                        const char *options, program_callback callback, void *user_data)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    struct call call = {.program = program,
                        .task.action = REQUEST_BUILD,
                        .device_count = device_count,
                        .devices = devices,
                        .options = options,
                        .callback = callback,
                        .user_data = user_data};
    TRY(check_call(&call, program->context));
    REQUIRE(listening_context(program->context), program->origin != ORIGIN_LINK, CL_INVALID_OPERATION,
            "a program made by clLinkProgram cannot be built");
    return run_call(&call);
}

static cl_int check_headers(const struct program *program, const struct task *task)
{
    cl_context listener = listening_context(program->context);
    bool has_headers = task->header_count > 0;
    REQUIRE(listener, has_headers == (task->headers != NULL) && has_headers == (task->header_names != NULL),
            CL_INVALID_VALUE, "the lists of headers and of their names do not agree with their length");
    for (cl_uint i = 0; i < task->header_count; i++) {
        const struct program *header = anycl__program_from_handle(task->headers[i]);
        bool may_be_drivers = task->headers[i] && program->backend == &anycl__vendor_backend;
        REQUIRE(listener, header || may_be_drivers, CL_INVALID_PROGRAM, "header %u is not a program", i);
        REQUIRE(listener, !header || (header->origin == ORIGIN_SOURCE && !header->il.size), CL_INVALID_OPERATION,
                "header %u has no source", i);
        REQUIRE(listener, task->header_names[i], CL_INVALID_VALUE, "header %u has no name", i);
    }
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__program_compile(cl_program handle, cl_uint device_count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **header_names, program_callback callback, void *user_data)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    struct call call = {.program = program,
                        .task = {.action = REQUEST_COMPILE,
                                 .header_count = header_count,
                                 .headers = headers,
                                 .header_names = header_names},
                        .device_count = device_count,
                        .devices = devices,
                        .options = options,
                        .callback = callback,
                        .user_data = user_data};
    TRY(check_call(&call, program->context));
    TRY(check_headers(program, &call.task));
    REQUIRE(listening_context(program->context), program->origin == ORIGIN_SOURCE, CL_INVALID_OPERATION,
            "only a program made from source or SPIR-V can be compiled");
    return run_call(&call);
}

static bool is_linkable(cl_program input, cl_device_id device)
{
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    cl_build_status status = CL_BUILD_NONE;
    DISPATCH(clGetProgramBuildInfo, input, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    DISPATCH(clGetProgramBuildInfo, input, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    return status != CL_BUILD_IN_PROGRESS &&
           (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || type == CL_PROGRAM_BINARY_TYPE_LIBRARY);
}

static cl_int check_inputs(const struct task *task, cl_context context)
{
    cl_context listener = listening_context(context);
    REQUIRE(listener, task->input_count > 0 && task->inputs, CL_INVALID_VALUE, "there is nothing to link");
    for (cl_uint i = 0; i < task->input_count; i++) {
        const struct program *input = anycl__program_from_handle(task->inputs[i]);
        bool may_be_drivers = task->inputs[i] && !listener;
        REQUIRE(listener, input ? input->context == context : may_be_drivers, CL_INVALID_PROGRAM,
                "input %u is not a program of the context", i);
    }
    return CL_SUCCESS;
}

/* The standard links for each device that all inputs were compiled for, and passes over one that none was. */
static cl_int choose_link_devices(struct call *call)
{
    const struct program *program = call->program;
    cl_context listener = listening_context(program->context);
    cl_device_id *devices = anycl__pool_allocate(&call->pool, program->device_count, sizeof *devices);
    REQUIRE_MEMORY(listener, devices);
    call->devices = devices;
    call->device_count = 0;
    for (cl_uint i = 0; i < program->device_count; i++) {
        cl_uint ready = 0;
        for (cl_uint j = 0; j < call->task.input_count; j++)
            ready += is_linkable(call->task.inputs[j], program->devices[i].id);
        REQUIRE(listener, ready == 0 || ready == call->task.input_count, CL_INVALID_OPERATION,
                "an input is neither a compiled object nor a library");
        if (ready > 0)
            devices[call->device_count++] = program->devices[i].id;
    }
    REQUIRE(listener, call->device_count > 0, CL_INVALID_OPERATION, "no input is a compiled object or a library");
    return CL_SUCCESS;
}

static cl_int prepare_link(struct call *call, cl_context context)
{
    REQUIRE(NULL, context, CL_INVALID_CONTEXT, "the context is NULL");
    TRY(check_call(call, context));
    TRY(anycl__program_create(context, call->device_count, call->devices, ORIGIN_LINK, &call->program));
    TRY(check_inputs(&call->task, context));
    return choose_link_devices(call);
}

cl_program CL_API_CALL anycl__program_link(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           program_callback callback, void *user_data, cl_int *error)
{
    struct call call = {.task = {.action = REQUEST_LINK, .input_count = input_count, .inputs = inputs},
                        .device_count = device_count,
                        .devices = devices,
                        .options = options,
                        .callback = callback,
                        .user_data = user_data};
    cl_int status = prepare_link(&call, context);
    if (status != CL_SUCCESS) {
        if (call.program)
            anycl__program_drop(call.program, APPLICATION_REFERENCE);
        anycl__pool_free(&call.pool);
        return reply_object(NULL, status, error);
    }

    /* A link that fails still gives a program, for its log. */
    status = run_call(&call);
    if (status != CL_SUCCESS && status != CL_LINK_PROGRAM_FAILURE && !call.has_notified) {
        anycl__program_drop(call.program, APPLICATION_REFERENCE);
        call.program = NULL;
    }
    if (error)
        *error = status;
    return program_handle(call.program);
}
