/* What a queue does about a command that fails, so that no program goes on with stale results.
 *
 * The queue is then failed: whatever has to follow that command fails too, also if it is enqueued later. It recovers
 * when clFinish has returned the failure. A command that the application has cancelled, through a user event, is less
 * of a surprise: any wait that reports it will do, and Khronos's tests expect clFinish to succeed after that.
 *
 * A failure's cause is what the first command in the chain failed with, or CANCELLED. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_FAILURES_H
#define ANYCL_RUNTIME_CPU_COMMANDS_FAILURES_H

#include "runtime/cpu/commands/command.h"

enum { CANCELLED = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };

/* Starts as {0}, and changes under the device lock. Commands are named by their sequence. */
struct queue_failures {
    _Atomic uint64_t count, reported_count; /* the queue is failed while these differ */
    cl_int cause;                           /* the gravest, kept after recovery */
    uint64_t first;                         /* the earliest that has failed, or 0 after recovery */
    bool includes_barrier;
    uint64_t last_excused; /* the application knows that commands up to this one are cancelled */
};

/* These need the device lock. */

/* Fails a command that has not started, because of an earlier one. */
void anycl__failure_pass_on(struct command *command, cl_int cause);

/* The same, if it has to follow a command of its queue that has failed by now. */
void anycl__failure_inherit(struct command *command);

/* For a failed command that is leaving its queue. */
void anycl__failure_record(struct command *command);

/* These must be called without it. Each returns the error for the wait. */

/* For a wait on a failed event. */
cl_int anycl__failure_report_event(cl_event event);

/* For a blocking call whose own command has completed. */
cl_int anycl__failure_report_loss(cl_command_queue queue);

/* For clFinish, given the reported_count from before it waited, since another thread's may end first. */
cl_int anycl__failure_report_all(cl_command_queue queue, uint64_t reported_count);

#endif
