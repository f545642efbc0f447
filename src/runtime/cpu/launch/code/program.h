/* Programs on the built-in device, as its kernels and its dispatch table see them. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_PROGRAM_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_PROGRAM_H

#include "bundle/kernel_abi.h"
#include "runtime/programs/calls.h"

struct bundle_kernel;
struct deferred_kernel;

/* One kernel of a built program. The pointers are valid until the kernel is detached. */
struct program_kernel {
    const struct abi_kernel *code; /* only its interface, if it is deferred */
    const struct bundle_kernel *signature;
    struct deferred_kernel *deferred; /* or NULL */
};

/* Fails with CL_INVALID_PROGRAM, also for NULL or a handle of another kind, or CL_INVALID_PROGRAM_EXECUTABLE. */
cl_int anycl__program_count_kernels(cl_program handle, size_t *count);

/* Finds a kernel by name, or by index if name is NULL, and attaches it: the program is retained and cannot be built
 * again until as many detach calls have followed. Returns the errors of clCreateKernel. */
cl_int anycl__program_attach_kernel(cl_program handle, const char *name, size_t index, struct program_kernel *kernel);

/* Undoes one attachment. The last one may destroy the program and unload its code, so hold no lock. */
void anycl__program_detach_kernel(cl_program handle);

cl_context anycl__program_context(cl_program handle);

/* The program slots of the built-in device's dispatch table, as designated initialisers. */
#define CPU_PROGRAM_ENTRY_POINTS                                                          \
    PROGRAM_ENTRY_POINTS, .clCreateProgramWithSource = anycl__program_create_with_source, \
        .clCreateProgramWithBinary = anycl__program_create_with_binary,                   \
        .clCreateProgramWithBuiltInKernels = anycl__program_create_with_built_in_kernels, \
        .clCreateProgramWithIL = anycl__program_create_with_il, .clLinkProgram = anycl__program_link

cl_program CL_API_CALL anycl__program_create_with_built_in_kernels(cl_context context, cl_uint device_count,
                                                                   const cl_device_id *devices, const char *names,
                                                                   cl_int *error);

#endif
