/* The dispatch table of stand-ins. It fills the slots that a loader reaches through a platform. */
#include "runtime/drivers/stand_in.h"

#include "runtime/core/info.h"
#include "runtime/drivers/catalog.h"
#include "runtime/drivers/platforms.h"

static const struct known_platform *known(cl_platform_id stand_in)
{
    return (const struct known_platform *)stand_in;
}

/* Compares addresses, because a handle that the program passes in a list of properties may be anything. */
bool anycl__is_stand_in(const void *handle)
{
    const struct catalog *catalog = anycl__existing_catalog();
    uintptr_t offset = catalog ? (uintptr_t)handle - (uintptr_t)catalog->platforms : UINTPTR_MAX;
    return offset < sizeof catalog->platforms;
}

cl_platform_id anycl__behind_stand_in(cl_platform_id platform)
{
    return anycl__is_stand_in(platform) ? anycl__native_platform(known(platform)) : platform;
}

cl_platform_id anycl__public_platform(cl_platform_id platform)
{
    const struct catalog *catalog = anycl__existing_catalog();
    for (size_t i = 0; catalog && i < catalog->platform_count; i++) {
        const struct known_platform *candidate = &catalog->platforms[i];
        if (anycl__once_is_done(&candidate->driver->loading) && anycl__native_platform(candidate) == platform)
            return candidate->handle;
    }
    return platform;
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query, size_t capacity,
                                            void *value, size_t *size)
{
    for (size_t i = 0; i < PLATFORM_TEXT_COUNT; i++)
        if (query == anycl__platform_queries[i])
            return reply_text((struct info_reply){capacity, value, size}, known(platform)->texts[i]);
    cl_platform_id native = anycl__behind_stand_in(platform);
    return native ? DISPATCH(clGetPlatformInfo, native, query, capacity, value, size) : CL_INVALID_PLATFORM;
}

static cl_int CL_API_CALL unload_compiler(cl_platform_id platform)
{
    cl_platform_id native = anycl__behind_stand_in(platform);
    const struct dispatch *table = native ? anycl__dispatch_of(native) : NULL;
    return table && table->clUnloadPlatformCompiler ? table->clUnloadPlatformCompiler(native) : CL_SUCCESS;
}

static void *CL_API_CALL find_extension(cl_platform_id platform, const char *name)
{
    cl_platform_id native = anycl__behind_stand_in(platform);
    const struct dispatch *table = native ? anycl__dispatch_of(native) : NULL;
    if (!table || !table->clGetExtensionFunctionAddressForPlatform)
        return NULL;
    return table->clGetExtensionFunctionAddressForPlatform(native, name);
}

const struct dispatch anycl__stand_in_dispatch = {
    .clGetPlatformInfo = get_platform_info,
    .clGetDeviceIDs = anycl__get_device_ids,
    .clCreateContext = anycl__create_context,
    .clCreateContextFromType = anycl__create_context_from_type,
    .clUnloadPlatformCompiler = unload_compiler,
    .clGetExtensionFunctionAddressForPlatform = find_extension,
};
