#include "programs.h"

#include <stdlib.h>
#include <string.h>

cl_context built_in_context(void)
{
    static cl_context context;
    if (!context)
        context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    assert_non_null(context);
    return context;
}

static cl_device_id first_device(cl_context context)
{
    cl_device_id devices[2];
    assert_success(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL));
    return devices[0];
}

static cl_device_id device_of(cl_program program)
{
    cl_device_id devices[2];
    assert_success(clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL));
    return devices[0];
}

cl_program program_from_source(cl_context context, const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_non_null(program);
    return program;
}

cl_program program_from_binary(cl_context context, struct bytes binary, cl_int *error)
{
    cl_device_id device = first_device(context);
    const unsigned char *data = binary.data;
    return clCreateProgramWithBinary(context, 1, &device, &binary.size, &data, NULL, error);
}

cl_int build_program(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

const char *build_log(cl_program program)
{
    static char log[8192];
    assert_success(clGetProgramBuildInfo(program, device_of(program), CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    return log;
}

cl_program_binary_type binary_type(cl_program program)
{
    cl_program_binary_type type;
    assert_success(
        clGetProgramBuildInfo(program, device_of(program), CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
    return type;
}

struct buffer program_binary(cl_program program)
{
    size_t sizes[2];
    assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    char *binaries[2] = {calloc(sizes[0] + 1, 1)};
    assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    return (struct buffer){binaries[0], sizes[0], sizes[0] + 1, false};
}

void assert_log_has(cl_program program, const char *text)
{
    if (!strstr(build_log(program), text))
        fail_msg("the build log lacks \"%s\":\n%s", text, build_log(program));
}

int run_answer(cl_program program)
{
    cl_context context = built_in_context();
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, first_device(context), NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int), NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_int answer = -1;
    assert_success(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    assert_success(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
    assert_success(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof answer, &answer, 0, NULL, NULL));
    assert_success(clFinish(queue));
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    return answer;
}

int answer_of(const char *source, const char *options)
{
    cl_program program = program_from_source(built_in_context(), source);
    cl_int status = build_program(program, options);
    if (status != CL_SUCCESS)
        fail_msg("the build gave %d:\n%s", status, build_log(program));
    int answer = run_answer(program);
    assert_success(clReleaseProgram(program));
    return answer;
}
