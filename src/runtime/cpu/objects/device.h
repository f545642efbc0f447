/* The built-in platform and its one device. Both are static, and using them starts no thread. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_DEVICE_H
#define ANYCL_RUNTIME_CPU_OBJECTS_DEVICE_H

#include "bundle/limits.h"
#include "os/cpu.h"
#include "runtime/core/info.h"
#include "runtime/core/object.h"

enum {
    DEVICE_MAX_THREADS = 4096,
    DEVICE_LEAST_MAX_ALLOCATION = 32 * MEBIBYTE,
    DEVICE_LOCAL_MEMORY_SIZE = MEBIBYTE,
    DEVICE_PRIVATE_MEMORY_SIZE = 1024 * MEBIBYTE, /* for all the work-items of a group together */
    DEVICE_MAX_IMAGE_2D_SIDE = 32768,
    DEVICE_MAX_IMAGE_3D_SIDE = 2048,
    DEVICE_MAX_IMAGE_LAYERS = 2048,
    DEVICE_MAX_IMAGE_BUFFER_PIXELS = 1 << 27
};

enum {
    KERNEL_STACK_SIZE = 256 << 10, /* what the application's thread must have left to run kernels */
    WORKER_STACK_SIZE = 8 << 20
};

#define QUEUE_SUPPORTED_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
#define DEVICE_NUMERIC_VERSION CL_MAKE_VERSION(3, 1, 0)
#define DEVICE_OPENCL_VERSION "OpenCL 3.1 AnyCL " ANYCL_VERSION

cl_platform_id anycl__cpu_platform(void);
cl_device_id anycl__cpu_device(void);

#define REQUIRE_DEVICE(context, device) \
    REQUIRE(context, (device) == anycl__cpu_device(), CL_INVALID_DEVICE, "the device is not the built-in one")

const struct os_cpu_description *anycl__device_description(void);

/* The processor's level, lowered to ANYCL_ISA if that is set. The variable is read once. */
enum os_cpu_level anycl__device_level(void);

/* The elements of a type that fill a vector register, or the widest OpenCL vector. */
cl_uint anycl__device_vector_width(cl_uint element_size);

/* How many threads may run commands at once: ANYCL_THREADS, or else the CPUs that the process may use. */
unsigned anycl__device_thread_count(void);

/* The CPUs that the process may use. */
unsigned anycl__device_cpu_count(void);

/* Overrides the number of threads, from the next launch on. */
void anycl__device_set_thread_count(unsigned count);

/* The value of ANYCL_ALTERNATIVE, or -1. */
long anycl__device_forced_alternative(void);

/* For tests: with an odd one, a launch streams, privatises its atomics or runs alone, however small it is. */
static inline bool anycl__device_forces_ways(void)
{
    return anycl__device_forced_alternative() % 2 == 1;
}

uint64_t anycl__device_memory_size(void);
uint64_t anycl__device_max_allocation(void);

static inline bool is_device_type(cl_device_type type)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    return type == CL_DEVICE_TYPE_ALL || (type != 0 && !(type & ~known));
}

/* Returns CL_SUCCESS, CL_DEVICE_NOT_FOUND or CL_INVALID_DEVICE_TYPE. */
cl_int anycl__device_matches_type(cl_device_type type);

#endif
