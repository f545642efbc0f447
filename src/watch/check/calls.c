/* Watches every call: for failures, for objects that are made and released, and for kernels that run unchecked. */
#include "watch/check/calls.h"

#include "runtime/core/parameters.h"
#include "watch/check/findings.h"
#include "watch/check/leaks.h"
#include "watch/watcher.h"

#include <stdio.h>
#include <string.h>

static bool has_started;
static _Thread_local char reason[320];
static _Thread_local bool is_launch_checked;

bool is_watching(void)
{
    return has_started;
}

/* The first is the cause of any that follow. */
void explain_failure(const char *text)
{
    if (!reason[0])
        snprintf(reason, sizeof reason, "%s", text);
}

void note_checked_launch(void)
{
    is_launch_checked = true;
}

static const char *name_of_code(cl_int code)
{
    switch (code) {
#define CODE(name) \
    case name:     \
        return #name;
#include "watch/check/error_codes.def"
    default:
        return "an error";
    }
}

/* This is how programs find out what a platform or a device has. */
static bool is_probe(const char *function, cl_int code)
{
    return code == CL_DEVICE_NOT_FOUND ||
           (code == CL_INVALID_VALUE &&
            (strcmp(function, "clGetDeviceInfo") == 0 || strcmp(function, "clGetPlatformInfo") == 0) &&
            strstr(reason, "has no query"));
}

static void report_failure(struct call call, cl_int code)
{
    struct buffer finding;
    if (!is_chosen(CHOICE_CALLS) || is_probe(call.function, code) ||
        !begin_finding(&finding, place_of("call %s %p %d", call.function, call.caller, code), "failed-call", 1))
        return;
    add_text(&finding, "function", "%s", call.function);
    add_number(&finding, "code", code);
    add_caller(&finding, call.caller);
    add_text(&finding, "message", "%s fails with %s%s%s", call.function, name_of_code(code), reason[0] ? ": " : "",
             reason);
    send_finding(&finding);
}

static void report_unchecked(cl_kernel kernel)
{
    char name[256] = "";
    struct buffer finding;
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (!is_chosen(CHOICES_OF_KERNELS) || !begin_finding(&finding, place_of("unchecked %s", name), "unchecked", 1))
        return;
    add_text(&finding, "kernel", "%s", name);
    add_text(&finding, "message",
             "this kernel ran unchecked. Checks need its source, a compiler, and a runtime of this version of AnyCL. "
             "Build its bundle --with-source, or clear the program's own cache of binaries");
    send_finding(&finding);
}

struct outcome {
    cl_int code;
    const void *first; /* the first argument, if it is a handle */
    const void *made;  /* the result */
    const char *noun;  /* NULL unless that is a new object */
    const cl_event *event;
};

static inline bool starts_as(const char *function, const char *prefix)
{
    return strncmp(function, prefix, strlen(prefix)) == 0;
}

/* A reference is dropped before the call, after which another thread might be given the same handle. */
static inline void begin_call(const char *function, const void *first)
{
    reason[0] = '\0';
    if (starts_as(function, "clRelease"))
        note_references(first, -1);
}

static inline void end_call(struct call call, struct outcome outcome)
{
    if (outcome.noun)
        note_creation(outcome.made, outcome.noun, call);
    if (outcome.code != CL_SUCCESS)
        report_failure(call, outcome.code);
    else if (outcome.event)
        note_creation(*outcome.event, "an event", call);
    else if (starts_as(call.function, "clRetain"))
        note_references(outcome.first, 1);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define AS_HANDLE(value) ((const void *)(uintptr_t)(value))
#define NOUN(result)                 \
    _Generic(result,                 \
        cl_context: "a context",     \
        cl_command_queue: "a queue", \
        cl_mem: "a memory object",   \
        cl_sampler: "a sampler",     \
        cl_program: "a program",     \
        cl_kernel: "a kernel",       \
        cl_event: "an event",        \
        default: NULL)
#define THIS_CALL(name) ((struct call){#name, __builtin_return_address(0)})
#define IS_EVENT(type, name) event = _Generic(name, cl_event *: name, default: event)

/* A function that returns no code has its last parameter for that, if it has any way to fail. */
#define OBJECT(version, type, name, ...)                                                                            \
    static type CL_API_CALL watch_##name(EACH(PARAMETER, __VA_ARGS__))                                              \
    {                                                                                                               \
        cl_int own_code = CL_SUCCESS, **code = _Generic(a1, cl_int *: &a1, default: &(cl_int *){&own_code});        \
        *code = *code ? *code : &own_code;                                                                          \
        cl_event *event = NULL;                                                                                     \
        EACH(IS_EVENT, __VA_ARGS__);                                                                                \
        begin_call(#name, AS_HANDLE(FIRST(__VA_ARGS__)));                                                           \
        type result = served.name(EACH(ARGUMENT, __VA_ARGS__));                                                     \
        end_call(THIS_CALL(name),                                                                                   \
                 (struct outcome){_Generic(result, cl_int: result, default: **code), AS_HANDLE(FIRST(__VA_ARGS__)), \
                                  AS_HANDLE(result), NOUN(result), event});                                         \
        return result;                                                                                              \
    }
#define STATUS(version, name, ...) OBJECT(version, cl_int, name, __VA_ARGS__)
#define ABSENT(name)
/* The two that take or return nothing are left out. */
#define OMITTED_clUnloadCompiler , NOTHING
#define OMITTED_clSVMFree , NOTHING
#define NOTHING(...)
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define CUSTOM(version, type, name, ...) CHOOSE(OMITTED_##name, OBJECT, )(version, type, name, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

/* `next`, with the functions below in their slots. */
static struct dispatch served;

#include "runtime/core/entry_points.def"

/* A program that insists on a GPU gets the CPU device, since no other can check it. */
static cl_device_type any_if_gpu(cl_device_type type)
{
    return type == CL_DEVICE_TYPE_GPU ? CL_DEVICE_TYPE_ALL : type;
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                      cl_device_id *devices, cl_uint *count)
{
    return next.clGetDeviceIDs(platform, any_if_gpu(type), capacity, devices, count);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_device_type type,
                                             context_error_callback callback, void *user_data, cl_int *error)
{
    return next.clCreateContextFromType(properties, any_if_gpu(type), callback, user_data, error);
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                                 const size_t *offset, const size_t *global, const size_t *local, cl_uint wait_count,
                                 const cl_event *wait_list, cl_event *event)
{
    is_launch_checked = false;
    cl_int code = next.clEnqueueNDRangeKernel(queue, kernel, dimension_count, offset, global, local, wait_count,
                                              wait_list, event);
    bool has_items = code == CL_SUCCESS && global;
    for (cl_uint d = 0; has_items && d < dimension_count; d++)
        has_items = global[d] > 0;
    if (has_items && !is_launch_checked)
        report_unchecked(kernel);
    return code;
}

static cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                      const cl_event *wait_list, cl_event *event)
{
    is_launch_checked = false;
    cl_int code = next.clEnqueueTask(queue, kernel, wait_count, wait_list, event);
    if (code == CL_SUCCESS && !is_launch_checked)
        report_unchecked(kernel);
    return code;
}

static cl_int CL_API_CALL free_later(cl_command_queue queue, cl_uint count, void **pointers, svm_free_callback callback,
                                     void *user_data, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    for (cl_uint i = 0; pointers && !callback && i < count; i++)
        note_references(pointers[i], -1);
    return next.clEnqueueSVMFree(queue, count, pointers, callback, user_data, wait_count, wait_list, event);
}

/* These three take the place of the general form. */
static cl_int CL_API_CALL create_kernels(cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *count)
{
    cl_uint own_count = 0, *made = count ? count : &own_count;
    begin_call("clCreateKernelsInProgram", program);
    cl_int code = next.clCreateKernelsInProgram(program, capacity, kernels, made);
    for (cl_uint i = 0; code == CL_SUCCESS && kernels && i < *made; i++)
        note_creation(kernels[i], "a kernel", THIS_CALL(clCreateKernelsInProgram));
    end_call(THIS_CALL(clCreateKernelsInProgram), (struct outcome){.code = code});
    return code;
}

static void *CL_API_CALL allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    begin_call("clSVMAlloc", context);
    void *pointer = next.clSVMAlloc(context, flags, size, alignment);
    end_call(THIS_CALL(clSVMAlloc),
             (struct outcome){pointer ? CL_SUCCESS : CL_INVALID_VALUE, .made = pointer, .noun = "an allocation"});
    return pointer;
}

static void CL_API_CALL free_shared(cl_context context, void *pointer)
{
    note_references(pointer, -1);
    next.clSVMFree(context, pointer);
}

void start_watching(struct dispatch *table)
{
    served = next;
    served.clGetDeviceIDs = get_devices;
    served.clCreateContextFromType = create_context;
    served.clEnqueueNDRangeKernel = launch;
    served.clEnqueueTask = launch_task;
    served.clEnqueueSVMFree = free_later;
#undef OBJECT
#define OBJECT(version, type, name, ...) table->name = next.name ? watch_##name : NULL;
#include "runtime/core/entry_points.def"
    table->clCreateKernelsInProgram = create_kernels;
    table->clSVMAlloc = allocate_shared;
    table->clSVMFree = free_shared;
    has_started = true;
    struct buffer record;
    if (begin_finding(&record, place_of("watched"), "watched", 0))
        send_finding(&record);
}
