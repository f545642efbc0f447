/* The built-in platform, and the calls that find its device. */
#include "bundle/cpu_features.h"
#include "os/clock.h"
#include "runtime/core/guise.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/device_queries.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/programs/il.h"

#define REQUIRE_PLATFORM(platform) \
    REQUIRE(NULL, !(platform) || (platform) == anycl__cpu_platform(), CL_INVALID_PLATFORM, "the platform is not AnyCL")

/* These have the size of every other handle's start, so that one passed by mistake can be told apart safely. */
static struct object the_platform = {.dispatch = &anycl__cpu_dispatch}, the_device = {.dispatch = &anycl__cpu_dispatch};

cl_platform_id anycl__cpu_platform(void)
{
    return (cl_platform_id)&the_platform;
}

cl_device_id anycl__cpu_device(void)
{
    return (cl_device_id)&the_device;
}

cl_int anycl__reply_extensions(struct info_reply reply)
{
#define SPACE_AND_NAME(name, major, minor, patch) " " #name
    static const char names[] = CPU_LANGUAGE_EXTENSIONS(SPACE_AND_NAME) CPU_API_EXTENSIONS(SPACE_AND_NAME);
    return anycl__reply_with_il_extensions(names + 1, reply);
}

cl_int anycl__reply_versioned_extensions(struct info_reply reply)
{
#define VERSIONED(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
    static const cl_name_version extensions[] = {CPU_LANGUAGE_EXTENSIONS(VERSIONED) CPU_API_EXTENSIONS(VERSIONED)};
    return anycl__reply_with_versioned_il_extensions((struct bytes){extensions, sizeof extensions}, reply);
}

/* Answers the calls that list handles, of which there is always one. */
static cl_int check_list(cl_uint capacity, const void *list, cl_uint *count)
{
    REQUIRE(NULL, list ? capacity > 0 : count != NULL, CL_INVALID_VALUE, "there is no room for the answer");
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    TRY(check_list(capacity, platforms, count));
    if (platforms)
        platforms[0] = anycl__cpu_platform();
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                                void *value, size_t *size)
{
    REQUIRE_PLATFORM(platform);
    struct info_reply reply = {capacity, value, size};
    cl_int status;
    if (anycl__guise_replies(name, reply, &status))
        return status;
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return reply_text(reply, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return reply_text(reply, DEVICE_OPENCL_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return REPLY_VALUE(reply, cl_version, DEVICE_NUMERIC_VERSION);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return reply_text(reply, "AnyCL");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return reply_text(reply, "ANYCL");
    case CL_PLATFORM_EXTENSIONS:
        return anycl__reply_extensions(reply);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return anycl__reply_versioned_extensions(reply);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return REPLY_VALUE(reply, cl_ulong, anycl__clock_resolution());
    }
    return anycl__refuse_query(name);
}

cl_int anycl__device_matches_type(cl_device_type type)
{
    REQUIRE(NULL, is_device_type(type), CL_INVALID_DEVICE_TYPE, "0x%llx is not a type of device",
            (unsigned long long)type);
    return type & (anycl__guise_number(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) | CL_DEVICE_TYPE_DEFAULT)
               ? CL_SUCCESS
               : CL_DEVICE_NOT_FOUND;
}

cl_int CL_API_CALL anycl__cpu_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                             cl_device_id *devices, cl_uint *count)
{
    REQUIRE_PLATFORM(platform);
    TRY(check_list(capacity, devices, count));
    cl_int status = anycl__device_matches_type(type);
    if (status == CL_SUCCESS && devices)
        devices[0] = anycl__cpu_device();
    if (status != CL_SUCCESS && count)
        *count = 0;
    return status;
}

/* The compiler is a child process, so there is never anything to unload. */
cl_int CL_API_CALL anycl__cpu_clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clUnloadPlatformCompiler(cl_platform_id platform)
{
    REQUIRE_PLATFORM(platform);
    return CL_SUCCESS;
}

/* A root device has no reference count. */
cl_int CL_API_CALL anycl__cpu_clRetainDevice(cl_device_id device)
{
    REQUIRE_DEVICE(NULL, device);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseDevice(cl_device_id device)
{
    return anycl__cpu_clRetainDevice(device);
}

cl_int CL_API_CALL anycl__cpu_clGetHostTimer(cl_device_id device, cl_ulong *time)
{
    REQUIRE_DEVICE(NULL, device);
    REQUIRE(NULL, time, CL_INVALID_VALUE, "there is nowhere to put the time");
    *time = anycl__clock_now();
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    TRY(anycl__cpu_clGetHostTimer(device, device_time));
    REQUIRE(NULL, host_time, CL_INVALID_VALUE, "there is nowhere to put the host's time");
    *host_time = *device_time;
    return CL_SUCCESS;
}
