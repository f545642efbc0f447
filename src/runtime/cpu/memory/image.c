/* Making and querying images. */
#include "runtime/cpu/memory/image.h"

#include "runtime/cpu/memory/image_format.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

static struct box whole_box(const struct abi_image *image)
{
    return (struct box){(size_t)image->width * image->element_size, image->height,
                        (size_t)image->depth * image->array_size};
}

static cl_int read_extents(cl_context context, const cl_image_desc *description, struct abi_image *image)
{
    cl_mem_object_type type = description->image_type;
    size_t width = description->image_width, height = has_rows(type) ? description->image_height : 1;
    size_t depth = type == CL_MEM_OBJECT_IMAGE3D ? description->image_depth : 1;
    size_t layers = has_layers(type) ? description->image_array_size : 1;
    size_t side = type == CL_MEM_OBJECT_IMAGE3D          ? DEVICE_MAX_IMAGE_3D_SIDE
                  : type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? DEVICE_MAX_IMAGE_BUFFER_PIXELS
                                                         : DEVICE_MAX_IMAGE_2D_SIDE;
    REQUIRE(context, width > 0 && height > 0 && depth > 0 && layers > 0, CL_INVALID_IMAGE_DESCRIPTOR,
            "the image has an extent of 0");
    REQUIRE(context, width <= side && height <= side && depth <= side && layers <= DEVICE_MAX_IMAGE_LAYERS,
            CL_INVALID_IMAGE_SIZE, "such an image has at most %zu pixels on a side, and an array at most %d layers",
            side, DEVICE_MAX_IMAGE_LAYERS);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    image->depth = (uint32_t)depth;
    image->array_size = (uint32_t)layers;
    return CL_SUCCESS;
}

/* Of the data that the application supplies, if it does. */
static cl_int read_pitches(const struct memory_request *request, const cl_image_desc *description,
                           struct abi_image *image)
{
    struct box box = whole_box(image);
    bool has_data = request->host_pointer || request->parent;
    REQUIRE(request->context, has_data || (!description->image_row_pitch && !description->image_slice_pitch),
            CL_INVALID_IMAGE_DESCRIPTOR, "the pitches must be 0 when there is no host pointer");
    image->row_pitch = description->image_row_pitch ? description->image_row_pitch : box.row_size;
    REQUIRE(request->context, image->row_pitch >= box.row_size && image->row_pitch % image->element_size == 0,
            CL_INVALID_IMAGE_DESCRIPTOR, "the row pitch is less than a row, or not a whole number of pixels");
    uint64_t slice_size = saturating_multiply(image->row_pitch, box.row_count);
    bool has_slice_pitch = has_slices(request->type) && description->image_slice_pitch;
    image->slice_pitch = has_slice_pitch ? description->image_slice_pitch : slice_size;
    REQUIRE(request->context, image->slice_pitch >= slice_size && image->slice_pitch % image->element_size == 0,
            CL_INVALID_IMAGE_DESCRIPTOR, "the slice pitch is less than a slice, or not a whole number of pixels");
    return CL_SUCCESS;
}

static cl_int check_description(cl_context context, const cl_image_desc *description)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE(context, description && is_image_type(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
            "the image's description is NULL, or its type is unknown");
    REQUIRE(context, description->num_mip_levels == 0 && description->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
            "the device has no mipmaps or multisampling");
    cl_mem parent = description->buffer;
    bool is_fit = !parent;
    if (description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        is_fit = is_buffer(parent);
    else if (description->image_type == CL_MEM_OBJECT_IMAGE2D && parent)
        is_fit = is_buffer(parent) || (is_image(parent) && parent->type == CL_MEM_OBJECT_IMAGE2D);
    REQUIRE(context, is_fit && (!parent || parent->context == context), CL_INVALID_IMAGE_DESCRIPTOR,
            "the description's memory object does not suit an image of this type and context");
    return CL_SUCCESS;
}

static cl_int check_parent(const struct memory_request *request, struct abi_image *image)
{
    cl_mem parent = request->parent;
    if (is_buffer(parent)) {
        REQUIRE(request->context, request->size <= parent->size, CL_INVALID_IMAGE_SIZE,
                "the image needs %zu bytes, and its buffer has %zu", request->size, parent->size);
        return CL_SUCCESS;
    }
    const struct abi_image *original = &parent->image;
    REQUIRE(request->context, image->width == original->width && image->height == original->height,
            CL_INVALID_IMAGE_DESCRIPTOR, "an image that shares another's data must have its size");
    REQUIRE(request->context,
            image->channel_type == original->channel_type &&
                anycl__channel_orders_are_compatible(image->channel_order, original->channel_order),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is not compatible with that of the other image");
    image->row_pitch = original->row_pitch;
    image->slice_pitch = original->slice_pitch;
    return CL_SUCCESS;
}

static cl_int allocate(struct memory_request *request, struct abi_image image, cl_mem *created)
{
    struct box box = whole_box(&image);
    struct place host = {request->host_pointer, image.row_pitch, image.slice_pitch, NULL};
    bool copies = request->host_pointer && (request->flags & CL_MEM_COPY_HOST_PTR);
    if (copies) {
        image.row_pitch = box.row_size;
        image.slice_pitch = box.row_size * box.row_count;
    }
    request->size = saturating_multiply(image.slice_pitch, box.slice_count);
    if (request->parent)
        TRY(check_parent(request, &image));
    REQUIRE(request->context, request->size <= anycl__device_max_allocation(), CL_INVALID_IMAGE_SIZE,
            "the image needs %zu bytes, which is over the device's limit for one object", request->size);
    TRY(anycl__memory_create(request, created));

    image.data = (*created)->data;
    (*created)->image = image;
    if (copies)
        anycl__copy_box(box, &(struct place){image.data, image.row_pitch, image.slice_pitch, NULL}, &host);
    return CL_SUCCESS;
}

static cl_int create_image(struct memory_request request, const cl_image_format *format,
                           const cl_image_desc *description, cl_mem *created)
{
    TRY(check_description(request.context, description));
    request.type = description->image_type;
    request.parent = description->buffer;
    /* This flag belongs to the query of formats, but programs pass the same flags to both calls. */
    request.flags &= ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE;
    TRY(anycl__memory_check_request(&request));

    struct abi_image image = {0};
    TRY(anycl__image_set_format(request.context, format, request.type, request.flags, &image));
    TRY(read_extents(request.context, description, &image));
    TRY(read_pitches(&request, description, &image));
    return allocate(&request, image, created);
}

cl_mem CL_API_CALL anycl__cpu_clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                                          cl_mem_flags flags, const cl_image_format *format,
                                                          const cl_image_desc *description, void *host_pointer,
                                                          cl_int *error)
{
    struct memory_request request = {context, properties, flags, .host_pointer = host_pointer};
    cl_mem image = NULL;
    cl_int status = create_image(request, format, description, &image);
    return reply_object(image, status, error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *description, void *host_pointer, cl_int *error)
{
    return anycl__cpu_clCreateImageWithProperties(context, NULL, flags, format, description, host_pointer, error);
}

/* The calls of OpenCL 1.1 have one code for all that can be wrong with a description. */
static cl_mem create_old_image(struct memory_request request, const cl_image_format *format,
                               const cl_image_desc *description, cl_int *error)
{
    cl_mem image = NULL;
    cl_int status = create_image(request, format, description, &image);
    return reply_object(image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status, error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                              size_t width, size_t height, size_t row_pitch, void *host_pointer,
                                              cl_int *error)
{
    struct memory_request request = {context, .flags = flags, .host_pointer = host_pointer};
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create_old_image(request, format, &description, error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                              size_t width, size_t height, size_t depth, size_t row_pitch,
                                              size_t slice_pitch, void *host_pointer, cl_int *error)
{
    struct memory_request request = {context, .flags = flags, .host_pointer = host_pointer};
    /* Here a 3D image needs two slices or more. */
    cl_image_desc description = {
        CL_MEM_OBJECT_IMAGE3D,           width, height, depth > 1 ? depth : 0, .image_row_pitch = row_pitch,
        .image_slice_pitch = slice_pitch};
    return create_old_image(request, format, &description, error);
}

cl_int CL_API_CALL anycl__cpu_clGetImageInfo(cl_mem memory, cl_image_info name, size_t capacity, void *value,
                                             size_t *size)
{
    REQUIRE(NULL, is_image(memory), CL_INVALID_MEM_OBJECT, "the handle is not an image");
    struct info_reply reply = {capacity, value, size};
    const struct abi_image *image = &memory->image;
    switch (name) {
    case CL_IMAGE_FORMAT:
        return reply_bytes(reply, &(cl_image_format){image->channel_order, image->channel_type},
                           sizeof(cl_image_format));
    case CL_IMAGE_ELEMENT_SIZE:
        return REPLY_VALUE(reply, size_t, image->element_size);
    case CL_IMAGE_ROW_PITCH:
        return REPLY_VALUE(reply, size_t, image->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return REPLY_VALUE(reply, size_t, has_slices(memory->type) ? image->slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return REPLY_VALUE(reply, size_t, image->width);
    case CL_IMAGE_HEIGHT:
        return REPLY_VALUE(reply, size_t, has_rows(memory->type) ? image->height : 0);
    case CL_IMAGE_DEPTH:
        return REPLY_VALUE(reply, size_t, memory->type == CL_MEM_OBJECT_IMAGE3D ? image->depth : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return REPLY_VALUE(reply, size_t, has_layers(memory->type) ? image->array_size : 0);
    case CL_IMAGE_BUFFER:
        return REPLY_VALUE(reply, cl_mem, is_buffer(memory->parent) ? memory->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return REPLY_VALUE(reply, cl_uint, 0);
    }
    return anycl__refuse_query(name);
}
