/* cl_intel_unified_shared_memory. All three kinds of allocation are shared virtual memory that remembers its kind. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_UNIFIED_MEMORY_H
#define ANYCL_RUNTIME_CPU_MEMORY_UNIFIED_MEMORY_H

#include "runtime/core/object.h"

void *CL_API_CALL anycl__cpu_clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                                                 size_t size, cl_uint alignment, cl_int *error);
void *CL_API_CALL anycl__cpu_clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                                                   const cl_mem_properties_intel *properties, size_t size,
                                                   cl_uint alignment, cl_int *error);
void *CL_API_CALL anycl__cpu_clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                                                   const cl_mem_properties_intel *properties, size_t size,
                                                   cl_uint alignment, cl_int *error);
cl_int CL_API_CALL anycl__cpu_clMemFreeINTEL(cl_context context, void *pointer);
cl_int CL_API_CALL anycl__cpu_clGetMemAllocInfoINTEL(cl_context context, const void *pointer, cl_mem_info_intel name,
                                                     size_t capacity, void *value, size_t *size);

/* Fails unless the pointer is NULL, or one that those calls returned for the context. */
cl_int anycl__check_unified_allocation(cl_context context, const void *pointer);

#endif
