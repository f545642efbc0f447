/* A vendor's device reports cl_ext_cxx_for_opencl where `anycl` can compile C++ for it. */
#ifndef ANYCL_RUNTIME_API_CPP_EXTENSION_H
#define ANYCL_RUNTIME_API_CPP_EXTENSION_H

#include "runtime/core/info.h"

#include <stdbool.h>

/* Whether the driver's answer to a query of clGetDeviceInfo needs that addition. */
bool anycl__adds_cpp_to_answer(cl_device_id device, cl_device_info name);

cl_int anycl__answer_with_cpp(cl_device_id device, cl_device_info name, struct info_reply reply);

#endif
