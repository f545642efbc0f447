/* The platforms and devices that a program sees: those with a GPU first, then AnyCL, then the rest, each with its
 * best device first, and all narrowed by ANYCL_DEVICE or else by hiding.h. The first call finds and ranks them, and the
 * list never changes afterwards.
 *
 * A driver without a GPU is not loaded until it is used, so the program gets a stand-in for its platform. A stand-in
 * is a handle with a dispatch table like any other: every call on it may go through DISPATCH. */
#ifndef ANYCL_RUNTIME_DRIVERS_PLATFORMS_H
#define ANYCL_RUNTIME_DRIVERS_PLATFORMS_H

#include "runtime/core/dispatch.h"

#include <stdbool.h>

/* These are the whole of the entry points of the same names, argument checks and NULL platforms included. */
cl_int CL_API_CALL anycl__get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count);
cl_int CL_API_CALL anycl__get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                         cl_device_id *devices, cl_uint *count);
cl_context CL_API_CALL anycl__create_context(const cl_context_properties *properties, cl_uint device_count,
                                             const cl_device_id *devices, context_error_callback callback, void *data,
                                             cl_int *error);
cl_context CL_API_CALL anycl__create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                                       context_error_callback callback, void *data, cl_int *error);
cl_int CL_API_CALL anycl__get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info name,
                                              size_t capacity, void *value, size_t *size);

/* What a NULL platform means: the first in the list, or NULL if that is empty. */
cl_platform_id anycl__default_platform(void);

/* The handle that the program knows for one that a driver gave out, as for CL_DEVICE_PLATFORM. Others pass through. */
cl_platform_id anycl__public_platform(cl_platform_id platform);

/* Whether a handle is a stand-in, which its own table serves on every system. */
bool anycl__is_stand_in(const void *handle);

#endif
