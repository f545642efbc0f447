/* Opening and closing a context. */
#include "vec/program.h"

#include <stdlib.h>
#include <string.h>

/* Names can be longer than the room for them, and OpenCL then gives none of it. */
static cl_int read_name(anycl_ctx *ctx)
{
    size_t size = 0;
    cl_int status = clGetDeviceInfo(ctx->device, CL_DEVICE_NAME, 0, NULL, &size);
    if (status != CL_SUCCESS)
        return status;
    char *name = calloc(size + 1, 1);
    if (!name)
        return CL_OUT_OF_HOST_MEMORY;
    status = clGetDeviceInfo(ctx->device, CL_DEVICE_NAME, size, name, NULL);
    strncat(ctx->device_name, name, sizeof ctx->device_name - 1);
    free(name);
    return status;
}

static bool describe_device(const struct place *place)
{
    anycl_ctx *ctx = place->ctx;
    cl_device_id device = ctx->device;
    cl_device_type type = 0;
    cl_int status = read_name(ctx);
    if (status == CL_SUCCESS)
        status = clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (status == CL_SUCCESS)
        status = clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &ctx->compute_units, NULL);
    if (status == CL_SUCCESS)
        status = clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &ctx->largest_buffer, NULL);
    if (status == CL_SUCCESS)
        status = clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof(cl_ulong), &ctx->cache_size, NULL);
    ctx->compute_units += ctx->compute_units == 0;
    ctx->family = type & CL_DEVICE_TYPE_CPU ? FAMILY_CPU : FAMILY_GPU;

    cl_uint floats = 0;
    clGetDeviceInfo(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof floats, &floats, NULL);
    ctx->has_wide_vectors = floats >= 16;

    /* A device without doubles may refuse the question. */
    cl_device_fp_config doubles = 0;
    clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    ctx->has_doubles = doubles != 0;
    return anycl__vec_check(place, status, "query the device");
}

static void create_queue(const struct place *place, cl_platform_id platform)
{
    anycl_ctx *ctx = place->ctx;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int status;
    ctx->context = clCreateContext(properties, 1, &ctx->device, NULL, NULL, &status);
    if (ctx->context)
        ctx->queue = clCreateCommandQueue(ctx->context, ctx->device, 0, &status);
    anycl__vec_check(place, status, "open the device");
}

/* Leaves a context that failed to open with its error and nothing else. */
static anycl_ctx *finish_opening(anycl_ctx *ctx)
{
    if (ctx->queue)
        return ctx;
    if (ctx->context)
        clReleaseContext(ctx->context);
    ctx->context = NULL;
    ctx->device = NULL;
    ctx->device_name[0] = '\0';
    return ctx;
}

anycl_ctx *anycl__open(int argc, char *const *argv, const anycl_device_filter *filter, const char *file, int line)
{
    struct place place = {calloc(1, sizeof(anycl_ctx)), file, line};
    if (!place.ctx)
        return NULL;
    char message[MESSAGE_SIZE] = "";
    cl_platform_id platform;
    cl_int status = anycl_choose_device(argc, argv, filter, &platform, &place.ctx->device, message, sizeof message);
    if (status != CL_SUCCESS && message[0])
        anycl__vec_fail(&place, "%s", message);
    else if (anycl__vec_check(&place, status, "choose a device") && describe_device(&place))
        create_queue(&place, platform);
    return finish_opening(place.ctx);
}

static void adopt_queue(const struct place *place, cl_command_queue queue)
{
    anycl_ctx *ctx = place->ctx;
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (status == CL_SUCCESS)
        status = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (status == CL_SUCCESS)
        status = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof ctx->device, &ctx->device, NULL);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
        anycl__vec_fail(place, "the queue must run its commands in order");
    } else if (anycl__vec_check(place, status, "use the queue") && describe_device(place)) {
        clRetainContext(ctx->context = context);
        clRetainCommandQueue(ctx->queue = queue);
    }
}

anycl_ctx *anycl__open_queue(cl_command_queue queue, const char *file, int line)
{
    struct place place = {calloc(1, sizeof(anycl_ctx)), file, line};
    if (!place.ctx)
        return NULL;
    adopt_queue(&place, queue);
    return finish_opening(place.ctx);
}

static void release_device(anycl_ctx *ctx)
{
    while (ctx->handles)
        anycl__vec_release(ctx->handles);
    clFinish(ctx->queue);
    for (size_t slot = 0; slot < SCRATCH_COUNT; slot++) {
        if (ctx->scratch[slot].memory)
            clReleaseMemObject(ctx->scratch[slot].memory);
    }
    anycl__vec_release_programs(ctx);
    clReleaseCommandQueue(ctx->queue);
    clReleaseContext(ctx->context);
}

void anycl_close(anycl_ctx *ctx)
{
    if (ctx && ctx->queue)
        release_device(ctx);
    free(ctx);
}

cl_device_id anycl_device(const anycl_ctx *ctx)
{
    return ctx ? ctx->device : NULL;
}

cl_context anycl_context(const anycl_ctx *ctx)
{
    return ctx ? ctx->context : NULL;
}

cl_command_queue anycl_queue(const anycl_ctx *ctx)
{
    return ctx ? ctx->queue : NULL;
}

const char *anycl_device_name(const anycl_ctx *ctx)
{
    return ctx ? ctx->device_name : "";
}
