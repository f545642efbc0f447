/* The life of a program object. */
#include "runtime/programs/program.h"

#include "runtime/programs/calls.h"

#include <stdlib.h>

struct program *anycl__program_from_handle(cl_program handle)
{
    struct program *program = (struct program *)handle;
    if (!program)
        return NULL;
    const struct dispatch *table = program->object.dispatch;
    bool is_ours = table == anycl__cpu_backend.dispatch || table == anycl__vendor_backend.dispatch;
    return is_ours && program->object.kind == OBJECT_PROGRAM ? program : NULL;
}

struct program_device *anycl__program_find_device(const struct program *program, cl_device_id id)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->devices[i].id == id)
            return &program->devices[i];
    return NULL;
}

struct program_device *anycl__program_executable(const struct program *program)
{
    for (cl_uint i = 0; i < program->device_count && !program->is_building; i++)
        if (program->devices[i].product.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return &program->devices[i];
    return NULL;
}

const struct program_device *anycl__program_attach(struct program *program)
{
    anycl__mutex_lock(&program->lock);
    const struct program_device *built = anycl__program_executable(program);
    if (built) {
        program->kernel_count++;
        object_retain(&program->object, DEVICE_REFERENCE);
    }
    anycl__mutex_unlock(&program->lock);
    return built;
}

void anycl__program_detach(struct program *program)
{
    anycl__mutex_lock(&program->lock);
    program->kernel_count--;
    anycl__mutex_unlock(&program->lock);
    anycl__program_drop(program, DEVICE_REFERENCE);
}

static cl_int list_context_devices(struct program *program, cl_uint *count, const cl_device_id **devices)
{
    size_t size = 0;
    TRY(DISPATCH(clGetContextInfo, program->context, CL_CONTEXT_DEVICES, 0, NULL, &size));
    cl_device_id *list = anycl__pool_allocate(&program->pool, size, 1);
    REQUIRE_MEMORY(NULL, list);
    *devices = list;
    *count = (cl_uint)(size / sizeof *list);
    return DISPATCH(clGetContextInfo, program->context, CL_CONTEXT_DEVICES, size, list, NULL);
}

static bool lists_device(const cl_device_id *devices, cl_uint count, cl_device_id id)
{
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == id)
            return true;
    return false;
}

static cl_int add_devices(struct program *program, cl_uint count, const cl_device_id *devices)
{
    cl_uint context_count = 0;
    const cl_device_id *context_devices = NULL;
    TRY(list_context_devices(program, &context_count, &context_devices));
    if (!devices) {
        devices = context_devices;
        count = context_count;
    }

    program->devices = anycl__pool_allocate(&program->pool, count, sizeof *program->devices);
    REQUIRE_MEMORY(NULL, program->devices);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(listening_context(program->context), lists_device(context_devices, context_count, devices[i]),
                CL_INVALID_DEVICE, "device %u of the list is not in the context", i);
        if (!anycl__program_find_device(program, devices[i]))
            program->devices[program->device_count++] =
                (struct program_device){.id = devices[i], .status = CL_BUILD_NONE};
    }
    return CL_SUCCESS;
}

cl_int anycl__program_create(cl_context context, cl_uint device_count, const cl_device_id *devices,
                             enum program_origin origin, struct program **result)
{
    REQUIRE(NULL, context, CL_INVALID_CONTEXT, "the context is NULL");
    anycl__free_mutexes_after_fork();
    struct program *program = malloc(sizeof *program);
    REQUIRE_MEMORY(NULL, program);
    bool is_built_in = anycl__dispatch_of(context) == anycl__cpu_backend.dispatch;
    *program = (struct program){
        .backend = is_built_in ? &anycl__cpu_backend : &anycl__vendor_backend, .context = context, .origin = origin};
    object_start(&program->object, OBJECT_PROGRAM, APPLICATION_REFERENCE);
    program->object.dispatch = program->backend->dispatch;

    cl_int status = add_devices(program, device_count, devices);
    if (status == CL_SUCCESS)
        status = anycl__dispatch_of(context)->clRetainContext(context);
    if (status != CL_SUCCESS) {
        anycl__pool_free(&program->pool);
        free(program);
        return status;
    }
    *result = program;
    return CL_SUCCESS;
}

void anycl__product_free(const struct program_backend *backend, struct product *product)
{
    backend->unload(product);
    anycl__buffer_free(&product->binary);
    anycl__pool_free(&product->pool);
    *product = (struct product){0};
}

void anycl__program_drop(struct program *program, uint64_t reference)
{
    if (!object_release(&program->object, reference))
        return;
    anycl__product_free(program->backend, &program->joined);
    for (cl_uint i = 0; i < program->device_count; i++) {
        anycl__product_free(program->backend, &program->devices[i].product);
        anycl__buffer_free(&program->devices[i].options);
        anycl__buffer_free(&program->devices[i].log);
    }
    anycl__dispatch_of(program->context)->clReleaseContext(program->context);
    anycl__buffer_free(&program->source);
    anycl__buffer_free(&program->specialized_il);
    anycl__pool_free(&program->pool);
    free(program);
}

cl_int CL_API_CALL anycl__program_retain(cl_program handle)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    object_retain(&program->object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__program_release(cl_program handle)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    REQUIRE(listening_context(program->context), object_reference_count(&program->object) > 0, CL_INVALID_PROGRAM,
            "the program has been released already, and only its kernels keep it");
    anycl__program_drop(program, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

/* OpenCL 3.0 deprecates this call, and lets a device refuse it. */
cl_int CL_API_CALL anycl__program_set_release_callback(cl_program handle, program_callback callback, void *user_data)
{
    (void)user_data;
    REQUIRE_PROGRAM(anycl__program_from_handle(handle));
    return callback ? CL_INVALID_OPERATION : CL_INVALID_VALUE;
}
