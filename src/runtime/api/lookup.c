/* The entry points that find extension functions. */
#include "runtime/core/export.h"

#include "os/ascii.h"
#include "runtime/api/entry_points.h"
#include "runtime/api/il_extension.h"
#include "runtime/api/intel_programs.h"
#include "runtime/cpu/extensions.h"
#include "runtime/drivers/catalog.h"
#include "runtime/drivers/loading/system_library.h"
#include "runtime/drivers/platforms.h"

#include <string.h>

/* The entry point of that name, or NULL. */
static void *find_entry_point(const char *wanted)
{
    static const struct {
        const char *name;
        void *function;
    } entry_points[] = {
#define STATUS(version, name, ...) {#name, (void *)(name)},
#define OBJECT(version, result, name, ...) {#name, (void *)(name)},
#define CUSTOM OBJECT
#define ABSENT(name)
#include "runtime/core/entry_points.def"
    };
    for (size_t i = 0; i < sizeof entry_points / sizeof *entry_points; i++)
        if (strcmp(wanted, entry_points[i].name) == 0)
            return entry_points[i].function;
    return NULL;
}

/* A driver's own function cannot take a wrapper or a stand-in, so the runtime's of that name takes its place. */
void *CL_API_CALL anycl__api_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (!platform || !name || !anycl__dispatch_of(platform)->clGetExtensionFunctionAddressForPlatform)
        return NULL;
    void *function = DISPATCH(clGetExtensionFunctionAddressForPlatform, platform, name);
    if (strcmp(name, "clCreateProgramWithILKHR") == 0 && anycl__supplies_il_to_platform(platform))
        return (void *)clCreateProgramWithIL;
    void *replacement = find_entry_point(name);
    replacement = replacement ? replacement : anycl__find_intel_program_call(name);
    return function && replacement ? replacement : function;
}

/* A vendor's function is known by the suffix of its name. */
static void *find_vendors_function(const char *name)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    void *function = NULL;
    anycl__get_platform_ids(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; !function && i < count && i < MAX_PLATFORMS; i++) {
        char suffix[64] = "";
        DISPATCH(clGetPlatformInfo, platforms[i], CL_PLATFORM_ICD_SUFFIX_KHR, sizeof suffix - 1, suffix, NULL);
        if (suffix[0] && ends_with(name, suffix))
            function = anycl__api_clGetExtensionFunctionAddressForPlatform(platforms[i], name);
    }
    return function;
}

/* Only the system's library has some, such as those for sharing with Direct3D. */
static void *find_systems_function(const char *name)
{
    const struct dispatch *system = anycl__system_dispatch();
    return system && system->clGetExtensionFunctionAddress ? system->clGetExtensionFunctionAddress(name) : NULL;
}

void *CL_API_CALL anycl__api_clGetExtensionFunctionAddress(const char *name)
{
    if (!name)
        return NULL;
    void *function = ends_with(name, "KHR") || ends_with(name, "EXT") ? find_entry_point(name) : NULL;
    function = function ? function : anycl__find_extension(name);
    function = function ? function : find_vendors_function(name);
    return function ? function : find_systems_function(name);
}
