/* The calls of cl_intel_unified_shared_memory that make commands or wait for them. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_SHARED_MEMORY_COMMANDS_H
#define ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_SHARED_MEMORY_COMMANDS_H

#include "runtime/core/object.h"

cl_int CL_API_CALL anycl__cpu_clMemBlockingFreeINTEL(cl_context context, void *pointer);
cl_int CL_API_CALL anycl__cpu_clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *target,
                                                   const void *source, size_t size, cl_uint wait_count,
                                                   const cl_event *wait_list, cl_event *event);
cl_int CL_API_CALL anycl__cpu_clEnqueueMemFillINTEL(cl_command_queue queue, void *target, const void *pattern,
                                                    size_t pattern_size, size_t size, cl_uint wait_count,
                                                    const cl_event *wait_list, cl_event *event);
cl_int CL_API_CALL anycl__cpu_clEnqueueMemsetINTEL(cl_command_queue queue, void *target, cl_int value, size_t size,
                                                   cl_uint wait_count, const cl_event *wait_list, cl_event *event);
cl_int CL_API_CALL anycl__cpu_clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *pointer, size_t size,
                                                       cl_mem_migration_flags flags, cl_uint wait_count,
                                                       const cl_event *wait_list, cl_event *event);
cl_int CL_API_CALL anycl__cpu_clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *pointer, size_t size,
                                                      cl_mem_advice_intel advice, cl_uint wait_count,
                                                      const cl_event *wait_list, cl_event *event);

#endif
