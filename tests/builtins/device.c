#include "builtins/device.h"
#include "support/random.h"

#include <stdbool.h>

enum { MAX_ARGUMENTS = 8 };

cl_context context;
cl_command_queue queue;
static cl_device_id device;

int open_device(void **state)
{
    (void)state;
    cl_platform_id platform;
    assert_success(clGetPlatformIDs(1, &platform, NULL));
    assert_success(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    return queue == NULL;
}

int close_device(void **state)
{
    (void)state;
    check_teardown(!clReleaseCommandQueue(queue) && !clReleaseContext(context), "the device cannot be closed");
    return 0;
}

cl_program build_source(const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail_msg("the build failed: %s", log);
    }
    return program;
}

/* Returns the buffer that it made, if any. */
static cl_mem set_argument(cl_kernel kernel, cl_uint index, const struct argument *argument)
{
    if (argument->is_value) {
        assert_success(clSetKernelArg(kernel, index, argument->size, argument->data));
        return NULL;
    }
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, argument->size, argument->data, NULL);
    assert_success(clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&buffer));
    return buffer;
}

void run_kernel(cl_program program, const char *name, struct range range, const struct argument *arguments)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    assert_non_null(kernel);
    cl_mem buffers[MAX_ARGUMENTS] = {0};
    for (cl_uint i = 0; arguments[i].data; i++)
        buffers[i] = set_argument(kernel, i, &arguments[i]);

    cl_uint dimensions = range.global[2] ? 3 : range.global[1] ? 2 : 1;
    const size_t *local = range.local[0] ? range.local : NULL;
    assert_success(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, range.global, local, 0, NULL, NULL));
    assert_success(clFinish(queue));
    for (size_t i = 0; arguments[i].data; i++) {
        if (!buffers[i])
            continue;
        assert_success(
            clEnqueueReadBuffer(queue, buffers[i], true, 0, arguments[i].size, arguments[i].data, 0, NULL, NULL));
        assert_success(clReleaseMemObject(buffers[i]));
    }
    assert_success(clReleaseKernel(kernel));
}

uint64_t random_bits(void)
{
    static uint64_t state;
    return next_random(&state);
}

double random_between(double low, double high)
{
    return low + (high - low) * ((double)(random_bits() >> 11) * 0x1p-53);
}
