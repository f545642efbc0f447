/* The graph of commands: submitting them, and ending them so that their dependents start. */
#include "runtime/cpu/commands/command.h"

#include "os/thread.h"
#include "runtime/cpu/commands/crews.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/commands/workers.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

cl_int anycl__enqueue_check(const struct enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    return anycl__event_check_wait_list(queue->context, enqueue->wait_count, enqueue->wait_list);
}

cl_int anycl__enqueue_check_memory(const struct enqueue *enqueue, const cl_mem *objects, cl_uint count)
{
    cl_context context = enqueue->queue->context;
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(context, is_object(objects[i], OBJECT_MEMORY), CL_INVALID_MEM_OBJECT, "a memory object is not valid");
        REQUIRE(context, objects[i]->context == context, CL_INVALID_CONTEXT,
                "a memory object belongs to another context than the queue");
    }
    return CL_SUCCESS;
}

void *anycl__command_create(const struct enqueue *enqueue, size_t size)
{
    size = align_up(size, _Alignof(struct dependency));
    struct command *command = malloc(size + ((size_t)enqueue->wait_count + 1) * sizeof(struct dependency));
    if (!command)
        return NULL;
    cl_command_queue queue = enqueue->queue;
    *command = (struct command){
        .event = {.context = queue->context, .queue = queue, .type = enqueue->type, .status = CL_QUEUED},
        .plan = {.unit_count = 1, .grain = 1, .width = 1},
        .dependencies = (struct dependency *)((char *)command + size),
    };
    /* One reference lasts until the command ends, and a blocking call needs another to wait with. */
    uint64_t references = (enqueue->blocking ? 2 : 1) * DEVICE_REFERENCE + (enqueue->event ? APPLICATION_REFERENCE : 0);
    object_start(&command->event.object, OBJECT_EVENT, references);
    object_retain(&queue->object, DEVICE_REFERENCE);
    command->event.profiled = enqueue->event && (queue->properties & CL_QUEUE_PROFILING_ENABLE);
    anycl__event_stamp(&command->event, TIME_QUEUED);
    return command;
}

void anycl__command_hold(struct command *command, cl_mem first, cl_mem second)
{
    command->held_memory[0] = first;
    command->held_memory[1] = second;
    if (first)
        object_retain(&first->object, DEVICE_REFERENCE);
    if (second)
        object_retain(&second->object, DEVICE_REFERENCE);
}

static void release_holdings(struct command *command)
{
    if (command->release)
        command->release(command);
    for (unsigned i = 0; i < 2; i++) {
        if (command->held_memory[i])
            anycl__memory_let_go(command->held_memory[i], &command->event.queue->callback_owner);
    }
}

static bool has_work(const struct command *command)
{
    return command->work && command->failure == CL_SUCCESS;
}

static void mark_running(cl_event event)
{
    event_set_status(event, CL_RUNNING);
    if (!event_has_callbacks(event))
        return;
    lock_device();
    anycl__event_post_callbacks(event, CL_RUNNING);
    unlock_device();
}

void anycl__command_run(struct command *command, struct participant *participant)
{
    if (participant->is_first)
        mark_running(&command->event);
    cl_int status = has_work(command) ? command->work(command, participant) : CL_SUCCESS;
    if (status != CL_SUCCESS)
        command->failure = status;
}

/* Ending commands */

static void mark_submitted(struct command *command)
{
    anycl__event_stamp(&command->event, TIME_SUBMITTED);
    event_set_status(&command->event, CL_SUBMITTED);
    if (event_has_callbacks(&command->event))
        anycl__event_post_callbacks(&command->event, CL_SUBMITTED);
}

/* A command with nothing to do goes on the list `finished`, for the calling thread to end. */
static void remove_obstacle(struct command *command, struct command_list *finished)
{
    if (--command->obstacle_count > 0)
        return;
    mark_submitted(command);
    if (has_work(command)) {
        if (command->replan)
            command->replan(command);
        anycl__crews_add(command);
        return;
    }
    command->started = true;
    anycl__event_stamp(&command->event, TIME_STARTED);
    command_list_append(finished, command);
}

static void leave_queue(struct command *command, struct command_list *finished)
{
    cl_command_queue queue = command->event.queue;
    *(command->earlier ? &command->earlier->later : &queue->first) = command->later;
    *(command->later ? &command->later->earlier : &queue->last) = command->earlier;
    if (queue->barrier == command)
        queue->barrier = NULL;
    if (command->failure != CL_SUCCESS)
        anycl__failure_record(command);
    struct command *next = command->earlier ? NULL : command->later;
    if (next && next->follows_all) {
        if (queue->failures.first)
            anycl__failure_inherit(next);
        remove_obstacle(next, finished);
    }
}

/* Is called with the device lock held, and drops it. */
static void end_event(cl_event event, cl_int status, struct command_list *finished)
{
    for (struct dependency *dependency = event->first_dependent; dependency; dependency = dependency->next) {
        if (status < 0)
            anycl__failure_pass_on(dependency->command, event->cause);
        remove_obstacle(dependency->command, finished);
    }
    if (event_has_callbacks(event))
        anycl__event_post_callbacks(event, status);
    event_set_status(event, status);
    if (event->queue && !event->queue->first)
        atomic_store_explicit(&event->queue->is_busy, false, memory_order_release);
    anycl__crews_advance();
    bool has_sleeper = event->has_sleeper;
    unlock_device();

    if (has_sleeper)
        anycl__wake_all(&event->status);
}

/* Holdings go first, so that an object released after a wait is destroyed there and then. */
static void end_commands(struct command_list *finished)
{
    for (struct command *command; (command = command_list_take(finished));) {
        anycl__event_stamp(&command->event, TIME_ENDED);
        release_holdings(command);
        lock_device();
        if (command->crew)
            anycl__crews_retire(command->crew);
        leave_queue(command, finished);
        end_event(&command->event, command->failure, finished);
        anycl__event_release(&command->event, DEVICE_REFERENCE);
    }
}

void anycl__command_complete(struct command *command)
{
    struct command_list finished = {0};
    command_list_append(&finished, command);
    end_commands(&finished);
}

bool anycl__user_event_end(cl_event event, cl_int status)
{
    lock_device();
    if (event_has_ended(event)) {
        unlock_device();
        return false;
    }
    struct command_list finished = {0};
    object_retain(&event->object, DEVICE_REFERENCE);
    event->cause = status < 0 ? CANCELLED : CL_SUCCESS;
    end_event(event, status, &finished);
    anycl__event_release(event, DEVICE_REFERENCE);
    end_commands(&finished);
    return true;
}

/* Submitting commands */

static bool follows_all(const struct enqueue *enqueue)
{
    bool is_fence = enqueue->type == CL_COMMAND_MARKER || enqueue->type == CL_COMMAND_BARRIER;
    return queue_is_in_order(enqueue->queue) || (is_fence && enqueue->wait_count == 0);
}

static bool has_obstacle(const struct enqueue *enqueue)
{
    if (follows_all(enqueue) ? enqueue->queue->first : enqueue->queue->barrier)
        return true;
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        if (!event_has_ended(enqueue->wait_list[i]))
            return true;
    }
    return false;
}

static void depend_on(struct command *command, cl_event event)
{
    if (event_status(event) < 0)
        anycl__failure_pass_on(command, event->cause);
    if (event_has_ended(event))
        return;
    struct dependency *dependency = &command->dependencies[command->obstacle_count++];
    *dependency = (struct dependency){.command = command};
    *(event->first_dependent ? &event->last_dependent->next : &event->first_dependent) = dependency;
    event->last_dependent = dependency;
}

static void enter_queue(struct command *command, const struct enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    for (cl_uint i = 0; i < enqueue->wait_count; i++)
        depend_on(command, enqueue->wait_list[i]);
    command->follows_all = follows_all(enqueue);
    if (command->follows_all)
        command->obstacle_count += queue->first != NULL;
    else if (queue->barrier)
        depend_on(command, &queue->barrier->event);
    if (enqueue->type == CL_COMMAND_BARRIER)
        queue->barrier = command;

    command->sequence = ++queue->sequence;
    if (queue->failures.first)
        anycl__failure_inherit(command);
    command->earlier = queue->last;
    *(queue->last ? &queue->last->later : &queue->first) = command;
    queue->last = command;
    atomic_store_explicit(&queue->is_busy, true, memory_order_relaxed);
}

static bool suits_calling_thread(const struct command *command, const struct enqueue *enqueue)
{
    if (!command->work)
        return true;
    if (command->plan.width > 1 || command->calls_application || !(command->plan.brief || enqueue->blocking))
        return false;
    return !command->needs_stack || anycl__stack_left() >= KERNEL_STACK_SIZE;
}

enum placement { PLACED_NOWHERE, PLACED_HERE, PLACED_IN_BACKGROUND, PLACED_FAR_BACK };

static enum placement place(struct command *command, const struct enqueue *enqueue)
{
    bool here = suits_calling_thread(command, enqueue);
    lock_device();
    here = here && !has_obstacle(enqueue) && !(command->work && anycl__crews_are_paused());
    if (!here && command->work && !anycl__workers_start()) {
        unlock_device();
        return PLACED_NOWHERE;
    }
    enter_queue(command, enqueue);
    if (command->obstacle_count == 0) {
        mark_submitted(command);
        command->started = here;
        if (!here)
            anycl__crews_add(command);
    }
    if (!here)
        anycl__crews_advance();
    bool is_far_back = queue_is_due_a_rest(enqueue->queue);
    unlock_device();
    return here ? PLACED_HERE : is_far_back ? PLACED_FAR_BACK : PLACED_IN_BACKGROUND;
}

static void run_here(struct command *command)
{
    struct participant alone = {lone_share(&command->plan), &anycl__common_workspace, true};
    anycl__event_stamp(&command->event, TIME_STARTED);
    anycl__command_run(command, &alone);
    anycl__command_complete(command);
}

static void discard(struct command *command)
{
    release_holdings(command);
    anycl__queue_release(command->event.queue, DEVICE_REFERENCE);
    free(command);
}

/* A call that fails hands out no event. */
static cl_int wait_until_ended(cl_event event, const struct enqueue *enqueue)
{
    anycl__workers_wait_for(event, WAIT_FOR_EVENT);
    anycl__callbacks_wait(&enqueue->queue->callback_owner);
    cl_int status =
        event_status(event) < 0 ? anycl__failure_report_event(event) : anycl__failure_report_loss(enqueue->queue);
    anycl__event_release(event,
                         DEVICE_REFERENCE + (status != CL_SUCCESS && enqueue->event ? APPLICATION_REFERENCE : 0));
    return status;
}

cl_int anycl__command_submit(struct command *command, const struct enqueue *enqueue)
{
    cl_event event = &command->event;
    enum placement placement = place(command, enqueue);
    if (placement == PLACED_NOWHERE)
        discard(command);
    REQUIRE(enqueue->queue->context, placement != PLACED_NOWHERE, CL_OUT_OF_RESOURCES,
            "the system refused to start a thread");
    if (placement == PLACED_HERE)
        run_here(command);
    if (placement == PLACED_FAR_BACK)
        anycl__queue_let_catch_up(enqueue->queue);
    if (enqueue->blocking)
        TRY(wait_until_ended(event, enqueue));
    if (enqueue->event)
        *enqueue->event = event;
    return CL_SUCCESS;
}

cl_int anycl__command_submit_empty(const struct enqueue *enqueue)
{
    struct command *command = anycl__command_create(enqueue, sizeof *command);
    REQUIRE_MEMORY(enqueue->queue->context, command);
    return anycl__command_submit(command, enqueue);
}
