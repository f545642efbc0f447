/* Keys the steps of a separate build, and finds them in bundles. */
#include "runtime/programs/parts.h"

#include "runtime/programs/bundles/lookup.h"
#include "runtime/programs/bundles/selection.h"
#include "runtime/programs/recording.h"
#include "runtime/programs/source/compiler.h"

/* Recorded bundles hold these keys, so how they are made may never change. */
#define KEY_VERSION "AnyCL part key 1"

/* Copies the object or library that a program holds, since another thread may rebuild that. */
static cl_int copy_link_input(cl_program handle, cl_device_id id, struct pool *pool, struct bytes *copy)
{
    struct program *input = anycl__program_from_handle(handle);
    struct program_device *device = input ? anycl__program_find_device(input, id) : NULL;
    if (!device)
        return CL_BUILD_PROGRAM_FAILURE;
    anycl__mutex_lock(&input->lock);
    cl_int status = anycl__program_binary(input, device, copy);
    if (status == CL_SUCCESS && copy->size > 0)
        copy->data = anycl__pool_copy(pool, copy->data, copy->size);
    anycl__mutex_unlock(&input->lock);
    return pool->failed ? CL_OUT_OF_HOST_MEMORY : status;
}

cl_int anycl__describe_task(const struct translation *translation, struct pool *pool, struct compiler_request *request)
{
    const struct task *task = translation->task;
    struct request_header *headers = anycl__pool_allocate(pool, task->header_count + 1, sizeof *headers);
    struct bytes *inputs = anycl__pool_allocate(pool, task->input_count + 1, sizeof *inputs);
    if (!headers || !inputs)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < task->header_count; i++) {
        const struct program *header = anycl__program_from_handle(task->headers[i]);
        if (!header)
            return CL_BUILD_PROGRAM_FAILURE;
        const struct buffer *text = &header->source;
        headers[i] = (struct request_header){task->header_names[i], {anycl__buffer_text(text), text->size}};
    }
    for (cl_uint i = 0; i < task->input_count; i++)
        TRY(copy_link_input(task->inputs[i], translation->device->id, pool, &inputs[i]));
    *request = (struct compiler_request){.action = task->action,
                                         .options = task->options_text,
                                         .source = task->source,
                                         .header_count = task->header_count,
                                         .headers = headers,
                                         .input_count = task->input_count,
                                         .inputs = inputs};
    return CL_SUCCESS;
}

static struct hash extend_with_input(struct hash key, struct bytes input, struct pool *pool)
{
    struct bundle bundle;
    if (anycl__bundle_read(input.data, input.size, pool, &bundle) != BUNDLE_OK || bundle.program_count == 0)
        return key;
    const struct bundle_program *part = &bundle.programs[0];
    key = anycl__hash_extend(key, &part->key, sizeof part->key);
    for (uint32_t i = 0; i < part->include_count; i++)
        key = anycl__hash_extend(key, &part->includes[i], sizeof *part->includes);
    return key;
}

static cl_int make_key(const struct compiler_request *request, const struct build_options *options, struct hash *result)
{
    struct hash key = anycl__hash_extend_text(anycl__hash(KEY_VERSION, strlen(KEY_VERSION)), options->canonical);
    key = anycl__hash_extend_text(key, options->flags & OPTION_CREATE_LIBRARY ? "library" : "");
    key = anycl__hash_extend_text(key, options->flags & OPTION_KERNEL_ARG_INFO ? "argument info" : "");
    key = anycl__hash_extend(key, request->source.data, request->source.size);
    for (uint32_t i = 0; i < request->header_count; i++) {
        const struct request_header *header = &request->headers[i];
        key = anycl__hash_extend(anycl__hash_extend_text(key, header->name), header->text.data, header->text.size);
    }

    struct pool pool = {0};
    for (uint32_t i = 0; i < request->input_count; i++)
        key = extend_with_input(key, request->inputs[i], &pool);
    cl_int status = pool.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    anycl__pool_free(&pool);
    *result = key;
    return status;
}

static cl_int find_variant(struct translation *translation, struct hash key, struct bytes source,
                           const struct bundle_program **variant)
{
    struct source_match match;
    struct source_search search = {key, source, translation->task->options, translation->task->header_count > 0};
    REQUIRE_MEMORY(NULL, anycl__find_by_key(&search, &translation->product.pool, &match));
    anycl__translation_explain_match(translation, &match);
    *variant = match.variant;
    return CL_SUCCESS;
}

/* Sets *image to NULL if no bundle serves. A token is taken only where there is no compiler, which would need the real
 * object for any other link. */
static cl_int find_part(struct translation *translation, struct hash key, struct bytes source,
                        const struct bundle_program **variant, const struct bundle_image **image)
{
    TRY(find_variant(translation, key, source, variant));
    *image = *variant ? anycl__next_image(&translation->profile, *variant, NULL) : NULL;
    REQUIRE_MEMORY(NULL, !*image || anycl__fetch_image(image, &translation->product.pool));
    bool is_last_resort = *image && ((*image)->kind != IMAGE_CPU || (*variant)->flags & PROGRAM_HAS_UNLISTED_FILES);
    if (*image && (!anycl__image_is_intact(*image) || (is_last_resort && anycl__compiler_is_present())))
        *image = NULL;
    return CL_SUCCESS;
}

cl_int anycl__translate_part(struct translation *translation, struct compiler_request request,
                             const struct bundle_program **variant, const struct bundle_image **image)
{
    struct hash key;
    TRY(make_key(&request, translation->task->options, &key));
    *image = NULL;
    if (!anycl__is_recording() && (!(request.flags & REQUEST_CHECKS) || translation->task->is_private))
        TRY(find_part(translation, key, request.source, variant, image));
    if (*image)
        return CL_SUCCESS;

    TRY(anycl__translation_compile(translation, request, variant));
    struct bundle_program *keyed = (void *)anycl__pool_copy(&translation->product.pool, *variant, sizeof *keyed);
    REQUIRE_MEMORY(NULL, keyed);
    keyed->key = key;
    *variant = keyed;
    *image = &keyed->images[0];
    anycl__record_part(request, keyed);
    return CL_SUCCESS;
}

cl_int anycl__serve_part(struct translation *translation)
{
    struct product *product = &translation->product;
    struct compiler_request request;
    struct hash key;
    const struct bundle_program *variant;
    TRY(anycl__describe_task(translation, &product->pool, &request));
    TRY(make_key(&request, translation->task->options, &key));
    TRY(find_variant(translation, key, request.source, &variant));
    if (!variant || variant->image_count == 0)
        return CL_BUILD_PROGRAM_FAILURE;
    if (anycl__binary_type_of(variant->images) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return anycl__translation_load_variant(translation, variant);
    product->type = anycl__binary_type_of(variant->images);
    product->variant = variant;
    product->image = variant->images;
    return CL_SUCCESS;
}
