/* Finds AnyCL's own extension functions, without drawing in the search for drivers, which the ICD lacks. */
#include "runtime/cpu/extensions.h"

#include "anycl/anycl.h"
#include "runtime/core/observer.h"
#include "runtime/cpu/commands/transfers/shared_memory_commands.h"
#include "runtime/cpu/memory/unified_memory.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

#include <string.h>

static void *find_device_call(const char *name)
{
#define CALL(name)                       \
    {                                    \
        #name, (void *)anycl__cpu_##name \
    }
    static const struct {
        const char *name;
        void *function;
    } calls[] = {
        CALL(clHostMemAllocINTEL),
        CALL(clDeviceMemAllocINTEL),
        CALL(clSharedMemAllocINTEL),
        CALL(clMemFreeINTEL),
        CALL(clMemBlockingFreeINTEL),
        CALL(clGetMemAllocInfoINTEL),
        CALL(clEnqueueMemcpyINTEL),
        CALL(clEnqueueMemFillINTEL),
        CALL(clEnqueueMemsetINTEL),
        CALL(clEnqueueMigrateMemINTEL),
        CALL(clEnqueueMemAdviseINTEL),
        {"clGetKernelSuggestedLocalWorkSizeKHR", (void *)anycl__cpu_clGetKernelSuggestedLocalWorkSize},
        {OBSERVE_FUNCTION, (void *)anycl__observe},
        {"clSetKernelArgMemPointerINTEL", (void *)anycl__cpu_clSetKernelArgSVMPointer},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strcmp(name, calls[i].name) == 0)
            return calls[i].function;
    return NULL;
}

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
    if (strcmp(name, "clGetKernelSubGroupInfoKHR") == 0)
        return (void *)anycl__cpu_dispatch.clGetKernelSubGroupInfoKHR;
    /* Some loaders ask for this one before they trust a platform's table. */
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)anycl__cpu_dispatch.clGetPlatformInfo : NULL;
}

void *CL_API_CALL anycl__find_platform_extension(cl_platform_id platform, const char *name)
{
    if (platform != anycl__cpu_platform() || !name)
        return NULL;
    /* These serve the built-in device alone, so a search without a platform must go on to a vendor's own. */
    void *function = find_device_call(name);
    return function ? function : anycl__find_extension(name);
}
