/* The OpenCL calls on programs. They serve the built-in device's programs and the wrappers around vendors' alike. */
#ifndef ANYCL_RUNTIME_PROGRAMS_CALLS_H
#define ANYCL_RUNTIME_PROGRAMS_CALLS_H

#include "runtime/core/dispatch.h"

cl_program CL_API_CALL anycl__program_create_with_source(cl_context context, cl_uint count, const char **strings,
                                                         const size_t *lengths, cl_int *error);
cl_program CL_API_CALL anycl__program_create_with_binary(cl_context context, cl_uint device_count,
                                                         const cl_device_id *devices, const size_t *sizes,
                                                         const unsigned char **binaries, cl_int *statuses,
                                                         cl_int *error);
cl_program CL_API_CALL anycl__program_create_with_il(cl_context context, const void *il, size_t size, cl_int *error);
cl_program CL_API_CALL anycl__program_link(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                           const char *options, cl_uint input_count, const cl_program *inputs,
                                           program_callback callback, void *user_data, cl_int *error);

cl_int CL_API_CALL anycl__program_retain(cl_program handle);
cl_int CL_API_CALL anycl__program_release(cl_program handle);
cl_int CL_API_CALL anycl__program_build(cl_program handle, cl_uint device_count, const cl_device_id *devices,
                                        const char *options, program_callback callback, void *user_data);
cl_int CL_API_CALL anycl__program_compile(cl_program handle, cl_uint device_count, const cl_device_id *devices,
                                          const char *options, cl_uint header_count, const cl_program *headers,
                                          const char **header_names, program_callback callback, void *user_data);
cl_int CL_API_CALL anycl__program_get_info(cl_program handle, cl_program_info name, size_t capacity, void *value,
                                           size_t *size);
cl_int CL_API_CALL anycl__program_get_build_info(cl_program handle, cl_device_id id, cl_program_build_info name,
                                                 size_t capacity, void *value, size_t *size);
cl_int CL_API_CALL anycl__program_set_release_callback(cl_program handle, program_callback callback, void *user_data);
cl_int CL_API_CALL anycl__program_set_specialization_constant(cl_program handle, cl_uint id, size_t size,
                                                              const void *value);

/* The dispatch slots whose first parameter is a program, but for those that create kernels. */
#define PROGRAM_ENTRY_POINTS                                                                             \
    .clRetainProgram = anycl__program_retain, .clReleaseProgram = anycl__program_release,                \
    .clBuildProgram = anycl__program_build, .clCompileProgram = anycl__program_compile,                  \
    .clGetProgramInfo = anycl__program_get_info, .clGetProgramBuildInfo = anycl__program_get_build_info, \
    .clSetProgramReleaseCallback = anycl__program_set_release_callback,                                  \
    .clSetProgramSpecializationConstant = anycl__program_set_specialization_constant

#endif
