/* Finds AnyCL's own extension functions, without drawing in the search for drivers, which the ICD lacks. */
#include "runtime/cpu/extensions.h"

#include "anycl/anycl.h"
#include "runtime/cpu/objects/device.h"

#include <string.h>

void *CL_API_CALL anycl__find_extension(const char *name)
{
    if (!name)
        return NULL;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)anycl__cpu_dispatch.clGetPlatformIDs;
    if (strcmp(name, "clCreateProgramWithILKHR") == 0)
        return (void *)anycl__cpu_dispatch.clCreateProgramWithIL;
    if (strcmp(name, "anycl_register_bundle") == 0)
        return (void *)anycl_register_bundle;
    if (strcmp(name, "anycl_unregister_bundle") == 0)
        return (void *)anycl_unregister_bundle;
    if (strcmp(name, "anycl_create_program") == 0)
        return (void *)anycl_create_program;
    /* Some loaders ask for this one before they trust a platform's table. */
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)anycl__cpu_dispatch.clGetPlatformInfo : NULL;
}

void *CL_API_CALL anycl__find_platform_extension(cl_platform_id platform, const char *name)
{
    return platform == anycl__cpu_platform() ? anycl__find_extension(name) : NULL;
}
