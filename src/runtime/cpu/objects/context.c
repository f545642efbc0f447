/* The calls on a context that exists. */
#include "runtime/cpu/objects/context.h"

#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

struct context_destructor {
    context_callback function;
    void *user_data;
    struct context_destructor *next;
};

void anycl__context_release(cl_context context, uint64_t reference)
{
    if (!object_release(&context->header.object, reference))
        return;
    while (context->destructors) {
        struct context_destructor *destructor = context->destructors;
        context->destructors = destructor->next;
        destructor->function(context, destructor->user_data);
        free(destructor);
    }
    if (context->free_shared_allocations)
        context->free_shared_allocations(context);
    anycl__storage_cache_empty(&context->storage_cache);
    free(context);
}

cl_int CL_API_CALL anycl__cpu_clRetainContext(cl_context context)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    object_retain(&context->header.object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseContext(cl_context context)
{
    REQUIRE_OWNED(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    anycl__context_release(context, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clSetContextDestructorCallback(cl_context context, context_callback function,
                                                             void *user_data)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE(context, function, CL_INVALID_VALUE, "the callback is NULL");
    struct context_destructor *destructor = malloc(sizeof *destructor);
    REQUIRE_MEMORY(context, destructor);
    lock_device();
    *destructor = (struct context_destructor){function, user_data, context->destructors};
    context->destructors = destructor;
    unlock_device();
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void *value,
                                               size_t *size)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&context->header.object));
    case CL_CONTEXT_NUM_DEVICES:
        return REPLY_VALUE(reply, cl_uint, 1);
    case CL_CONTEXT_DEVICES:
        return REPLY_VALUE(reply, cl_device_id, anycl__cpu_device());
    case CL_CONTEXT_PROPERTIES:
        return reply_bytes(reply, context->properties, context->property_length * sizeof *context->properties);
    }
    return anycl__refuse_query(name);
}
