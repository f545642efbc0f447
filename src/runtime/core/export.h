/* What a file needs that defines public entry points. Include it before anything else. */
#ifndef ANYCL_RUNTIME_CORE_EXPORT_H
#define ANYCL_RUNTIME_CORE_EXPORT_H

/* Khronos's headers put this in front of every declaration. On Windows an export list does the same job. */
#ifndef _WIN32
#define CL_API_ENTRY __attribute__((visibility("default")))
#endif

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include "runtime/core/dispatch.h"

/* Khronos's headers have this only from OpenCL 3.1. */
#ifndef CL_VERSION_3_1
extern CL_API_ENTRY cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                                         cl_uint dimension_count, const size_t *offset,
                                                                         const size_t *global, size_t *local);
#endif

#endif
