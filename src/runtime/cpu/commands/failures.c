/* Passing failures on within a queue, and reporting them. */
#include "runtime/cpu/commands/failures.h"

#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/objects/lock.h"

void anycl__failure_pass_on(struct command *command, cl_int cause)
{
    command->failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (command->event.cause == CL_SUCCESS || command->event.cause == CANCELLED)
        command->event.cause = cause;
}

void anycl__failure_inherit(struct command *command)
{
    const struct queue_failures *failures = &command->event.queue->failures;
    if (failures->first && failures->first < command->sequence && (command->follows_all || failures->includes_barrier))
        anycl__failure_pass_on(command, failures->cause);
}

void anycl__failure_record(struct command *command)
{
    struct queue_failures *failures = &command->event.queue->failures;
    if (command->event.cause == CL_SUCCESS)
        command->event.cause = command->failure;
    if (command->event.cause == CANCELLED && command->sequence <= failures->last_excused)
        return;
    if (!failures->first || failures->cause == CANCELLED)
        failures->cause = command->event.cause;
    if (!failures->first || command->sequence < failures->first)
        failures->first = command->sequence;
    failures->includes_barrier |= command->event.type == CL_COMMAND_BARRIER;
    failures->count++;
}

/* The commands that are in the queue already were enqueued in ignorance of the failure. */
static void recover(cl_command_queue queue)
{
    for (struct command *command = queue->first; command; command = command->later) {
        if (command->follows_all && command->obstacle_count > 0)
            anycl__failure_inherit(command);
    }
    queue->failures.first = 0;
    queue->failures.includes_barrier = false;
    queue->failures.reported_count = queue->failures.count;
}

static cl_int explain(cl_context context, cl_int cause)
{
    REQUIRE(context, cause != CANCELLED, cause, "a command did not run: it follows a user event that has failed");
    anycl__report(context, cause,
                  "a command did not run: memory ran out, or the process forked in the middle of it. "
                  "Those that follow it fail too, until clFinish has returned this error");
    return cause;
}

cl_int anycl__failure_report_event(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (!queue)
        return CANCELLED;
    lock_device();
    struct queue_failures *failures = &queue->failures;
    if (failures->first && failures->cause == CANCELLED && ((struct command *)event)->sequence >= failures->first) {
        failures->last_excused = queue->sequence;
        recover(queue);
    }
    unlock_device();
    return explain(queue->context, event->cause);
}

cl_int anycl__failure_report_loss(cl_command_queue queue)
{
    if (queue->failures.count == queue->failures.reported_count)
        return CL_SUCCESS;
    lock_device();
    cl_int cause = queue->failures.first ? queue->failures.cause : CANCELLED;
    unlock_device();
    return cause == CANCELLED ? CL_SUCCESS : explain(queue->context, cause);
}

cl_int anycl__failure_report_all(cl_command_queue queue, uint64_t reported_count)
{
    if (queue->failures.count == reported_count)
        return CL_SUCCESS;
    lock_device();
    cl_int cause = queue->failures.cause;
    recover(queue);
    unlock_device();
    return explain(queue->context, cause);
}
