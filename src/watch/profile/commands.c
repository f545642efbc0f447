/* Gives each kernel and each transfer an event. */
#include "os/clock.h"
#include "runtime/core/parameters.h"
#include "watch/profile/profiler.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local uint32_t latest_lane_count;

void note_lanes(uint32_t lane_count)
{
    latest_lane_count = lane_count;
}

struct call {
    cl_command_queue queue;
    cl_event *event; /* the program's, or else `own` */
    cl_event own;
    struct profile_record record;
};

static cl_event *begin_call(struct call *call, cl_command_queue queue, cl_event *wanted)
{
    *call = (struct call){queue, wanted ? wanted : &call->own, .record.called = anycl__clock_now()};
    return call->event;
}

/* For one that has succeeded. */
static void end_call(struct call *call, enum record_kind kind, const char *name, uint64_t amount)
{
    call->record.kind = kind;
    call->record.amount = amount;
    if (call->event != &call->own)
        next.clRetainEvent(*call->event);
    await_command(call->queue, *call->event, &call->record, name);
}

static void end_transfer(struct call *call, const char *name, uint64_t size, bool blocks)
{
    call->record.returned = anycl__clock_now();
    end_call(call, RECORD_TRANSFER, name, size);
    if (blocks)
        collect_ended_commands();
}

static void end_launch(struct call *call, cl_kernel kernel)
{
    call->record.returned = anycl__clock_now();
    char room[256] = "";
    size_t size = 0;
    cl_program program = NULL;
    next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = size < sizeof room ? room : calloc(size + 1, 1);
    if (name)
        next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    call->record.program = (uintptr_t)program;
    end_call(call, RECORD_KERNEL, name ? name : "", latest_lane_count);
    if (name != room)
        free(name);
}

static cl_int CL_API_CALL enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                                         const size_t *offset, const size_t *global, const size_t *local,
                                         cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    struct call call;
    latest_lane_count = 0;
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dimension_count, offset, global, local, wait_count,
                                                waits, begin_call(&call, queue, event));
    if (status != CL_SUCCESS)
        return status;
    for (cl_uint d = 0; d < dimension_count && d < 3; d++) {
        call.record.global[d] = global ? global[d] : 0;
        call.record.local[d] = local ? (uint32_t)local[d] : 0;
    }
    end_launch(&call, kernel);
    return status;
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                       const cl_event *waits, cl_event *event)
{
    struct call call;
    latest_lane_count = 0;
    cl_int status = next.clEnqueueTask(queue, kernel, wait_count, waits, begin_call(&call, queue, event));
    call.record.global[0] = call.record.local[0] = 1;
    if (status == CL_SUCCESS)
        end_launch(&call, kernel);
    return status;
}

static cl_int CL_API_CALL enqueue_native(cl_command_queue queue, native_function function, void *arguments, size_t size,
                                         cl_uint memory_count, const cl_mem *memory, const void **places,
                                         cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    struct call call;
    cl_int status = next.clEnqueueNativeKernel(queue, function, arguments, size, memory_count, memory, places,
                                               wait_count, waits, begin_call(&call, queue, event));
    call.record.returned = anycl__clock_now();
    if (status == CL_SUCCESS)
        end_call(&call, RECORD_KERNEL, "(native)", 0);
    return status;
}

static uint64_t volume(const size_t *region)
{
    return (uint64_t)region[0] * region[1] * region[2];
}

static uint64_t pixels(cl_mem image, const size_t *region)
{
    size_t size = 0;
    next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL);
    return size * volume(region);
}

static void *find_for_queue(cl_command_queue queue, const char *name)
{
    cl_device_id device = NULL;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return find_extension(device, name);
}

/* X(function, name, bytes, blocks, the types between the queue and the wait list). Parameters are named as in
 * parameters.h, so the last of those types is that of a1. */
/* clang-format off */
#define SIZES const size_t *
#define TRANSFERS(X) \
    X(clEnqueueReadBuffer, "read buffer", a2, a4, cl_mem, cl_bool, size_t, size_t, void *) \
    X(clEnqueueWriteBuffer, "write buffer", a2, a4, cl_mem, cl_bool, size_t, size_t, const void *) \
    X(clEnqueueCopyBuffer, "copy buffer", a1, false, cl_mem, cl_mem, size_t, size_t, size_t) \
    X(clEnqueueFillBuffer, "fill buffer", a1, false, cl_mem, const void *, size_t, size_t, size_t) \
    X(clEnqueueReadBufferRect, "read rectangle", volume(a6), a9, cl_mem, cl_bool, SIZES, SIZES, SIZES, size_t, size_t, \
      size_t, size_t, void *) \
    X(clEnqueueWriteBufferRect, "write rectangle", volume(a6), a9, cl_mem, cl_bool, SIZES, SIZES, SIZES, size_t, \
      size_t, size_t, size_t, const void *) \
    X(clEnqueueCopyBufferRect, "copy rectangle", volume(a5), false, cl_mem, cl_mem, SIZES, SIZES, SIZES, size_t, \
      size_t, size_t, size_t) \
    X(clEnqueueReadImage, "read image", pixels(a7, a4), a6, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, void *) \
    X(clEnqueueWriteImage, "write image", pixels(a7, a4), a6, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, \
      const void *) \
    X(clEnqueueCopyImage, "copy image", pixels(a5, a1), false, cl_mem, cl_mem, SIZES, SIZES, SIZES) \
    X(clEnqueueFillImage, "fill image", pixels(a4, a1), false, cl_mem, const void *, SIZES, SIZES) \
    X(clEnqueueCopyImageToBuffer, "copy image to buffer", pixels(a5, a2), false, cl_mem, cl_mem, SIZES, SIZES, size_t) \
    X(clEnqueueCopyBufferToImage, "copy buffer to image", pixels(a4, a1), false, cl_mem, cl_mem, size_t, SIZES, SIZES) \
    X(clEnqueueUnmapMemObject, "unmap", 0, false, cl_mem, void *) \
    X(clEnqueueMigrateMemObjects, "migrate", 0, false, cl_uint, const cl_mem *, cl_mem_migration_flags) \
    X(clEnqueueAcquireGLObjects, "acquire from OpenGL", 0, false, cl_uint, const cl_mem *) \
    X(clEnqueueReleaseGLObjects, "release to OpenGL", 0, false, cl_uint, const cl_mem *) \
    X(clEnqueueSVMMemcpy, "copy shared memory", a1, a4, cl_bool, void *, const void *, size_t) \
    X(clEnqueueSVMMemFill, "fill shared memory", a1, false, void *, const void *, size_t, size_t) \
    X(clEnqueueSVMMap, "map shared memory", a1, a4, cl_bool, cl_map_flags, void *, size_t) \
    X(clEnqueueSVMUnmap, "unmap shared memory", 0, false, void *) \
    X(clEnqueueSVMMigrateMem, "migrate shared memory", 0, false, cl_uint, const void **, SIZES, cl_mem_migration_flags)
#define EXTENSIONS(X) \
    X(clEnqueueMemcpyINTEL, "copy unified memory", a1, a4, cl_bool, void *, const void *, size_t) \
    X(clEnqueueMemFillINTEL, "fill unified memory", a1, false, void *, const void *, size_t, size_t) \
    X(clEnqueueMemsetINTEL, "fill unified memory", a1, false, void *, cl_int, size_t)
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define WRAPPER(wrapper, target, name, bytes, blocks, ...)                                                            \
    static cl_int CL_API_CALL wrapper(cl_command_queue queue, EACH(PARAMETER, __VA_ARGS__), cl_uint wait_count,       \
                                      const cl_event *waits, cl_event *event)                                         \
    {                                                                                                                 \
        cl_int(CL_API_CALL * enqueue)(cl_command_queue, __VA_ARGS__, cl_uint, const cl_event *, cl_event *) = target; \
        struct call call;                                                                                             \
        cl_int status =                                                                                               \
            enqueue ? enqueue(queue, EACH(ARGUMENT, __VA_ARGS__), wait_count, waits, begin_call(&call, queue, event)) \
                    : CL_INVALID_COMMAND_QUEUE;                                                                       \
        if (status == CL_SUCCESS)                                                                                     \
            end_transfer(&call, name, bytes, blocks);                                                                 \
        return status;                                                                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define WRAP_SLOT(function, ...) WRAPPER(timed_##function, next.function, __VA_ARGS__)
#define WRAP_EXTENSION(function, ...) WRAPPER(timed_##function, find_for_queue(queue, #function), __VA_ARGS__)
TRANSFERS(WRAP_SLOT)
EXTENSIONS(WRAP_EXTENSION)

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                    size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                                    cl_event *event, cl_int *error)
{
    struct call call;
    void *pointer = next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, wait_count, waits,
                                            begin_call(&call, queue, event), error);
    if (pointer)
        end_transfer(&call, "map buffer", size, blocks);
    return pointer;
}

static void *CL_API_CALL map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                                   const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                                   cl_uint wait_count, const cl_event *waits, cl_event *event, cl_int *error)
{
    struct call call;
    void *pointer = next.clEnqueueMapImage(queue, image, blocks, flags, origin, region, row_pitch, slice_pitch,
                                           wait_count, waits, begin_call(&call, queue, event), error);
    if (pointer)
        end_transfer(&call, "map image", pixels(image, region), blocks);
    return pointer;
}

void *command_extension(const char *name)
{
#define FIND(function, ...)           \
    if (strcmp(name, #function) == 0) \
        return (void *)timed_##function;
    EXTENSIONS(FIND)
    return NULL;
}

void watch_commands(struct dispatch *table)
{
#define REPLACE(function, ...) table->function = timed_##function;
    TRANSFERS(REPLACE)
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueNDRangeKernel = enqueue_kernel;
    table->clEnqueueTask = enqueue_task;
    table->clEnqueueNativeKernel = enqueue_native;
}
