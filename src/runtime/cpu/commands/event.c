/* The calls on events, user events among them. */
#include "runtime/cpu/commands/event.h"

#include "os/clock.h"
#include "runtime/cpu/commands/command.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/commands/workers.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/entry_points.h"

#include <stdlib.h>

void anycl__event_stamp(cl_event event, enum event_time time)
{
    if (event->profiled)
        event->times[time] = anycl__clock_now();
}

void anycl__event_release(cl_event event, uint64_t reference)
{
    if (!object_release(&event->object, reference))
        return;
    anycl__event_discard_callbacks(event);
    if (event->queue)
        anycl__queue_release(event->queue, DEVICE_REFERENCE);
    else
        anycl__context_release(event->context, DEVICE_REFERENCE);
    free(event);
}

static cl_int check_each(cl_context context, cl_uint count, const cl_event *events, cl_int invalid)
{
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(context, is_object(events[i], OBJECT_EVENT), invalid, "entry %u of the list is not an event", i);
        REQUIRE(context, events[i]->context == context, CL_INVALID_CONTEXT, "event %u is of another context", i);
    }
    return CL_SUCCESS;
}

cl_int anycl__event_check_wait_list(cl_context context, cl_uint count, const cl_event *events)
{
    REQUIRE(context, (count == 0) == (events == NULL), CL_INVALID_EVENT_WAIT_LIST,
            "the wait list must be NULL when its length is 0, and only then");
    return check_each(context, count, events, CL_INVALID_EVENT_WAIT_LIST);
}

cl_int anycl__event_check_list(cl_context context, cl_uint count, const cl_event *events)
{
    REQUIRE(context, count > 0 && events, CL_INVALID_VALUE, "the list of events is empty");
    return check_each(context, count, events, CL_INVALID_EVENT);
}

cl_int CL_API_CALL anycl__cpu_clWaitForEvents(cl_uint count, const cl_event *events)
{
    REQUIRE(NULL, count > 0 && events, CL_INVALID_VALUE, "the list of events is empty");
    REQUIRE_OBJECT(events[0], OBJECT_EVENT, CL_INVALID_EVENT);
    TRY(anycl__event_check_list(events[0]->context, count, events));

    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_event event = events[i];
        object_retain(&event->object, DEVICE_REFERENCE);
        anycl__workers_wait_for(event, WAIT_FOR_EVENT);
        anycl__callbacks_wait(anycl__event_callback_owner(event));
        if (event_status(event) < 0) {
            anycl__failure_report_event(event);
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        }
        anycl__event_release(event, DEVICE_REFERENCE);
    }
    return status;
}

cl_int CL_API_CALL anycl__cpu_clRetainEvent(cl_event event)
{
    REQUIRE_OBJECT(event, OBJECT_EVENT, CL_INVALID_EVENT);
    object_retain(&event->object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseEvent(cl_event event)
{
    REQUIRE_OWNED(event, OBJECT_EVENT, CL_INVALID_EVENT);
    anycl__event_release(event, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void *value,
                                             size_t *size)
{
    REQUIRE_OBJECT(event, OBJECT_EVENT, CL_INVALID_EVENT);
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return REPLY_VALUE(reply, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return REPLY_VALUE(reply, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return REPLY_VALUE(reply, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        if (!event_has_ended(event))
            anycl__workers_revive();
        return REPLY_VALUE(reply, cl_int, event_status(event));
    case CL_EVENT_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&event->object));
    }
    return anycl__refuse_query(name);
}

cl_int CL_API_CALL anycl__cpu_clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity,
                                                      void *value, size_t *size)
{
    REQUIRE_OBJECT(event, OBJECT_EVENT, CL_INVALID_EVENT);
    REQUIRE(event->context, event->profiled, CL_PROFILING_INFO_NOT_AVAILABLE,
            "only commands of a queue made with CL_QUEUE_PROFILING_ENABLE are timed");
    REQUIRE(event->context, event_status(event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
            "the command has not completed");
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
        return REPLY_VALUE(reply, cl_ulong, event->times[TIME_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT:
        return REPLY_VALUE(reply, cl_ulong, event->times[TIME_SUBMITTED]);
    case CL_PROFILING_COMMAND_START:
        return REPLY_VALUE(reply, cl_ulong, event->times[TIME_STARTED]);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
        return REPLY_VALUE(reply, cl_ulong, event->times[TIME_ENDED]);
    }
    return anycl__refuse_query(name);
}

static cl_int create_user_event(cl_context context, cl_event *created)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    cl_event event = calloc(1, sizeof *event);
    REQUIRE_MEMORY(context, event);
    object_start(&event->object, OBJECT_EVENT, APPLICATION_REFERENCE);
    object_retain(&context->header.object, DEVICE_REFERENCE);
    event->context = context;
    event->type = CL_COMMAND_USER;
    event_set_status(event, CL_SUBMITTED);
    *created = event;
    return CL_SUCCESS;
}

cl_event CL_API_CALL anycl__cpu_clCreateUserEvent(cl_context context, cl_int *error)
{
    cl_event event = NULL;
    cl_int status = create_user_event(context, &event);
    return reply_object(event, status, error);
}

cl_int CL_API_CALL anycl__cpu_clSetUserEventStatus(cl_event event, cl_int status)
{
    REQUIRE_OBJECT(event, OBJECT_EVENT, CL_INVALID_EVENT);
    REQUIRE(event->context, !event->queue, CL_INVALID_EVENT, "the event is not a user event");
    REQUIRE(event->context, status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative");
    REQUIRE(event->context, anycl__user_event_end(event, status), CL_INVALID_OPERATION,
            "the event's status has been set before");
    return CL_SUCCESS;
}
