/* A vendor's device reports SPIR-V where the runtime builds that for it. */
#ifndef ANYCL_RUNTIME_API_IL_EXTENSION_H
#define ANYCL_RUNTIME_API_IL_EXTENSION_H

#include "runtime/core/info.h"

#include <stdbool.h>

typedef cl_int device_answerer(cl_device_id device, cl_device_info name, struct info_reply reply);

/* Answers a query of clGetDeviceInfo as `plain` does, with SPIR-V added where that applies. */
cl_int anycl__answer_with_il(cl_device_id device, cl_device_info name, struct info_reply reply, device_answerer *plain);

/* Whether the runtime takes SPIR-V for the platform's devices, in place of its driver. */
bool anycl__supplies_il_to_platform(cl_platform_id platform);

#endif
