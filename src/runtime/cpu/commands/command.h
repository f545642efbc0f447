/* Commands, and the order in which they may run.
 *
 * An enqueue call makes a command, fills in its work, and submits it. Once nothing holds it back it has started: on
 * the calling thread if it is brief, and otherwise with a crew that threads join. Whoever does the last of its work
 * completes it, which starts the commands that waited for it. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_COMMAND_H
#define ANYCL_RUNTIME_CPU_COMMANDS_COMMAND_H

#include "runtime/cpu/commands/event.h"
#include "runtime/cpu/commands/partition.h"
#include "runtime/cpu/commands/workspace.h"

/* The parameters that all enqueue calls have. */
struct enqueue {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking;
};

/* What a thread brings to a command. */
struct participant {
    struct share share;
    struct workspace *workspace;
    bool is_first;
};

/* Links a command into the list of an event that it waits for. */
struct dependency {
    struct command *command;
    struct dependency *next;
};

/* Each kind of command starts with this. The device lock guards the fields from `sequence` on. */
struct command {
    struct _cl_event event;

    /* Runs chunks until the share has no more, on each thread that takes part. NULL if there is nothing to do. */
    cl_int (*work)(struct command *command, struct participant *participant);
    /* Brings the plan of a command that had to wait up to date, under the device lock. May be NULL. */
    void (*replan)(struct command *command);
    /* Lets go of what the command holds, whether or not it ran. May be NULL. */
    void (*release)(struct command *command);
    cl_mem held_memory[2]; /* released after that */
    struct work_plan plan;
    bool needs_stack;       /* it runs kernels */
    bool calls_application; /* so only the device's threads may run it, since the application's may hold locks */
    _Atomic cl_int failure;

    uint64_t sequence;               /* rises within a queue */
    struct command *earlier, *later; /* the queue's commands that have not ended */
    struct command *next;            /* in a command_list */
    struct crew *crew;
    struct dependency *dependencies; /* room for the wait list and a barrier */
    unsigned obstacle_count;         /* the events that it still waits for, and one for being behind in the queue */
    bool follows_all, started;
};

/* First in, first out. Starts as {0}. */
struct command_list {
    struct command *first, *last;
};

static inline void command_list_append(struct command_list *list, struct command *command)
{
    command->next = NULL;
    *(list->first ? &list->last->next : &list->first) = command;
    list->last = command;
}

static inline struct command *command_list_take(struct command_list *list)
{
    struct command *command = list->first;
    if (command)
        list->first = command->next;
    return command;
}

/* Checks the queue and the wait list. */
cl_int anycl__enqueue_check(const struct enqueue *enqueue);

/* Checks that `count` entries from `objects` on are memory objects of the queue's context. */
cl_int anycl__enqueue_check_memory(const struct enqueue *enqueue, const cl_mem *objects, cl_uint count);

/* Allocates `size` bytes, of which the struct command at their start is initialised, or returns NULL. */
void *anycl__command_create(const struct enqueue *enqueue, size_t size);

/* Keeps up to two memory objects alive until the command ends. NULL is ignored. */
void anycl__command_hold(struct command *command, cl_mem first, cl_mem second);

/* Takes the command over, whatever it returns. A blocking one has ended by then. */
cl_int anycl__command_submit(struct command *command, const struct enqueue *enqueue);

/* Submits a command that only takes its place in the order. */
cl_int anycl__command_submit_empty(const struct enqueue *enqueue);

/* Does one thread's part of a started command. Hold no lock. */
void anycl__command_run(struct command *command, struct participant *participant);

/* Ends a command once every thread has done its part. Hold no lock. */
void anycl__command_complete(struct command *command);

/* Returns false if the event has ended already. */
bool anycl__user_event_end(cl_event event, cl_int status);

#endif
