/* Transforms as a user of clFFT writes them, on the first device. It takes no prime factor above 13. */
#define CL_TARGET_OPENCL_VERSION 120
#include "../fft.h"

#include <clFFT.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;
static cl_mem in, out;
static clfftPlanHandle plan;
static size_t size;

static void check(int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "bench: clFFT or OpenCL failed with %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static void open_device(void)
{
    cl_platform_id platform;
    cl_device_id device;
    clfftSetupData setup;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    check(clfftInitSetupData(&setup));
    check(clfftSetup(&setup));
}

bool fft_prepare(const struct problem *problem)
{
    if (!context)
        open_device();
    if (clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &problem->length) != CLFFT_SUCCESS)
        return false;
    check(clfftSetPlanPrecision(plan, problem->has_doubles ? CLFFT_DOUBLE : CLFFT_SINGLE));
    check(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    check(clfftSetPlanBatchSize(plan, problem->runs));
    check(clfftSetPlanDistance(plan, problem->length, problem->length));
    if (clfftBakePlan(plan, 1, &queue, NULL, NULL) != CLFFT_SUCCESS)
        return false;
    size = bytes_of(problem);
    in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, (void *)problem->input, NULL);
    out = clCreateBuffer(context, 0, size, NULL, NULL);
    return true;
}

void fft_run(int times)
{
    while (times-- > 0)
        check(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &in, &out, NULL));
    check(clFinish(queue));
}

void fft_finish(void *output)
{
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, output, 0, NULL, NULL));
    clfftDestroyPlan(&plan);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}
