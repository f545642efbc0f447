/* Every queue is made to time its commands, and each command's event is held until it has ended. The answers to the
 * program's queries show neither. No callback is used, since that would start a driver's thread. */
#include "os/clock.h"
#include "os/lock.h"
#include "runtime/core/info.h"
#include "runtime/core/observer.h"
#include "watch/profile/profiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROPERTY_WORDS = 32, MOST_UNCOLLECTED = 256, LONGEST_NAME = 256 };

struct held_command {
    struct held_command *later;
    cl_event event;
    struct profile_record record;
    char name[];
};

/* An entry stays, and serves the next queue that gets its handle. */
struct known_queue {
    struct known_queue *other, *other_busy;
    cl_command_queue handle;
    uint64_t number;
    bool is_timed_unasked, is_busy;
    size_t list_size; /* in bytes */
    cl_queue_properties list[MOST_PROPERTY_WORDS];
    struct held_command *first, *last;
    uint64_t command_count;
};

static struct os_mutex lock;
static struct known_queue *queues, *busy_queues;

static struct known_queue *find_queue(cl_command_queue handle)
{
    struct known_queue *queue = queues;
    while (queue && queue->handle != handle)
        queue = queue->other;
    return queue;
}

static struct known_queue *add_queue(cl_command_queue handle)
{
    struct known_queue *queue = malloc(sizeof *queue);
    if (queue) {
        *queue = (struct known_queue){.other = queues, .handle = handle};
        queues = queue;
    }
    return queue;
}

/* Collecting */

static bool has_ended(cl_event event)
{
    cl_int status = CL_COMPLETE;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status <= CL_COMPLETE;
}

/* A failed command has no times, and to ask for them could reach the context's callback. */
static bool read_times(cl_event event, struct profile_record *record)
{
    cl_int status = CL_QUEUED;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status == CL_COMPLETE &&
           !next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED, sizeof(cl_ulong), &record->queued, NULL) &&
           !next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(cl_ulong), &record->start, NULL) &&
           !next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &record->end, NULL);
}

static void note_unfinished(void)
{
    write_record((struct profile_record){.kind = RECORD_UNFINISHED, .amount = 1}, NULL, 0);
}

/* Takes each queue's commands up to its first that has not ended, or else all. */
static struct held_command *take_commands(bool takes_all)
{
    struct held_command *taken = NULL, **end = &taken;
    anycl__mutex_lock(&lock);
    for (struct known_queue **link = &busy_queues, *queue; (queue = *link);) {
        for (; queue->first && (takes_all || has_ended(queue->first->event)); queue->first = *end, *end = NULL) {
            *end = queue->first;
            end = &queue->first->later;
        }
        queue->is_busy = queue->first != NULL;
        if (queue->is_busy)
            link = &queue->other_busy;
        else
            *link = queue->other_busy;
    }
    anycl__mutex_unlock(&lock);
    return taken;
}

/* Outside the lock, since a release may call the program back. */
static void collect(bool is_last)
{
    for (struct held_command *command = take_commands(is_last), *later; command; command = later) {
        later = command->later;
        if (read_times(command->event, &command->record))
            write_named_record(command->record, command->name);
        else
            note_unfinished();
        if (!is_last)
            next.clReleaseEvent(command->event);
        free(command);
    }
}

void collect_ended_commands(void)
{
    collect(false);
}

static void collect_at_exit(void)
{
    collect(true);
}

void await_command(cl_command_queue handle, cl_event event, const struct profile_record *record, const char *name)
{
    size_t name_size = strlen(name) + 1;
    struct held_command *command = malloc(sizeof *command + name_size);
    anycl__mutex_lock(&lock);
    struct known_queue *queue = command ? find_queue(handle) : NULL;
    bool is_due = queue && ++queue->command_count % MOST_UNCOLLECTED == 0;
    if (queue) {
        *command = (struct held_command){NULL, event, *record};
        command->record.track = queue->number;
        memcpy(command->name, name, name_size);
        *(queue->first ? &queue->last->later : &queue->first) = command;
        queue->last = command;
        if (!queue->is_busy) {
            queue->other_busy = busy_queues;
            busy_queues = queue;
        }
        queue->is_busy = true;
    }
    anycl__mutex_unlock(&lock);
    if (is_due)
        collect_ended_commands();
    if (!queue) {
        note_unfinished();
        next.clReleaseEvent(event);
        free(command);
    }
}

static void describe_queue(const struct known_queue *queue)
{
    cl_device_id device = NULL;
    char name[LONGEST_NAME] = "";
    next.clGetCommandQueueInfo(queue->handle, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    write_named_record((struct profile_record){.kind = RECORD_QUEUE,
                                               .track = queue->number,
                                               .amount = find_extension(device, OBSERVE_FUNCTION) != NULL},
                       name);
}

/* The parent reports the commands that it has enqueued, and has described the queues. */
static void forget_commands(void)
{
    lock = (struct os_mutex){0};
    busy_queues = NULL;
    for (struct known_queue *queue = queues; queue; queue = queue->other) {
        queue->first = NULL;
        queue->is_busy = false;
    }
}

/* Creating */

/* This comes after the driver has started, and so is undone before the driver's own work at exit. */
static void prepare_for_exit(void)
{
    atexit(collect_at_exit);
}

static cl_command_queue remember_queue(cl_command_queue handle, cl_command_queue_properties asked,
                                       const cl_queue_properties *list, size_t list_size)
{
    static struct os_once once;
    if (!handle)
        return NULL;
    anycl__once(&once, prepare_for_exit);
    anycl__mutex_lock(&lock);
    struct known_queue *queue = find_queue(handle) ? find_queue(handle) : add_queue(handle);
    if (queue) {
        static uint64_t latest; /* a time, so that numbers differ between processes too */
        uint64_t now = anycl__clock_now();
        queue->number = latest = now > latest ? now : latest + 1;
        queue->is_timed_unasked = !(asked & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
        queue->list_size = list_size;
        if (list_size)
            memcpy(queue->list, list, list_size);
    }
    anycl__mutex_unlock(&lock);
    if (queue)
        describe_queue(queue);
    return handle;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties, cl_int *error)
{
    return remember_queue(next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error),
                          properties, NULL, 0);
}

typedef cl_command_queue(CL_API_CALL *queue_creator)(cl_context, cl_device_id, const cl_queue_properties *, cl_int *);

static cl_command_queue create_with_list(queue_creator create, cl_context context, cl_device_id device,
                                         const cl_queue_properties *list, cl_int *error)
{
    cl_queue_properties timed[MOST_PROPERTY_WORDS + 2] = {0}, *bits = NULL;
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        if (length + 3 > MOST_PROPERTY_WORDS)
            return create(context, device, list, error);
        memcpy(timed + length, list + length, 2 * sizeof *list);
        bits = list[length] == CL_QUEUE_PROPERTIES ? &timed[length + 1] : bits;
    }
    if (!bits) {
        timed[length] = CL_QUEUE_PROPERTIES;
        bits = &timed[length + 1];
    }
    cl_command_queue_properties asked = *bits;
    *bits |= asked & CL_QUEUE_ON_DEVICE ? 0 : CL_QUEUE_PROFILING_ENABLE;
    return remember_queue(create(context, device, timed, error), asked, list, list ? (length + 1) * sizeof *list : 0);
}

static cl_command_queue CL_API_CALL create_queue_with_list(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *list, cl_int *error)
{
    return create_with_list(next.clCreateCommandQueueWithProperties, context, device, list, error);
}

#define CREATE_EXTENSION "clCreateCommandQueueWithPropertiesKHR"

static cl_command_queue CL_API_CALL create_queue_by_extension(cl_context context, cl_device_id device,
                                                              const cl_queue_properties *list, cl_int *error)
{
    queue_creator create = find_extension(device, CREATE_EXTENSION);
    return create ? create_with_list(create, context, device, list, error)
                  : reply_object(NULL, CL_INVALID_DEVICE, error);
}

void *queue_extension(const char *name)
{
    return strcmp(name, CREATE_EXTENSION) == 0 ? (void *)create_queue_by_extension : NULL;
}

/* Hiding */

static struct known_queue copy_of(cl_command_queue handle)
{
    anycl__mutex_lock(&lock);
    const struct known_queue *queue = find_queue(handle);
    struct known_queue copy = queue ? *queue : (struct known_queue){0};
    anycl__mutex_unlock(&lock);
    return copy;
}

static cl_int CL_API_CALL get_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t capacity,
                                         void *value, size_t *size)
{
    if (name == CL_QUEUE_REFERENCE_COUNT) /* some drivers count their events' */
        collect_ended_commands();
    struct known_queue queue = copy_of(handle);
    if (queue.handle && name == CL_QUEUE_PROPERTIES_ARRAY) {
        cl_int status = next.clGetCommandQueueInfo(handle, name, 0, NULL, &(size_t){0});
        return status != CL_SUCCESS
                   ? status
                   : reply_bytes((struct info_reply){capacity, value, size}, queue.list, queue.list_size);
    }
    cl_int status = next.clGetCommandQueueInfo(handle, name, capacity, value, size);
    if (status == CL_SUCCESS && value && name == CL_QUEUE_PROPERTIES && queue.is_timed_unasked)
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

static cl_int CL_API_CALL set_queue_property(cl_command_queue handle, cl_command_queue_properties properties,
                                             cl_bool enables, cl_command_queue_properties *old)
{
    cl_int status = next.clSetCommandQueueProperty(
        handle, enables ? properties : properties & ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE, enables, old);
    anycl__mutex_lock(&lock);
    struct known_queue *queue = status == CL_SUCCESS ? find_queue(handle) : NULL;
    if (queue && old && queue->is_timed_unasked)
        *old &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    if (queue && properties & CL_QUEUE_PROFILING_ENABLE)
        queue->is_timed_unasked = !enables;
    anycl__mutex_unlock(&lock);
    return status;
}

static cl_command_queue queue_of(cl_event event)
{
    cl_command_queue handle = NULL;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof handle, &handle, NULL);
    return handle;
}

static cl_int CL_API_CALL get_event_times(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                                          size_t *size)
{
    return copy_of(queue_of(event)).is_timed_unasked ? CL_PROFILING_INFO_NOT_AVAILABLE
                                                     : next.clGetEventProfilingInfo(event, name, capacity, value, size);
}

static cl_int CL_API_CALL get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value, size_t *size)
{
    if (name != CL_EVENT_REFERENCE_COUNT || !value)
        return next.clGetEventInfo(event, name, capacity, value, size);
    anycl__mutex_lock(&lock);
    cl_int status = next.clGetEventInfo(event, name, capacity, value, size);
    const struct known_queue *queue = status == CL_SUCCESS ? find_queue(queue_of(event)) : NULL;
    for (const struct held_command *command = queue ? queue->first : NULL; command; command = command->later)
        *(cl_uint *)value -= command->event == event;
    anycl__mutex_unlock(&lock);
    return status;
}

static cl_int CL_API_CALL get_context_info(cl_context context, cl_context_info name, size_t capacity, void *value,
                                           size_t *size)
{
    if (name == CL_CONTEXT_REFERENCE_COUNT)
        collect_ended_commands();
    return next.clGetContextInfo(context, name, capacity, value, size);
}

/* An event keeps its queue and its context alive. */
static cl_int CL_API_CALL release_queue(cl_command_queue handle)
{
    cl_int status = next.clReleaseCommandQueue(handle);
    collect_ended_commands();
    return status;
}

static cl_int CL_API_CALL release_context(cl_context context)
{
    collect_ended_commands();
    return next.clReleaseContext(context);
}

void watch_queues(struct dispatch *table)
{
    pthread_atfork(NULL, NULL, forget_commands);
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_list;
    table->clGetCommandQueueInfo = get_queue_info;
    table->clSetCommandQueueProperty = set_queue_property;
    table->clGetEventProfilingInfo = get_event_times;
    table->clGetEventInfo = get_event_info;
    table->clGetContextInfo = get_context_info;
    table->clReleaseCommandQueue = release_queue;
    table->clReleaseContext = release_context;
}
