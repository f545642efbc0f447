/* What libanycl-icd exports: the little that a loader needs to reach the built-in device's dispatch table. */
#include "runtime/core/export.h"

#include "runtime/core/object.h"
#include "runtime/cpu/extensions.h"

cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    return anycl__cpu_dispatch.clGetPlatformIDs(capacity, platforms, count);
}

void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return anycl__find_extension(name);
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value,
                                     size_t *size)
{
    return anycl__cpu_dispatch.clGetPlatformInfo(platform, name, capacity, value, size);
}
