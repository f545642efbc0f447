/* The extension functions of AnyCL's own platform. */
#ifndef ANYCL_RUNTIME_CPU_EXTENSIONS_H
#define ANYCL_RUNTIME_CPU_EXTENSIONS_H

#include "runtime/core/dispatch.h"

/* These fill the two lookup slots of the built-in device's dispatch table. They know clIcdGetPlatformIDsKHR and the
 * functions on bundles in <anycl/anycl.h>, and return NULL for any other name. */
void *CL_API_CALL anycl__find_extension(const char *name);
void *CL_API_CALL anycl__find_platform_extension(cl_platform_id platform, const char *name);

#endif
