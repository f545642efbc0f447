/* Commands that call a function of the application. */
#include "runtime/cpu/commands/alone.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/entry_points.h"

/* The copy of the arguments follows `memory`. */
struct native_command {
    struct command command;
    native_function function;
    void *arguments;
    cl_uint memory_count;
    cl_mem memory[]; /* retained */
};

/* As the application gives them. */
struct native_arguments {
    const char *data;
    size_t size;
    cl_uint memory_count;
    const cl_mem *memory;
    const void **locations; /* where in `data` each buffer's address belongs */
};

static uintptr_t offset_of_location(const struct native_arguments *arguments, cl_uint index)
{
    return (uintptr_t)arguments->locations[index] - (uintptr_t)arguments->data;
}

static cl_int check_arguments(const struct enqueue *enqueue, const struct native_arguments *arguments)
{
    cl_context context = enqueue->queue->context;
    REQUIRE(context, (arguments->data != NULL) == (arguments->size > 0) && arguments->size <= PTRDIFF_MAX,
            CL_INVALID_VALUE, "the arguments must be NULL when their size is 0, and only then");
    bool has_memory = arguments->memory_count > 0;
    REQUIRE(context, (arguments->memory != NULL) == has_memory && (arguments->locations != NULL) == has_memory,
            CL_INVALID_VALUE, "the lists of buffers and locations must be NULL when they are empty, and only then");
    for (cl_uint i = 0; i < arguments->memory_count; i++) {
        REQUIRE(context, fits_within(offset_of_location(arguments, i), sizeof(void *), arguments->size),
                CL_INVALID_VALUE, "location %u lies outside the arguments", i);
        REQUIRE(context, is_buffer(arguments->memory[i]), CL_INVALID_MEM_OBJECT, "entry %u is not a buffer", i);
    }
    return anycl__enqueue_check_memory(enqueue, arguments->memory, arguments->memory_count);
}

static cl_int work(struct command *command, struct participant *participant)
{
    (void)participant;
    const struct native_command *self = (struct native_command *)command;
    anycl__atomics_begin();
    self->function(self->arguments);
    anycl__atomics_end();
    return CL_SUCCESS;
}

static void release(struct command *command)
{
    const struct native_command *self = (struct native_command *)command;
    for (cl_uint i = 0; i < self->memory_count; i++)
        anycl__memory_let_go(self->memory[i], &command->event.queue->callback_owner);
}

static void capture_arguments(struct native_command *self, const struct native_arguments *arguments)
{
    char *copy = align_pointer((void *)(self->memory + arguments->memory_count), ABI_ALIGNMENT);
    self->arguments = arguments->data ? memcpy(copy, arguments->data, arguments->size) : NULL;
    self->memory_count = arguments->memory_count;
    for (cl_uint i = 0; i < arguments->memory_count; i++) {
        cl_mem buffer = self->memory[i] = arguments->memory[i];
        object_retain(&buffer->object, DEVICE_REFERENCE);
        memcpy(copy + offset_of_location(arguments, i), (const void *)&buffer->data, sizeof buffer->data);
    }
}

cl_int CL_API_CALL anycl__cpu_clEnqueueNativeKernel(cl_command_queue queue, native_function function, void *data,
                                                    size_t size, cl_uint memory_count, const cl_mem *memory,
                                                    const void **locations, cl_uint wait_count,
                                                    const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_NATIVE_KERNEL, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, function, CL_INVALID_VALUE, "the function is NULL");
    struct native_arguments arguments = {data, size, memory_count, memory, locations};
    TRY(check_arguments(&enqueue, &arguments));

    size_t tail = memory_count * sizeof(cl_mem) + ABI_ALIGNMENT + size;
    struct native_command *self = anycl__command_create(&enqueue, sizeof *self + tail);
    REQUIRE_MEMORY(queue->context, self);
    capture_arguments(self, &arguments);
    self->function = function;
    self->command.work = work;
    self->command.release = release;
    self->command.calls_application = true;
    return anycl__command_submit(&self->command, &enqueue);
}
