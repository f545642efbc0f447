/* Reading, writing, copying, filling and mapping images. */
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/commands/transfers/buffer_commands.h"
#include "runtime/cpu/commands/transfers/mapping.h"
#include "runtime/cpu/memory/image.h"
#include "runtime/cpu/memory/image_format.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/entry_points.h"

/* A part of an image, in the application's coordinates: there, the layers of a 1D array count as rows. */
struct image_part {
    struct box box;
    struct place place;
};

static cl_int locate(const struct enqueue *enqueue, cl_mem memory, const size_t *origin, const size_t *region,
                     struct image_part *part)
{
    TRY(anycl__enqueue_check(enqueue));
    TRY(anycl__enqueue_check_memory(enqueue, &memory, 1));
    cl_context context = memory->context;
    REQUIRE(context, is_image(memory), CL_INVALID_MEM_OBJECT, "a buffer was given where an image belongs");
    REQUIRE(context, origin && region, CL_INVALID_VALUE, "the origin or the region is NULL");

    const struct abi_image *image = &memory->image;
    bool layers_are_rows = memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t slice_count = (size_t)image->depth * image->array_size;
    size_t extents[3] = {image->width, layers_are_rows ? slice_count : image->height,
                         layers_are_rows ? 1 : slice_count};
    for (unsigned d = 0; d < 3; d++)
        REQUIRE(context, region[d] > 0 && fits_within(origin[d], region[d], extents[d]), CL_INVALID_VALUE,
                "in dimension %u, a region of %zu at %zu is empty or does not fit in an extent of %zu", d, region[d],
                origin[d], extents[d]);

    size_t row_pitch = layers_are_rows ? image->slice_pitch : image->row_pitch;
    size_t offset = origin[0] * image->element_size + origin[1] * row_pitch + origin[2] * image->slice_pitch;
    part->box = (struct box){region[0] * image->element_size, region[1], region[2]};
    part->place = (struct place){memory->data + offset, row_pitch, image->slice_pitch, memory};
    return CL_SUCCESS;
}

/* Fills in the pitches that were left at 0. */
static cl_int complete_host_place(cl_mem image, struct box box, struct place *host)
{
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && host->slice_pitch)
        *host = (struct place){.start = host->start, .row_pitch = host->slice_pitch};
    if (host->row_pitch == 0)
        host->row_pitch = box.row_size;
    uint64_t slice_size = saturating_multiply(host->row_pitch, box.row_count);
    if (host->slice_pitch == 0 || !has_slices(image->type))
        host->slice_pitch = slice_size;
    REQUIRE(image->context, host->row_pitch >= box.row_size && host->slice_pitch >= slice_size, CL_INVALID_VALUE,
            "a pitch is less than a row or a slice of the region");
    REQUIRE(image->context, saturating_multiply(host->slice_pitch, box.slice_count) <= PTRDIFF_MAX, CL_INVALID_VALUE,
            "the pitches make the region larger than any memory");
    return CL_SUCCESS;
}

static cl_int access_image(const struct enqueue *enqueue, cl_mem image, const size_t *origin, const size_t *region,
                           struct place host)
{
    struct image_part part;
    TRY(locate(enqueue, image, origin, region, &part));
    TRY(complete_host_place(image, part.box, &host));
    unsigned access = enqueue->type == CL_COMMAND_READ_IMAGE ? HOST_READS : HOST_WRITES;
    return anycl__enqueue_host_copy(enqueue, access, part.box, part.place, host);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                                 const size_t *origin, const size_t *region, size_t row_pitch,
                                                 size_t slice_pitch, void *pointer, cl_uint wait_count,
                                                 const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_READ_IMAGE, wait_count, wait_list, event, blocking};
    return access_image(&enqueue, image, origin, region, (struct place){pointer, row_pitch, slice_pitch, NULL});
}

cl_int CL_API_CALL anycl__cpu_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                                  const size_t *origin, const size_t *region, size_t row_pitch,
                                                  size_t slice_pitch, const void *pointer, cl_uint wait_count,
                                                  const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_WRITE_IMAGE, wait_count, wait_list, event, blocking};
    return access_image(&enqueue, image, origin, region, (struct place){(char *)pointer, row_pitch, slice_pitch, NULL});
}

cl_int CL_API_CALL anycl__cpu_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
                                                 const size_t *origin, const size_t *region, cl_uint wait_count,
                                                 const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_FILL_IMAGE, wait_count, wait_list, event, false};
    struct image_part part;
    TRY(locate(&enqueue, image, origin, region, &part));
    REQUIRE(queue->context, colour, CL_INVALID_VALUE, "the colour is NULL");
    char pixel[LARGEST_PIXEL];
    anycl__image_encode_colour(&image->image, colour, pixel);
    return anycl__enqueue_fill(&enqueue, part.box, part.place, pixel, image->image.element_size);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueCopyImage(cl_command_queue queue, cl_mem source, cl_mem target,
                                                 const size_t *source_origin, const size_t *target_origin,
                                                 const size_t *region, cl_uint wait_count, const cl_event *wait_list,
                                                 cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_COPY_IMAGE, wait_count, wait_list, event, false};
    struct image_part from, to;
    TRY(locate(&enqueue, source, source_origin, region, &from));
    TRY(locate(&enqueue, target, target_origin, region, &to));
    REQUIRE(queue->context,
            source->image.channel_order == target->image.channel_order &&
                source->image.channel_type == target->image.channel_type,
            CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats");
    return anycl__enqueue_object_copy(&enqueue, from.box, to.place, from.place);
}

static cl_int copy_with_buffer(const struct enqueue *enqueue, cl_mem image, const size_t *origin, const size_t *region,
                               cl_mem buffer, size_t offset)
{
    struct image_part part;
    TRY(locate(enqueue, image, origin, region, &part));
    REQUIRE(image->context, image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image->parent != buffer,
            CL_INVALID_MEM_OBJECT, "the image was made from this very buffer");
    struct place packed;
    size_t slice_size = part.box.row_size * part.box.row_count;
    TRY(anycl__buffer_locate(enqueue, buffer, offset, slice_size * part.box.slice_count, &packed));
    packed.row_pitch = part.box.row_size;
    packed.slice_pitch = slice_size;
    return enqueue->type == CL_COMMAND_COPY_IMAGE_TO_BUFFER
               ? anycl__enqueue_object_copy(enqueue, part.box, packed, part.place)
               : anycl__enqueue_object_copy(enqueue, part.box, part.place, packed);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                                         const size_t *origin, const size_t *region, size_t offset,
                                                         cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, wait_count, wait_list, event, false};
    return copy_with_buffer(&enqueue, image, origin, region, buffer, offset);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                                         size_t offset, const size_t *origin, const size_t *region,
                                                         cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, wait_count, wait_list, event, false};
    return copy_with_buffer(&enqueue, image, origin, region, buffer, offset);
}

static cl_int report_pitches(cl_mem image, size_t *row_pitch, size_t *slice_pitch)
{
    REQUIRE(image->context, row_pitch && (slice_pitch || !has_slices(image->type)), CL_INVALID_VALUE,
            "there is nowhere to put a pitch");
    *row_pitch = image->image.row_pitch;
    if (slice_pitch)
        *slice_pitch = has_slices(image->type) ? image->image.slice_pitch : 0;
    return CL_SUCCESS;
}

void *CL_API_CALL anycl__cpu_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                               cl_map_flags flags, const size_t *origin, const size_t *region,
                                               size_t *row_pitch, size_t *slice_pitch, cl_uint wait_count,
                                               const cl_event *wait_list, cl_event *event, cl_int *error)
{
    struct enqueue enqueue = {queue, CL_COMMAND_MAP_IMAGE, wait_count, wait_list, event, blocking};
    struct image_part part = {0};
    cl_int status = locate(&enqueue, image, origin, region, &part);
    if (status == CL_SUCCESS)
        status = report_pitches(image, row_pitch, slice_pitch);
    if (status == CL_SUCCESS)
        status = anycl__enqueue_map(&enqueue, flags, part.place);
    return reply_object(part.place.start, status, error);
}
