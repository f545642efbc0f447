/* What a bundle knows of its kernels, on any device. */
#ifndef ANYCL_RUNTIME_PROGRAMS_BUNDLES_SIGNATURE_H
#define ANYCL_RUNTIME_PROGRAMS_BUNDLES_SIGNATURE_H

#include "bundle/format/bundle.h"
#include "runtime/core/info.h"

/* NULL if the image has no such kernel. */
const struct bundle_kernel *anycl__find_signature(const struct bundle_image *image, const char *name);

/* The whole of clGetKernelArgInfo, for a kernel that is valid. */
cl_int anycl__reply_argument_info(const struct bundle_kernel *signature, cl_uint index, cl_kernel_arg_info name,
                                  struct info_reply reply);

#endif
