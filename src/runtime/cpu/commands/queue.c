/* The calls on command queues, and the commands that only order others. */
#include "runtime/cpu/commands/queue.h"

#include "bundle/containers/buffer.h"
#include "os/clock.h"
#include "runtime/cpu/commands/crews.h"
#include "runtime/cpu/commands/workers.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

#define QUEUE_DEVICE_SIDE_PROPERTIES (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

enum { BACKLOG_POLL_INTERVAL = 500000, BACKLOG_PATIENCE = 40 }; /* in nanoseconds, and in such intervals */

static cl_command_queue all_queues; /* under the device lock */

static cl_int check_properties(cl_context context, cl_command_queue_properties properties)
{
    REQUIRE(context, !(properties & ~(cl_bitfield)(QUEUE_SUPPORTED_PROPERTIES | QUEUE_DEVICE_SIDE_PROPERTIES)),
            CL_INVALID_VALUE, "the queue properties 0x%llx have unknown bits", (unsigned long long)properties);
    REQUIRE(context, !(properties & QUEUE_DEVICE_SIDE_PROPERTIES), CL_INVALID_QUEUE_PROPERTIES,
            "the device has no device-side queues");
    return CL_SUCCESS;
}

static cl_int read_property_list(cl_context context, const cl_queue_properties *list,
                                 cl_command_queue_properties *properties, unsigned *length)
{
    unsigned i = 0;
    for (; list[i] != 0; i += 2) {
        REQUIRE(context, list[i] == CL_QUEUE_PROPERTIES && i == 0, CL_INVALID_VALUE,
                "the queue property 0x%llx is repeated or does not apply", (unsigned long long)list[i]);
        *properties = list[i + 1];
        TRY(check_properties(context, *properties));
    }
    *length = i + 1;
    return CL_SUCCESS;
}

static cl_int create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                           const cl_queue_properties *list, cl_command_queue *created)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE_DEVICE(context, device);
    unsigned list_length = 0;
    TRY(list ? read_property_list(context, list, &properties, &list_length) : check_properties(context, properties));
    cl_command_queue queue = calloc(1, sizeof *queue);
    REQUIRE_MEMORY(context, queue);

    object_start(&queue->object, OBJECT_QUEUE, APPLICATION_REFERENCE);
    object_retain(&context->header.object, DEVICE_REFERENCE);
    queue->context = context;
    queue->properties = properties;
    queue->property_list_length = list_length;
    if (list)
        memcpy(queue->property_list, list, list_length * sizeof *list);

    lock_device();
    queue->next_queue = all_queues;
    if (all_queues)
        all_queues->previous_queue = queue;
    all_queues = *created = queue;
    unlock_device();
    return CL_SUCCESS;
}

cl_command_queue CL_API_CALL anycl__cpu_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                             cl_command_queue_properties properties, cl_int *error)
{
    cl_command_queue queue = NULL;
    cl_int status = create_queue(context, device, properties, NULL, &queue);
    return reply_object(queue, status, error);
}

cl_command_queue CL_API_CALL anycl__cpu_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                                           const cl_queue_properties *properties,
                                                                           cl_int *error)
{
    cl_command_queue queue = NULL;
    cl_int status = create_queue(context, device, 0, properties, &queue);
    return reply_object(queue, status, error);
}

void anycl__queue_release(cl_command_queue queue, uint64_t reference)
{
    if (!object_release(&queue->object, reference))
        return;
    lock_device();
    *(queue->previous_queue ? &queue->previous_queue->next_queue : &all_queues) = queue->next_queue;
    if (queue->next_queue)
        queue->next_queue->previous_queue = queue->previous_queue;
    unlock_device();
    anycl__context_release(queue->context, DEVICE_REFERENCE);
    free(queue);
}

cl_int CL_API_CALL anycl__cpu_clRetainCommandQueue(cl_command_queue queue)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    object_retain(&queue->object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseCommandQueue(cl_command_queue queue)
{
    REQUIRE_OWNED(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    anycl__queue_release(queue, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                                                    void *value, size_t *size)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    REQUIRE(queue->context, name != CL_QUEUE_SIZE, CL_INVALID_COMMAND_QUEUE, "only a device-side queue has a size");
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return REPLY_VALUE(reply, cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return REPLY_VALUE(reply, cl_device_id, anycl__cpu_device());
    case CL_QUEUE_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&queue->object));
    case CL_QUEUE_PROPERTIES:
        return REPLY_VALUE(reply, cl_command_queue_properties, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return reply_bytes(reply, queue->property_list, queue->property_list_length * sizeof(cl_queue_properties));
    case CL_QUEUE_DEVICE_DEFAULT:
        return REPLY_VALUE(reply, cl_command_queue, NULL);
    }
    return anycl__refuse_query(name);
}

cl_int CL_API_CALL anycl__cpu_clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                                        cl_bool enable, cl_command_queue_properties *old_properties)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    TRY(check_properties(queue->context, properties));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        TRY(anycl__cpu_clFinish(queue));
    lock_device();
    if (old_properties)
        *old_properties = queue->properties;
    queue->properties = enable ? queue->properties | properties : queue->properties & ~properties;
    unlock_device();
    return CL_SUCCESS;
}

/* Commands never wait for a flush. */
cl_int CL_API_CALL anycl__cpu_clFlush(cl_command_queue queue)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    anycl__workers_revive();
    return CL_SUCCESS;
}

/* Returns, retained, the latest command up to *sequence that has not ended, and lowers *sequence to it. */
static cl_event find_unfinished(cl_command_queue queue, uint64_t *sequence)
{
    lock_device();
    struct command *command = queue->first && queue->first->sequence <= *sequence ? queue->last : NULL;
    while (command && command->sequence > *sequence)
        command = command->earlier;
    if (command) {
        object_retain(&command->event.object, DEVICE_REFERENCE);
        *sequence = command->sequence;
    }
    unlock_device();
    return command ? &command->event : NULL;
}

static void wait_for_commands(cl_command_queue queue)
{
    uint64_t sequence = UINT64_MAX;
    for (cl_event event; queue->is_busy && (event = find_unfinished(queue, &sequence));) {
        anycl__workers_wait_for(event, WAIT_FOR_QUEUE);
        anycl__event_release(event, DEVICE_REFERENCE);
    }
}

/* A queue that has commands is alive, since they hold it. */
cl_int anycl__queues_wait(cl_context context)
{
    struct buffer busy = {0};
    lock_device();
    for (cl_command_queue queue = all_queues; queue; queue = queue->next_queue) {
        if (queue->context != context || !queue->first)
            continue;
        anycl__buffer_append(&busy, (const void *)&queue, sizeof queue);
        if (!busy.failed)
            object_retain(&queue->object, DEVICE_REFERENCE);
    }
    unlock_device();
    cl_command_queue *queues = (cl_command_queue *)busy.data;
    for (size_t i = 0; i < busy.size / sizeof *queues; i++) {
        wait_for_commands(queues[i]);
        anycl__queue_release(queues[i], DEVICE_REFERENCE);
    }
    bool is_complete = !busy.failed;
    anycl__buffer_free(&busy);
    REQUIRE_MEMORY(context, is_complete);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clFinish(cl_command_queue queue)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    uint64_t reported_count = queue->failures.reported_count;
    wait_for_commands(queue);
    anycl__callbacks_wait(&queue->callback_owner);
    return anycl__failure_report_all(queue, reported_count);
}

/* Returns the number of the oldest command, or 0 if there is no point in waiting for it. */
static uint64_t find_backlog(cl_command_queue queue)
{
    lock_device();
    const struct command *first = queue->first;
    bool is_worth_waiting = first && first->obstacle_count == 0 && queue->sequence - first->sequence > LONGEST_BACKLOG;
    uint64_t oldest = is_worth_waiting ? first->sequence : 0;
    unlock_device();
    return oldest;
}

void anycl__queue_let_catch_up(cl_command_queue queue)
{
    uint64_t previous = 0;
    for (unsigned stalls = 0; stalls < BACKLOG_PATIENCE;) {
        uint64_t oldest = find_backlog(queue);
        if (oldest == 0)
            return;
        stalls = oldest == previous ? stalls + 1 : 0;
        previous = oldest;
        anycl__sleep(BACKLOG_POLL_INTERVAL);
    }
}

static cl_int enqueue_fence(const struct enqueue *enqueue)
{
    TRY(anycl__enqueue_check(enqueue));
    return anycl__command_submit_empty(enqueue);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                                          const cl_event *wait_list, cl_event *event)
{
    return enqueue_fence(&(struct enqueue){queue, CL_COMMAND_MARKER, wait_count, wait_list, event, false});
}

cl_int CL_API_CALL anycl__cpu_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                                           const cl_event *wait_list, cl_event *event)
{
    return enqueue_fence(&(struct enqueue){queue, CL_COMMAND_BARRIER, wait_count, wait_list, event, false});
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    REQUIRE(queue->context, event, CL_INVALID_VALUE, "a marker needs somewhere to put its event");
    return anycl__cpu_clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueBarrier(cl_command_queue queue)
{
    return anycl__cpu_clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    TRY(anycl__event_check_list(queue->context, count, events));
    return anycl__cpu_clEnqueueBarrierWithWaitList(queue, count, events, NULL);
}

bool anycl__queues_have_started_commands(void)
{
    for (cl_command_queue queue = all_queues; queue; queue = queue->next_queue) {
        for (const struct command *command = queue->first; command; command = command->later) {
            if (command->started)
                return true;
        }
    }
    return false;
}

/* The thread that had the command may have let go of some of its holdings, so none can be released again. */
static void abandon(struct command *command)
{
    if (command->work && command->failure == CL_SUCCESS)
        command->failure = CL_OUT_OF_RESOURCES;
    command->release = NULL;
    command->held_memory[0] = command->held_memory[1] = NULL;
    command->crew = NULL;
    command->started = false;
    command->plan.width = 1;
    anycl__crews_add(command);
}

void anycl__queues_abandon_started_commands(void)
{
    for (cl_command_queue queue = all_queues; queue; queue = queue->next_queue) {
        for (struct command *command = queue->first; command; command = command->later) {
            if (command->started)
                abandon(command);
        }
    }
}
