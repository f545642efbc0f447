/* Makes the table of a platform that leaves that to its loader. */
#include "runtime/drivers/loading/managed_dispatch.h"

#include "runtime/core/info.h"
#include "runtime/core/parameters.h"

#include <stdlib.h>

struct function_source {
    void *(CL_API_CALL *find)(cl_platform_id, const char *);
    cl_platform_id platform;
};

/* Other loaders call a slot without checking it, so each that the driver lacks gets a function that refuses. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(bugprone-macro-parentheses,misc-unused-parameters): the arguments are types and names */
#define STATUS(version, name, ...)
#define OBJECT(version, result, name, ...)                                \
    static result CL_API_CALL refuse_##name(EACH(PARAMETER, __VA_ARGS__)) \
    {                                                                     \
        return reply_object(NULL, CL_INVALID_OPERATION, a1);              \
    }
#define CUSTOM(...)
#define ABSENT(name)
#include "runtime/core/entry_points.def"
#undef STATUS
#undef OBJECT
#undef CUSTOM
#pragma GCC diagnostic pop

static cl_int CL_API_CALL refuse(void)
{
    return CL_INVALID_OPERATION;
}

static void *CL_API_CALL give_nothing(void)
{
    return NULL;
}

static void refuse_everything(struct dispatch *table)
{
    *table = (struct dispatch){
#define STATUS(version, name, ...) .name = (void *)refuse,
#define OBJECT(version, result, name, ...) .name = refuse_##name,
#define CUSTOM(version, result, name, ...) \
    .name = _Generic((result *)NULL, cl_int *: (void *)refuse, default: (void *)give_nothing),
#include "runtime/core/entry_points.def"
    };
}
/* NOLINTEND(bugprone-macro-parentheses,misc-unused-parameters) */

static os_function find_function(void *argument, const char *name)
{
    const struct function_source *source = argument;
    return (os_function)source->find(source->platform, name);
}

/* A table that another loader has given the platform stays, since that loader may know more entry points. */
bool anycl__manage_dispatch(cl_platform_id platform, extension_finder find)
{
    const struct icd_handle *handle = (const struct icd_handle *)platform;
    if (!is_managed(handle->dispatch) || handle->managed)
        return true;
    struct function_source source = {find ? find("clIcdGetFunctionAddressForPlatformKHR") : NULL, platform};
    cl_int(CL_API_CALL * set_table)(cl_platform_id, void *) = find ? find("clIcdSetPlatformDispatchDataKHR") : NULL;
    struct dispatch *table = source.find && set_table ? malloc(sizeof *table) : NULL;
    if (!table)
        return false;
    refuse_everything(table);
    anycl__fill_dispatch(table, find_function, &source);
    if (set_table(platform, table) == CL_SUCCESS)
        return true;
    free(table);
    return false;
}
