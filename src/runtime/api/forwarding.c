/* The entry points that only pass a call on to whoever serves its first handle, made from the table. */
#include "runtime/api/entry_points.h"

#include "runtime/core/info.h"
#include "runtime/core/parameters.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */

#define INVALID_CODE(handle)                        \
    _Generic(handle,                                \
        cl_platform_id: CL_INVALID_PLATFORM,        \
        cl_device_id: CL_INVALID_DEVICE,            \
        cl_context: CL_INVALID_CONTEXT,             \
        cl_command_queue: CL_INVALID_COMMAND_QUEUE, \
        cl_mem: CL_INVALID_MEM_OBJECT,              \
        cl_sampler: CL_INVALID_SAMPLER,             \
        cl_program: CL_INVALID_PROGRAM,             \
        cl_kernel: CL_INVALID_KERNEL,               \
        cl_event: CL_INVALID_EVENT)

#define STATUS(version, name, ...)                                                            \
    cl_int CL_API_CALL anycl__api_##name(EACH(PARAMETER, __VA_ARGS__))                        \
    {                                                                                         \
        if (!FIRST(__VA_ARGS__))                                                              \
            return INVALID_CODE(FIRST(__VA_ARGS__));                                          \
        const struct dispatch *table = anycl__dispatch_of(FIRST(__VA_ARGS__));                \
        return table->name ? table->name(EACH(ARGUMENT, __VA_ARGS__)) : CL_INVALID_OPERATION; \
    }

#define OBJECT(version, result, name, ...)                                                                            \
    result CL_API_CALL anycl__api_##name(EACH(PARAMETER, __VA_ARGS__))                                                \
    {                                                                                                                 \
        if (!FIRST(__VA_ARGS__))                                                                                      \
            return reply_object(NULL, INVALID_CODE(FIRST(__VA_ARGS__)), a1);                                          \
        const struct dispatch *table = anycl__dispatch_of(FIRST(__VA_ARGS__));                                        \
        return table->name ? table->name(EACH(ARGUMENT, __VA_ARGS__)) : reply_object(NULL, CL_INVALID_OPERATION, a1); \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#define CUSTOM(...)
#define ABSENT(name)
#include "runtime/core/entry_points.def"
