/* Reading, writing, copying and filling buffers, and rectangles in them. */
#include "runtime/cpu/commands/transfers/buffer_commands.h"

#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/entry_points.h"

/* One side of a rectangular command, as the application gives it. */
struct rectangle {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

cl_int anycl__buffer_locate(const struct enqueue *enqueue, cl_mem buffer, size_t offset, size_t size,
                            struct place *place)
{
    TRY(anycl__enqueue_check_memory(enqueue, &buffer, 1));
    REQUIRE(buffer->context, is_buffer(buffer), CL_INVALID_MEM_OBJECT, "an image was given where a buffer belongs");
    REQUIRE(buffer->context, fits_within(offset, size, buffer->size), CL_INVALID_VALUE,
            "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset, buffer->size);
    *place = (struct place){.start = buffer->data + offset, .owner = buffer};
    return CL_SUCCESS;
}

cl_int anycl__enqueue_host_copy(const struct enqueue *enqueue, unsigned access, struct box box, struct place object,
                                struct place host)
{
    REQUIRE(object.owner->context, host.start, CL_INVALID_VALUE, "the host pointer is NULL");
    TRY(anycl__memory_check_host_access(object.owner, access));
    return access == HOST_READS ? anycl__enqueue_copy(enqueue, box, host, object)
                                : anycl__enqueue_copy(enqueue, box, object, host);
}

cl_int anycl__enqueue_object_copy(const struct enqueue *enqueue, struct box box, struct place target,
                                  struct place source)
{
    REQUIRE(target.owner->context, !anycl__places_overlap(box, &target, &source), CL_MEM_COPY_OVERLAP,
            "the source and the target overlap");
    return anycl__enqueue_copy(enqueue, box, target, source);
}

static cl_int access_range(const struct enqueue *enqueue, unsigned access, cl_mem buffer, size_t offset, size_t size,
                           const void *pointer)
{
    TRY(anycl__enqueue_check(enqueue));
    struct place place;
    TRY(anycl__buffer_locate(enqueue, buffer, offset, size, &place));
    return anycl__enqueue_host_copy(enqueue, access, linear_box(size), place, host_place(pointer));
}

cl_int CL_API_CALL anycl__cpu_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                  size_t offset, size_t size, void *pointer, cl_uint wait_count,
                                                  const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_READ_BUFFER, wait_count, wait_list, event, blocking};
    return access_range(&enqueue, HOST_READS, buffer, offset, size, pointer);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                   size_t offset, size_t size, const void *pointer, cl_uint wait_count,
                                                   const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_WRITE_BUFFER, wait_count, wait_list, event, blocking};
    return access_range(&enqueue, HOST_WRITES, buffer, offset, size, pointer);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target,
                                                  size_t source_offset, size_t target_offset, size_t size,
                                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_COPY_BUFFER, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    struct place from, to;
    TRY(anycl__buffer_locate(&enqueue, source, source_offset, size, &from));
    TRY(anycl__buffer_locate(&enqueue, target, target_offset, size, &to));
    return anycl__enqueue_object_copy(&enqueue, linear_box(size), to, from);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                                  size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                                                  const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_FILL_BUFFER, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    struct place place;
    TRY(anycl__buffer_locate(&enqueue, buffer, offset, size, &place));
    REQUIRE(queue->context, pattern_size > 0 && offset % pattern_size == 0, CL_INVALID_VALUE,
            "the offset %zu is not a multiple of the pattern's size, %zu", offset, pattern_size);
    return anycl__enqueue_fill(&enqueue, linear_box(size), place, pattern, pattern_size);
}

/* Rectangles */

static cl_int check_rectangular(const struct enqueue *enqueue, const size_t *region, struct box *box)
{
    TRY(anycl__enqueue_check(enqueue));
    REQUIRE(enqueue->queue->context, region && region[0] > 0 && region[1] > 0 && region[2] > 0, CL_INVALID_VALUE,
            "the region is NULL or empty");
    *box = (struct box){region[0], region[1], region[2]};
    return CL_SUCCESS;
}

static uint64_t offset_at(const struct rectangle *rectangle, size_t x, size_t y, size_t z)
{
    return saturating_add(x, saturating_add(saturating_multiply(y, rectangle->row_pitch),
                                            saturating_multiply(z, rectangle->slice_pitch)));
}

/* Fills in the pitches that were left at 0, and finds the bytes from the box's first to its last. */
static cl_int measure(cl_context context, struct box box, struct rectangle *rectangle, cl_buffer_region *span)
{
    REQUIRE(context, rectangle->origin, CL_INVALID_VALUE, "an origin is NULL");
    if (rectangle->row_pitch == 0)
        rectangle->row_pitch = box.row_size;
    uint64_t slice_size = saturating_multiply(rectangle->row_pitch, box.row_count);
    if (rectangle->slice_pitch == 0)
        rectangle->slice_pitch = slice_size;
    REQUIRE(context, rectangle->row_pitch >= box.row_size, CL_INVALID_VALUE,
            "the row pitch %zu is less than the region's width, %zu", rectangle->row_pitch, box.row_size);
    REQUIRE(context, rectangle->slice_pitch >= slice_size, CL_INVALID_VALUE,
            "the slice pitch %zu is less than the region's height times the row pitch", rectangle->slice_pitch);

    span->origin = offset_at(rectangle, rectangle->origin[0], rectangle->origin[1], rectangle->origin[2]);
    span->size = offset_at(rectangle, box.row_size, box.row_count - 1, box.slice_count - 1);
    REQUIRE(context, fits_within(span->origin, span->size, PTRDIFF_MAX), CL_INVALID_VALUE,
            "the rectangle is larger than any memory");
    return CL_SUCCESS;
}

static cl_int locate_rectangle(const struct enqueue *enqueue, cl_mem buffer, struct box box, struct rectangle rectangle,
                               struct place *place)
{
    cl_buffer_region span;
    TRY(measure(enqueue->queue->context, box, &rectangle, &span));
    TRY(anycl__buffer_locate(enqueue, buffer, span.origin, span.size, place));
    place->row_pitch = rectangle.row_pitch;
    place->slice_pitch = rectangle.slice_pitch;
    return CL_SUCCESS;
}

static cl_int access_rectangle(const struct enqueue *enqueue, cl_mem buffer, const size_t *region,
                               struct rectangle in_buffer, struct rectangle in_host, const char *pointer)
{
    struct box box;
    TRY(check_rectangular(enqueue, region, &box));
    struct place object;
    TRY(locate_rectangle(enqueue, buffer, box, in_buffer, &object));
    cl_buffer_region span;
    TRY(measure(buffer->context, box, &in_host, &span));
    struct place host = {pointer ? (char *)pointer + span.origin : NULL, in_host.row_pitch, in_host.slice_pitch, NULL};
    unsigned access = enqueue->type == CL_COMMAND_READ_BUFFER_RECT ? HOST_READS : HOST_WRITES;
    return anycl__enqueue_host_copy(enqueue, access, box, object, host);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                      const size_t *origin, const size_t *host_origin,
                                                      const size_t *region, size_t row_pitch, size_t slice_pitch,
                                                      size_t host_row_pitch, size_t host_slice_pitch, void *pointer,
                                                      cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_READ_BUFFER_RECT, wait_count, wait_list, event, blocking};
    return access_rectangle(&enqueue, buffer, region, (struct rectangle){origin, row_pitch, slice_pitch},
                            (struct rectangle){host_origin, host_row_pitch, host_slice_pitch}, pointer);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                       const size_t *origin, const size_t *host_origin,
                                                       const size_t *region, size_t row_pitch, size_t slice_pitch,
                                                       size_t host_row_pitch, size_t host_slice_pitch,
                                                       const void *pointer, cl_uint wait_count,
                                                       const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_WRITE_BUFFER_RECT, wait_count, wait_list, event, blocking};
    return access_rectangle(&enqueue, buffer, region, (struct rectangle){origin, row_pitch, slice_pitch},
                            (struct rectangle){host_origin, host_row_pitch, host_slice_pitch}, pointer);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target,
                                                      const size_t *source_origin, const size_t *target_origin,
                                                      const size_t *region, size_t source_row_pitch,
                                                      size_t source_slice_pitch, size_t target_row_pitch,
                                                      size_t target_slice_pitch, cl_uint wait_count,
                                                      const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_COPY_BUFFER_RECT, wait_count, wait_list, event, false};
    struct box box;
    TRY(check_rectangular(&enqueue, region, &box));
    struct place from, to;
    TRY(locate_rectangle(&enqueue, source, box, (struct rectangle){source_origin, source_row_pitch, source_slice_pitch},
                         &from));
    TRY(locate_rectangle(&enqueue, target, box, (struct rectangle){target_origin, target_row_pitch, target_slice_pitch},
                         &to));
    REQUIRE(queue->context, source != target || from.row_pitch == to.row_pitch || from.slice_pitch == to.slice_pitch,
            CL_INVALID_VALUE, "a copy within one buffer cannot change both pitches");
    return anycl__enqueue_object_copy(&enqueue, box, to, from);
}
