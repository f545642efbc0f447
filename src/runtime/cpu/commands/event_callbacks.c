/* The callbacks of an event, until its status reaches them. */
#include "runtime/cpu/commands/event.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

struct pending_callback {
    struct callback callback;
    cl_event event; /* retained once the callback is posted */
    event_callback function;
    void *user_data;
    cl_int status; /* that it waits for, or the event's error */
    struct pending_callback *next;
};

struct callback_owner *anycl__event_callback_owner(cl_event event)
{
    return event->queue ? &event->queue->callback_owner : &event->callback_owner;
}

static void call_and_free(void *argument)
{
    struct pending_callback *pending = argument;
    pending->function(pending->event, pending->status, pending->user_data);
    anycl__event_release(pending->event, DEVICE_REFERENCE);
    free(pending);
}

/* Unlinks the callbacks that a status has reached, and returns them in the order in which they were set. */
static struct pending_callback *take_due(cl_event event, cl_int status)
{
    struct pending_callback *waiting = event->callbacks, *due = NULL;
    for (struct pending_callback **link = &waiting; *link;) {
        struct pending_callback *pending = *link;
        if (status > pending->status) {
            link = &pending->next;
            continue;
        }
        *link = pending->next;
        pending->next = due;
        due = pending;
    }
    event->callbacks = waiting;
    return due;
}

void anycl__event_post_callbacks(cl_event event, cl_int status)
{
    for (struct pending_callback *pending = take_due(event, status); pending; pending = pending->next) {
        object_retain(&event->object, DEVICE_REFERENCE);
        if (status < 0)
            pending->status = status;
        pending->callback =
            (struct callback){.call = call_and_free, .argument = pending, .owner = anycl__event_callback_owner(event)};
        anycl__callbacks_post(&pending->callback);
    }
}

static bool add_callback(cl_event event, struct pending_callback *pending)
{
    lock_device();
    bool has_thread = anycl__callbacks_start();
    if (has_thread) {
        pending->next = event->callbacks;
        event->callbacks = pending;
        anycl__event_post_callbacks(event, event_status(event));
    }
    unlock_device();
    return has_thread;
}

cl_int CL_API_CALL anycl__cpu_clSetEventCallback(cl_event event, cl_int trigger, event_callback function,
                                                 void *user_data)
{
    REQUIRE_OBJECT(event, OBJECT_EVENT, CL_INVALID_EVENT);
    cl_context context = event->context;
    REQUIRE(context, function, CL_INVALID_VALUE, "the callback is NULL");
    REQUIRE(context, trigger == CL_SUBMITTED || trigger == CL_RUNNING || trigger == CL_COMPLETE, CL_INVALID_VALUE,
            "a callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE, not %d", trigger);
    struct pending_callback *pending = malloc(sizeof *pending);
    REQUIRE_MEMORY(context, pending);
    *pending =
        (struct pending_callback){.event = event, .function = function, .user_data = user_data, .status = trigger};
    bool is_added = add_callback(event, pending);
    if (!is_added)
        free(pending);
    REQUIRE(context, is_added, CL_OUT_OF_RESOURCES, "the system refused to start a thread");
    return CL_SUCCESS;
}

void anycl__event_discard_callbacks(cl_event event)
{
    struct pending_callback *pending = atomic_load_explicit(&event->callbacks, memory_order_relaxed);
    while (pending) {
        struct pending_callback *next = pending->next;
        free(pending);
        pending = next;
    }
}
