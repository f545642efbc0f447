/* Times builds, and hears from the built-in device what it compiles and when it generates code. */
#include "bundle/containers/hash.h"
#include "os/clock.h"
#include "runtime/core/observer.h"
#include "watch/profile/profiler.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct bytes bytes_of(const char *text)
{
    return (struct bytes){text ? text : "", text ? strlen(text) : 0};
}

static void note_source(const char *source, size_t size, const char *target)
{
    char *folder = getcwd(NULL, 0);
    struct bytes texts[] = {{source, strnlen(source, size)}, bytes_of(target), bytes_of(folder)};
    write_record((struct profile_record){.kind = RECORD_SOURCE, .track = this_thread(), .called = anycl__clock_now()},
                 texts, sizeof texts / sizeof *texts);
    free(folder);
}

static void note_generation(const char *kernel, uint64_t start)
{
    write_named_record(
        (struct profile_record){
            .kind = RECORD_GENERATION, .track = this_thread(), .called = start, .returned = anycl__clock_now()},
        kernel ? kernel : "every kernel");
}

/* The built-in device is alone in its contexts. */
static cl_context observe(cl_context context)
{
    static const struct observer observer = {note_source, note_generation, note_lanes};
    cl_uint count = 0;
    cl_device_id device = NULL;
    if (context)
        next.clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL);
    if (count == 1)
        next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    void (*start_observing)(const struct observer *) = find_extension(device, OBSERVE_FUNCTION);
    if (start_observing)
        start_observing(&observer);
    return context;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_error_callback callback, void *data,
                                             cl_int *error)
{
    return observe(next.clCreateContext(properties, count, devices, callback, data, error));
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                                       context_error_callback callback, void *data, cl_int *error)
{
    return observe(next.clCreateContextFromType(properties, type, callback, data, error));
}

/* NULL if there is no answer. */
static char *ask_program(cl_program program, cl_program_info name)
{
    size_t size = 0;
    char *text =
        next.clGetProgramInfo(program, name, 0, NULL, &size) == CL_SUCCESS && size ? calloc(size + 1, 1) : NULL;
    if (text)
        next.clGetProgramInfo(program, name, size, text, NULL);
    return text;
}

/* A build that has a callback may be under way still, and that callback may have released the program. */
static void end_build(const char *call, uint64_t called, cl_program program, const char *options, bool has_kernels)
{
    struct profile_record record = {.kind = RECORD_BUILD,
                                    .track = this_thread(),
                                    .program = (uintptr_t)program,
                                    .called = called,
                                    .returned = anycl__clock_now()};
    char *source = has_kernels ? ask_program(program, CL_PROGRAM_SOURCE) : NULL;
    char *kernels = has_kernels ? ask_program(program, CL_PROGRAM_KERNEL_NAMES) : NULL;
    struct bytes texts[] = {bytes_of(call), bytes_of(kernels), bytes_of(options)};
    struct hash hash = anycl__hash(bytes_of(source).data, bytes_of(source).size);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        hash = anycl__hash_extend(hash, texts[i].data, texts[i].size);
    memcpy(&record.amount, hash.bytes, sizeof record.amount);
    write_record(record, texts, sizeof texts / sizeof *texts);
    free(source);
    free(kernels);
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                        const char *options, program_callback callback, void *data)
{
    uint64_t called = anycl__clock_now();
    cl_int status = next.clBuildProgram(program, count, devices, options, callback, data);
    end_build(status == CL_SUCCESS ? "build" : "failed build", called, program, options,
              status == CL_SUCCESS && !callback);
    return status;
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **names, program_callback callback, void *data)
{
    uint64_t called = anycl__clock_now();
    cl_int status =
        next.clCompileProgram(program, count, devices, options, header_count, headers, names, callback, data);
    end_build(status == CL_SUCCESS ? "compile" : "failed compile", called, program, options, false);
    return status;
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           program_callback callback, void *data, cl_int *error)
{
    uint64_t called = anycl__clock_now();
    cl_int status = CL_SUCCESS;
    cl_program program =
        next.clLinkProgram(context, count, devices, options, input_count, inputs, callback, data, &status);
    bool is_library = options && strstr(options, "-create-library");
    end_build(status == CL_SUCCESS ? "link" : "failed link", called, program, options,
              status == CL_SUCCESS && !callback && !is_library);
    if (error)
        *error = status;
    return program;
}

void watch_builds(struct dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
}
