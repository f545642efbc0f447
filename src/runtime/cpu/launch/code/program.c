/* The built-in device's backend for programs: it loads CPU images, and has `anycl` make them from source. */
#include "runtime/cpu/launch/code/program.h"

#include "os/environment.h"
#include "runtime/core/observer.h"
#include "runtime/cpu/launch/code/checked_build.h"
#include "runtime/cpu/launch/code/deferred.h"
#include "runtime/cpu/launch/code/prefetch.h"
#include "runtime/cpu/launch/code/symbols.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/programs/debugging.h"
#include "runtime/programs/parts.h"

#include <stdio.h>
#include <stdlib.h>

static bool agrees_with_signatures(const struct module *module, const struct bundle_image *image)
{
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        const struct abi_kernel *code = anycl__module_find_kernel(module, image->kernels[i].name);
        if (!code || code->argument_count != image->kernels[i].argument_count)
            return false;
    }
    return true;
}

static void unload(struct product *product)
{
    if (product->module)
        anycl__module_unload(product->module);
    if (product->deferred)
        anycl__deferred_unload(product->deferred);
}

static cl_int load_module(struct translation *translation, const struct bundle_image *image)
{
    struct module *module = anycl__pool_allocate(&translation->product.pool, 1, sizeof *module);
    if (!module)
        return CL_OUT_OF_HOST_MEMORY;
    const char *reason = "does not have the kernels that the bundle lists";
    cl_int status = anycl__module_load(image->data, image->size, module, &reason);
    if (status == CL_SUCCESS && !agrees_with_signatures(module, image)) {
        anycl__module_unload(module);
        status = CL_INVALID_BINARY;
    }
    if (status == CL_SUCCESS)
        translation->product.module = module;
    else
        anycl__translation_note(translation, "The %s image %s.", image->target, reason);
    return status;
}

static cl_int adopt(struct translation *translation, const struct bundle_program *variant,
                    const struct bundle_image *image)
{
    if (image->kind == IMAGE_CPU && !translation->product.deferred)
        TRY(load_module(translation, image));
    translation->product.type = anycl__binary_type_of(image);
    translation->product.variant = variant;
    translation->product.image = image;
    return CL_SUCCESS;
}

static cl_int defer(struct translation *translation, struct compiler_request request, const struct bundle_image *image)
{
    struct pool *pool = &translation->product.pool;
    struct deferred_program *deferred = anycl__pool_allocate(pool, 1, sizeof *deferred);
    REQUIRE_MEMORY(NULL, deferred);
    TRY(anycl__outline_open(&deferred->outline, request, &translation->reply, pool));
    REQUIRE_MEMORY(NULL, anycl__deferred_start(deferred, image, pool));
    translation->product.deferred = deferred;
    return CL_SUCCESS;
}

static cl_int build(struct translation *translation, struct compiler_request request,
                    const struct bundle_program **variant)
{
    if (!anycl__means_none(anycl__variable("ANYCL_LAZY")))
        request.flags |= REQUEST_TAKES_OUTLINE;
    const struct observer *observer = anycl__observer;
    if (observer)
        observer->builds_source(request.source.data, request.source.size, request.targets);
    anycl__prefetch_begin();
    cl_int status = anycl__translation_compile(translation, request, variant);
    anycl__prefetch_end();
    if (status != CL_SUCCESS || !translation->reply.is_outline)
        return status;
    status = defer(translation, request, (*variant)->images);
    if (status != CL_BUILD_PROGRAM_FAILURE)
        return status;
    request.flags &= ~(uint32_t)REQUEST_TAKES_OUTLINE;
    return anycl__translation_compile(translation, request, variant);
}

static cl_int translate(struct translation *translation, struct compiler_request request)
{
    const struct bundle_program *variant = NULL;
    const struct bundle_image *image = NULL;
    request.targets = translation->profile.target;
    anycl__ask_for_debugging(translation->task->options, &translation->product.pool, &request);
    REQUIRE_MEMORY(NULL, !translation->product.pool.failed);
    TRY(anycl__ask_for_checks(&request, &translation->product));
    if (request.action == REQUEST_BUILD)
        TRY(build(translation, request, &variant));
    else
        TRY(anycl__translate_part(translation, request, &variant, &image));
    return adopt(translation, variant, image ? image : &variant->images[0]);
}

/* A binary is a bundle, and programs ship them, so -g puts nothing in it. */
static cl_int write_stripped(struct bundle_program variant, struct bundle_image image, struct buffer *binary)
{
    struct buffer stripped = {0};
    anycl__strip_image((struct bytes){image.data, image.size}, &stripped);
    variant.flags &= ~(uint32_t)PROGRAM_HAS_DEBUG_INFO;
    image.data = stripped.data;
    image.size = stripped.size;
    image.checksum = anycl__hash(stripped.data, stripped.size);
    cl_int status = stripped.failed ? CL_OUT_OF_HOST_MEMORY : anycl__write_one_image(&variant, &image, binary);
    anycl__buffer_free(&stripped);
    return status;
}

static cl_int write_binary(const struct program_device *device, struct buffer *binary)
{
    if (device->product.unchecked_request && device->product.image->kind == IMAGE_CPU)
        return anycl__write_unchecked_binary(&device->product, binary);
    struct bundle_image image = *device->product.image;
    if (device->product.deferred) {
        const struct bundle_image *whole;
        TRY(anycl__deferred_whole(device->product.deferred, NULL, &whole));
        image.abi = whole->abi;
        image.data = whole->data;
        image.size = whole->size;
        image.checksum = whole->checksum;
    }
    if (image.kind == IMAGE_CPU && device->product.variant->flags & PROGRAM_HAS_DEBUG_INFO)
        return write_stripped(*device->product.variant, image, binary);
    return anycl__write_one_image(device->product.variant, &image, binary);
}

/* Building an object or a library means linking it alone. */
static cl_int load_image(struct translation *translation, const struct bundle_program *variant,
                         const struct bundle_image *image)
{
    if (image->kind == IMAGE_CPU)
        return adopt(translation, variant, image);
    struct buffer object = {0};
    cl_int status = anycl__write_one_image(variant, image, &object);
    struct bytes input = {object.data, object.size};
    if (status == CL_SUCCESS)
        status = translate(
            translation,
            (struct compiler_request){.action = REQUEST_LINK, .source = {"", 0}, .input_count = 1, .inputs = &input});
    anycl__buffer_free(&object);
    return status;
}

static cl_int translate_task(struct translation *translation)
{
    TRY(anycl__translation_require_options(translation));
    struct pool pool = {0};
    struct compiler_request request;
    cl_int status = anycl__describe_task(translation, &pool, &request);
    if (status == CL_SUCCESS)
        status = translate(translation, request);
    anycl__pool_free(&pool);
    return status;
}

static cl_int reply_kernel_names(const struct bundle_image *image, struct info_reply reply)
{
    struct buffer names = {0};
    for (uint32_t i = 0; i < image->kernel_count; i++)
        anycl__buffer_printf(&names, "%s%s", i > 0 ? ";" : "", image->kernels[i].name);
    cl_int status = names.failed ? CL_OUT_OF_HOST_MEMORY : reply_text(reply, anycl__buffer_text(&names));
    anycl__buffer_free(&names);
    return status;
}

/* A program with variables or constructors is never deferred. */
static const struct abi_module *contents_of(const struct product *product)
{
    static const struct abi_module nothing;
    return product->module ? product->module->contents : &nothing;
}

static cl_int get_info(const struct program_device *device, cl_program_info name, struct info_reply reply)
{
    const struct abi_module *contents = contents_of(&device->product);
    switch (name) {
    case CL_PROGRAM_NUM_KERNELS:
        return REPLY_VALUE(reply, size_t, device->product.image->kernel_count);
    case CL_PROGRAM_KERNEL_NAMES:
        return reply_kernel_names(device->product.image, reply);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
        return REPLY_VALUE(reply, cl_bool,
                           contents->constructor && !(contents->constructor->flags & ABI_KERNEL_ONLY_DERIVES));
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return REPLY_VALUE(reply, cl_bool, contents->destructor != NULL);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_build_info(const struct program_device *device, cl_program_build_info name, struct info_reply reply)
{
    if (name != CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)
        return CL_INVALID_VALUE;
    return REPLY_VALUE(reply, size_t, contents_of(&device->product)->global_variable_size);
}

static void describe_device(struct device_profile *profile)
{
    *profile = (struct device_profile){.family = FAMILY_BUILT_IN,
                                       .name = "the built-in device",
                                       .features = FEATURE_ALL,
                                       .version = 301,
                                       .has_compiler = true,
                                       .knows_cpp = true};
    snprintf(profile->target, sizeof profile->target, "%s", anycl__cpu_level_name(anycl__device_level()));
}

const struct program_backend anycl__cpu_backend = {
    .dispatch = &anycl__cpu_dispatch,
    .profile = describe_device,
    .load_image = load_image,
    .translate = translate_task,
    .unload = unload,
    .write_binary = write_binary,
    .get_info = get_info,
    .get_build_info = get_build_info,
};
