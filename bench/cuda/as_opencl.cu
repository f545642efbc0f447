/* The few OpenCL calls that the harness makes, on CUDA's runtime, so that it checks and times kernels from nvcc as it
 * does all others. A binary is a cubin. There are no images, no source and no `local` arguments. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>

enum { MAX_ARGUMENTS = 12 };

struct _cl_kernel {
    cudaKernel_t function;
    double values[MAX_ARGUMENTS];
};

struct _cl_event {
    cudaEvent_t start, end;
};

static cl_int translate(cudaError_t error)
{
    if (error == cudaSuccess)
        return CL_SUCCESS;
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    return CL_OUT_OF_RESOURCES;
}

/* Keeps the GPU busy while the host queues what follows, so that the time between two events is the kernel's alone. */
static __global__ void hold()
{
    for (long long start = clock64(); clock64() - start < 100000;) {
    }
}

cl_int clGetPlatformIDs(cl_uint, cl_platform_id *, cl_uint *)
{
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
{
    return translate(cudaSetDevice(0));
}

cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *,
                           void (*)(const char *, const void *, size_t, void *), void *, cl_int *)
{
    return nullptr;
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int *)
{
    return nullptr;
}

cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *, cl_int *error)
{
    /* CUDA may read the cubin as late as the first launch. */
    void *cubin = memcpy(new char[sizes[0]], binaries[0], sizes[0]);
    cudaLibrary_t library = nullptr;
    *error = translate(cudaLibraryLoadData(&library, cubin, nullptr, nullptr, 0, nullptr, nullptr, 0));
    return reinterpret_cast<cl_program>(library);
}

cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *, void (*)(cl_program, void *), void *)
{
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    cl_kernel kernel = new _cl_kernel();
    *error = translate(cudaLibraryGetKernel(&kernel->function, reinterpret_cast<cudaLibrary_t>(program), name));
    return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (index >= MAX_ARGUMENTS || size > sizeof *kernel->values || !value)
        return CL_INVALID_ARG_VALUE;
    memcpy(&kernel->values[index], value, size);
    return CL_SUCCESS;
}

/* A buffer's handle is its address on the device. */
cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t size, void *, cl_int *error)
{
    cl_mem memory = nullptr;
    *error = translate(cudaMalloc(&memory, size));
    return memory;
}

cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem memory, cl_bool, size_t offset, size_t size, const void *data,
                            cl_uint, const cl_event *, cl_event *)
{
    return translate(cudaMemcpy(reinterpret_cast<char *>(memory) + offset, data, size, cudaMemcpyHostToDevice));
}

cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem memory, cl_bool, size_t offset, size_t size, void *data, cl_uint,
                           const cl_event *, cl_event *)
{
    return translate(cudaMemcpy(data, reinterpret_cast<char *>(memory) + offset, size, cudaMemcpyDeviceToHost));
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel kernel, cl_uint dimensions, const size_t *,
                              const size_t *global, const size_t *local, cl_uint, const cl_event *, cl_event *event)
{
    if (!local || !event)
        return CL_INVALID_VALUE;
    unsigned grid[3] = {1, 1, 1}, block[3] = {1, 1, 1};
    for (cl_uint d = 0; d < dimensions; d++) {
        block[d] = local[d];
        grid[d] = global[d] / local[d];
    }
    void *arguments[MAX_ARGUMENTS];
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        arguments[i] = &kernel->values[i];
    *event = new _cl_event();
    cudaEventCreate(&(*event)->start);
    cudaEventCreate(&(*event)->end);
    hold<<<1, 1>>>();
    cudaEventRecord((*event)->start);
    cudaLaunchKernel(kernel->function, dim3(grid[0], grid[1], grid[2]), dim3(block[0], block[1], block[2]), arguments);
    cudaEventRecord((*event)->end);
    return translate(cudaGetLastError());
}

cl_int clFinish(cl_command_queue)
{
    return translate(cudaDeviceSynchronize());
}

/* Each launch starts at time 0. */
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t, void *value, size_t *)
{
    float milliseconds = 0;
    cl_int error = translate(cudaEventElapsedTime(&milliseconds, event->start, event->end));
    *static_cast<cl_ulong *>(value) = name == CL_PROFILING_COMMAND_END ? milliseconds * 1e6 : 0;
    return error;
}

cl_int clReleaseEvent(cl_event event)
{
    cudaEventDestroy(event->start);
    cudaEventDestroy(event->end);
    delete event;
    return translate(cudaGetLastError());
}

/* The harness looks the rest up too. */

cl_program clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *, cl_int *error)
{
    *error = CL_INVALID_OPERATION;
    return nullptr;
}

cl_mem clCreateImage(cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *, cl_int *error)
{
    *error = CL_INVALID_OPERATION;
    return nullptr;
}

#define REFUSE(name, ...)            \
    cl_int name(__VA_ARGS__)         \
    {                                \
        return CL_INVALID_OPERATION; \
    }

REFUSE(clGetDeviceInfo, cl_device_id, cl_device_info, size_t, void *, size_t *)
REFUSE(clGetProgramInfo, cl_program, cl_program_info, size_t, void *, size_t *)
REFUSE(clGetProgramBuildInfo, cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *)
REFUSE(clEnqueueReadImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, void *,
       cl_uint, const cl_event *, cl_event *)
REFUSE(clEnqueueWriteImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t,
       const void *, cl_uint, const cl_event *, cl_event *)
