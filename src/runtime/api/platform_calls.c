/* The entry points that reach platforms and devices, and those with no handle in their first parameter. */
#include "runtime/api/entry_points.h"

#include "runtime/api/cpp_extension.h"
#include "runtime/api/il_extension.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/platforms.h"

cl_int CL_API_CALL anycl__api_clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    return anycl__get_platform_ids(capacity, platforms, count);
}

cl_int CL_API_CALL anycl__api_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                                void *value, size_t *size)
{
    platform = platform ? platform : anycl__default_platform();
    return platform ? DISPATCH(clGetPlatformInfo, platform, name, capacity, value, size) : CL_INVALID_PLATFORM;
}

cl_int CL_API_CALL anycl__api_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                             cl_device_id *devices, cl_uint *count)
{
    return anycl__get_device_ids(platform, type, capacity, devices, count);
}

static cl_int answer_device(cl_device_id device, cl_device_info name, struct info_reply reply)
{
    if (anycl__adds_cpp_to_answer(device, name))
        return anycl__answer_with_cpp(device, name, reply);
    return DISPATCH(clGetDeviceInfo, device, name, reply.capacity, reply.value, reply.size);
}

cl_int CL_API_CALL anycl__api_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                                              size_t *size)
{
    if (!device)
        return CL_INVALID_DEVICE;
    struct info_reply reply = {capacity, value, size};
    if (name != CL_DEVICE_PLATFORM)
        return anycl__answer_with_il(device, name, reply, answer_device);
    cl_platform_id platform = NULL;
    TRY(DISPATCH(clGetDeviceInfo, device, name, sizeof platform, &platform, NULL));
    return REPLY_VALUE(reply, cl_platform_id, anycl__public_platform(platform));
}

cl_context CL_API_CALL anycl__api_clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                                                  const cl_device_id *devices, context_error_callback callback,
                                                  void *user_data, cl_int *error)
{
    return anycl__create_context(properties, device_count, devices, callback, user_data, error);
}

cl_context CL_API_CALL anycl__api_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                                          context_error_callback callback, void *user_data,
                                                          cl_int *error)
{
    return anycl__create_context_from_type(properties, type, callback, user_data, error);
}

cl_int CL_API_CALL anycl__api_clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void *value,
                                               size_t *size)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    size_t written = 0;
    TRY(DISPATCH(clGetContextInfo, context, name, capacity, value, &written));
    if (size)
        *size = written;
    cl_context_properties *properties = name == CL_CONTEXT_PROPERTIES ? value : NULL;
    for (size_t i = 0; properties && i + 1 < written / sizeof *properties; i += 2)
        if (properties[i] == CL_CONTEXT_PLATFORM)
            properties[i + 1] = (cl_context_properties)anycl__public_platform((cl_platform_id)properties[i + 1]);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__api_clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                                                    size_t capacity, void *value, size_t *size)
{
    return anycl__get_gl_context_info(properties, name, capacity, value, size);
}

/* Unloading is a hint, and the compiler here is another process. */
cl_int CL_API_CALL anycl__api_clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__api_clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return CL_INVALID_VALUE;
    return events[0] ? anycl__dispatch_of(events[0])->clWaitForEvents(count, events) : CL_INVALID_EVENT;
}

void *CL_API_CALL anycl__api_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    bool is_served = context && anycl__dispatch_of(context)->clSVMAlloc;
    return is_served ? DISPATCH(clSVMAlloc, context, flags, size, alignment) : NULL;
}

void CL_API_CALL anycl__api_clSVMFree(cl_context context, void *pointer)
{
    if (context && anycl__dispatch_of(context)->clSVMFree)
        DISPATCH(clSVMFree, context, pointer);
}
