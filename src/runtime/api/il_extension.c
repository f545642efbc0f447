/* Adds SPIR-V to a driver's answers. */
#include "runtime/api/il_extension.h"

#include "runtime/core/object.h"
#include "runtime/programs/il.h"

#include <stdlib.h>

static bool gets_il(cl_device_id device)
{
    struct device_profile profile;
    return anycl__dispatch_of(device) != &anycl__cpu_dispatch &&
           anycl__profile_device(device, &profile) == CL_SUCCESS && anycl__supplies_il(&profile);
}

bool anycl__supplies_il_to_platform(cl_platform_id platform)
{
    cl_device_id device = NULL;
    DISPATCH(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    return device && gets_il(device);
}

cl_int anycl__answer_with_il(cl_device_id device, cl_device_info name, struct info_reply reply, device_answerer *plain)
{
    bool is_list = name == CL_DEVICE_EXTENSIONS || name == CL_DEVICE_EXTENSIONS_WITH_VERSION;
    if (!(is_list || anycl__is_il_query(name)) || !gets_il(device) || !anycl__can_build_il())
        return plain(device, name, reply);
    if (!is_list)
        return anycl__reply_il_query(name, false, reply);
    size_t size = 0;
    TRY(plain(device, name, (struct info_reply){0, NULL, &size}));
    char *list = calloc(size + 1, 1);
    REQUIRE_MEMORY(NULL, list);
    cl_int status = plain(device, name, (struct info_reply){size, list, NULL});
    if (status == CL_SUCCESS)
        status = name == CL_DEVICE_EXTENSIONS
                     ? anycl__reply_with_il_extensions(list, reply)
                     : anycl__reply_with_versioned_il_extensions((struct bytes){list, size}, reply);
    free(list);
    return status;
}
