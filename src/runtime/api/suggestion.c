/* The entry point that OpenCL 3.1 made of cl_khr_suggested_local_work_size. */
#include "runtime/api/entry_points.h"

#include "runtime/core/object.h"

#include <string.h>

typedef cl_int(CL_API_CALL *suggester)(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, size_t *);

static bool has_opencl_3_1(cl_platform_id platform)
{
    char version[1024] = "";
    DISPATCH(clGetPlatformInfo, platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    return strcmp(version, "OpenCL 3.1") >= 0;
}

/* The table of an older driver ends before this slot. The extension comes first, since under cl_khr_icd 2.0 the table
 * may be that of an older loader. */
static suggester find_in_driver(cl_command_queue queue)
{
    cl_device_id device = NULL;
    cl_platform_id platform = NULL;
    DISPATCH(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (device)
        DISPATCH(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (!platform)
        return NULL;
    suggester function =
        anycl__api_clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSizeKHR");
    return function || !has_opencl_3_1(platform) ? function
                                                 : anycl__dispatch_of(queue)->clGetKernelSuggestedLocalWorkSize;
}

cl_int CL_API_CALL anycl__api_clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                                cl_uint dimension_count, const size_t *offset,
                                                                const size_t *global, size_t *local)
{
    if (!queue)
        return CL_INVALID_COMMAND_QUEUE;
    suggester function = anycl__dispatch_of(queue) == &anycl__cpu_dispatch
                             ? anycl__cpu_dispatch.clGetKernelSuggestedLocalWorkSize
                             : find_in_driver(queue);
    return function ? function(queue, kernel, dimension_count, offset, global, local) : CL_INVALID_OPERATION;
}
