/* Command queues. They have no thread: a queue is only the list of its commands that have not ended. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_QUEUE_H
#define ANYCL_RUNTIME_CPU_COMMANDS_QUEUE_H

#include "runtime/cpu/commands/command.h"
#include "runtime/cpu/commands/failures.h"

enum { LONGEST_BACKLOG = 2048, BACKLOG_CHECK_INTERVAL = 512 };

struct _cl_command_queue {
    struct object object;
    cl_context context;
    _Atomic cl_command_queue_properties properties;
    cl_queue_properties property_list[3]; /* as the application gave it */
    unsigned property_list_length;
    atomic_bool ended_at_back; /* of its range, as far as the latest large launch is concerned */
    atomic_bool is_busy;       /* a command has not ended; set under the device lock, so that clFinish can do without */

    /* The device lock guards these. */
    struct command *first, *last;
    struct command *barrier; /* the latest that has not ended */
    uint64_t sequence;
    struct queue_failures failures;
    struct callback_owner callback_owner;
    cl_command_queue previous_queue, next_queue;
};

static inline bool queue_is_in_order(cl_command_queue queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* Under the device lock, for a queue that is not empty. */
static inline bool queue_is_due_a_rest(cl_command_queue queue)
{
    return queue->sequence % BACKLOG_CHECK_INTERVAL == 0 && queue->sequence - queue->first->sequence > LONGEST_BACKLOG;
}

/* Holds back a thread that enqueues faster than the device works, so that memory stays flat. It returns soon if the
 * queue is not moving, since the commands may be waiting for this very thread. Hold no lock. */
void anycl__queue_let_catch_up(cl_command_queue queue);

void anycl__queue_release(cl_command_queue queue, uint64_t reference);

/* Waits for the commands that the context's queues have now. Hold no lock. */
cl_int anycl__queues_wait(cl_context context);

/* For fork, under the device lock. */
bool anycl__queues_have_started_commands(void);
void anycl__queues_abandon_started_commands(void);

#endif
