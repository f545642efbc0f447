/* What the programs that are checked have in common. They ask for a GPU, as many real ones do. */
#ifndef ANYCL_TESTS_WATCH_CHECK_HOST_H
#define ANYCL_TESTS_WATCH_CHECK_HOST_H

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 64, GROUP = 32, EXIT_BROKEN = 3 };

#define MUST(call) must_succeed(call, #call)

static inline void must_succeed(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "%s gave %d\n", call, code);
    exit(EXIT_BROKEN);
}

struct host {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

static inline struct host open_host(void)
{
    struct host host = {0};
    cl_platform_id platform = NULL;
    MUST(clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, getenv("ON_CPU") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1, &host.device, NULL));
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
    host.queue = clCreateCommandQueue(host.context, host.device, 0, NULL);
    return host;
}

static inline void close_host(const struct host *host)
{
    MUST(clReleaseCommandQueue(host->queue));
    MUST(clReleaseContext(host->context));
}

static inline cl_program build(const struct host *host, cl_program program, const char *options)
{
    static char log[1 << 16];
    cl_int code = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (code && !clGetProgramBuildInfo(program, host->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        fputs(log, stderr);
    MUST(code);
    return program;
}

static inline void launch(const struct host *host, cl_kernel kernel, size_t global, size_t local)
{
    MUST(clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    MUST(clFinish(host->queue));
}

#endif
