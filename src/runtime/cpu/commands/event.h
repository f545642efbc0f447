/* Events: their status, what depends on them, and their callbacks. A command is an event with work attached. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_EVENT_H
#define ANYCL_RUNTIME_CPU_COMMANDS_EVENT_H

#include "runtime/core/object.h"
#include "runtime/cpu/objects/callbacks.h"

enum event_time { TIME_QUEUED, TIME_SUBMITTED, TIME_STARTED, TIME_ENDED, TIME_COUNT };

/* The device lock guards what is not atomic or constant. */
struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    _Atomic uint32_t status; /* a cl_int, in a word that threads can sleep on */
    cl_int cause;            /* of its failure, as failures.h defines it */
    bool has_sleeper, profiled;
    struct callback_owner callback_owner; /* of a user event */
    struct dependency *first_dependent, *last_dependent;
    struct pending_callback *_Atomic callbacks;
    uint64_t times[TIME_COUNT]; /* each is written once, before the event ends */
};

static inline cl_int event_status(cl_event event)
{
    return (cl_int)atomic_load_explicit(&event->status, memory_order_acquire);
}

static inline void event_set_status(cl_event event, cl_int status)
{
    atomic_store_explicit(&event->status, (uint32_t)status, memory_order_release);
}

/* Whether it has completed or failed. */
static inline bool event_has_ended(cl_event event)
{
    return event_status(event) <= CL_COMPLETE;
}

void anycl__event_stamp(cl_event event, enum event_time time);
void anycl__event_release(cl_event event, uint64_t reference);

cl_int anycl__event_check_wait_list(cl_context context, cl_uint count, const cl_event *events);

/* The same for the older calls, which want at least one event and have other codes. */
cl_int anycl__event_check_list(cl_context context, cl_uint count, const cl_event *events);

static inline bool event_has_callbacks(cl_event event)
{
    return atomic_load_explicit(&event->callbacks, memory_order_relaxed) != NULL;
}

struct callback_owner *anycl__event_callback_owner(cl_event event);

/* Posts the callbacks that a status reaches, under the device lock. Do so before the event ends, for its waiters. */
void anycl__event_post_callbacks(cl_event event, cl_int status);

/* For a user event that is destroyed without ever having ended. */
void anycl__event_discard_callbacks(cl_event event);

#endif
