/* clGetProgramInfo and clGetProgramBuildInfo. */
#include "runtime/programs/calls.h"
#include "runtime/programs/program.h"
#include "runtime/programs/recording.h"

cl_program_binary_type anycl__binary_type_of(const struct bundle_image *image)
{
    return image->kind == IMAGE_OBJECT    ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
           : image->kind == IMAGE_LIBRARY ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                          : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

static cl_program_binary_type binary_type(const struct program_device *device)
{
    if (device->product.type != CL_PROGRAM_BINARY_TYPE_NONE || device->given_binary.program_count == 0)
        return device->product.type;
    const struct bundle_program *given = &device->given_binary.programs[0];
    return given->image_count > 0 ? anycl__binary_type_of(&given->images[0]) : CL_PROGRAM_BINARY_TYPE_NONE;
}

/* A binary needs no name. That it has none tells a later build that it has no variants to choose from. */
cl_int anycl__write_one_image(const struct bundle_program *variant, const struct bundle_image *image,
                              struct buffer *binary)
{
    struct bundle_program single = *variant;
    single.name = "";
    single.flags &= ~(uint32_t)PROGRAM_HAS_PARAMETERS; /* the image has its values by now */
    single.fingerprint.size = 0;
    single.image_count = 1;
    single.images = image;
    return anycl__bundle_write(&(struct bundle){1, &single}, binary) == BUNDLE_OK ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

/* The size is set last, so that the child of a fork never takes half a binary for a whole one. */
static cl_int keep_binary(const struct program *program, struct program_device *device)
{
    struct buffer binary = {0};
    cl_int status = CL_SUCCESS;
    if (device->product.type != CL_PROGRAM_BINARY_TYPE_NONE)
        status = program->backend->write_binary(device, &binary);
    else if (device->given_binary.program_count > 0)
        status = anycl__bundle_write(&device->given_binary, &binary) == BUNDLE_OK ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (status != CL_SUCCESS || binary.size == 0)
        anycl__buffer_free(&binary);
    device->product.binary = (struct buffer){.data = binary.data, .capacity = binary.capacity};
    atomic_signal_fence(memory_order_release);
    device->product.binary.size = binary.size;
    return status;
}

/* The bytes are kept, because their size is asked for in another call and a driver's binary can grow meanwhile. */
cl_int anycl__program_binary(struct program *program, struct program_device *device, struct bytes *result)
{
    const struct buffer *binary = &device->product.binary;
    cl_int status = binary->size == 0 ? keep_binary(program, device) : CL_SUCCESS;
    *result = (struct bytes){binary->data, binary->size};
    if (binary->size > 0)
        anycl__record_binary(*result);
    return status;
}

/* Checks the room for an answer that has an item for each device, and reports its size. */
static cl_int reply_list_size(struct info_reply reply, size_t size)
{
    if (reply.value && reply.capacity < size)
        return CL_INVALID_VALUE;
    if (reply.size)
        *reply.size = size;
    return CL_SUCCESS;
}

static cl_int reply_devices(const struct program *program, struct info_reply reply)
{
    TRY(reply_list_size(reply, program->device_count * sizeof(cl_device_id)));
    cl_device_id *devices = reply.value;
    for (cl_uint i = 0; devices && i < program->device_count; i++)
        devices[i] = program->devices[i].id;
    return CL_SUCCESS;
}

static cl_int reply_binary_sizes(struct program *program, struct info_reply reply)
{
    TRY(reply_list_size(reply, program->device_count * sizeof(size_t)));
    size_t *sizes = reply.value;
    for (cl_uint i = 0; sizes && i < program->device_count; i++) {
        struct bytes binary;
        TRY(anycl__program_binary(program, &program->devices[i], &binary));
        sizes[i] = binary.size;
    }
    return CL_SUCCESS;
}

static cl_int reply_binaries(struct program *program, struct info_reply reply)
{
    TRY(reply_list_size(reply, program->device_count * sizeof(unsigned char *)));
    unsigned char **destinations = reply.value;
    for (cl_uint i = 0; destinations && i < program->device_count; i++) {
        struct bytes binary = {0};
        if (destinations[i])
            TRY(anycl__program_binary(program, &program->devices[i], &binary));
        if (binary.size > 0)
            memcpy(destinations[i], binary.data, binary.size);
    }
    return CL_SUCCESS;
}

static bool needs_executable(cl_program_info name)
{
    return name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES ||
           name == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT || name == CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT;
}

static cl_int get_info(struct program *program, cl_program_info name, struct info_reply reply)
{
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&program->object));
    case CL_PROGRAM_CONTEXT:
        return REPLY_VALUE(reply, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return REPLY_VALUE(reply, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return reply_devices(program, reply);
    case CL_PROGRAM_SOURCE:
        return reply_text(reply, anycl__buffer_text(&program->source));
    case CL_PROGRAM_IL:
        return program->il.size > 0 ? reply_bytes(reply, program->il.data, program->il.size)
                                    : reply_list_size(reply, 0);
    case CL_PROGRAM_BINARY_SIZES:
        return reply_binary_sizes(program, reply);
    case CL_PROGRAM_BINARIES:
        return reply_binaries(program, reply);
    }
    const struct program_device *built = anycl__program_executable(program);
    if (!built)
        return needs_executable(name) ? CL_INVALID_PROGRAM_EXECUTABLE : CL_INVALID_VALUE;
    return program->backend->get_info(built, name, reply);
}

cl_int CL_API_CALL anycl__program_get_info(cl_program handle, cl_program_info name, size_t capacity, void *value,
                                           size_t *size)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    anycl__mutex_lock(&program->lock);
    cl_int status = get_info(program, name, (struct info_reply){capacity, value, size});
    anycl__mutex_unlock(&program->lock);
    return status;
}

static cl_int get_build_info(const struct program *program, const struct program_device *device,
                             cl_program_build_info name, struct info_reply reply)
{
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return REPLY_VALUE(reply, cl_build_status, device->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return reply_text(reply, anycl__buffer_text(&device->options));
    case CL_PROGRAM_BUILD_LOG:
        return reply_text(reply, anycl__buffer_text(&device->log));
    case CL_PROGRAM_BINARY_TYPE:
        return REPLY_VALUE(reply, cl_program_binary_type, binary_type(device));
    }
    if (device->product.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return program->backend->get_build_info(device, name, reply);
    return name == CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE ? REPLY_VALUE(reply, size_t, 0) : CL_INVALID_VALUE;
}

cl_int CL_API_CALL anycl__program_get_build_info(cl_program handle, cl_device_id id, cl_program_build_info name,
                                                 size_t capacity, void *value, size_t *size)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    const struct program_device *device = anycl__program_find_device(program, id);
    REQUIRE(listening_context(program->context), device, CL_INVALID_DEVICE, "the program is not for that device");
    anycl__mutex_lock(&program->lock);
    cl_int status = get_build_info(program, device, name, (struct info_reply){capacity, value, size});
    anycl__mutex_unlock(&program->lock);
    return status;
}
