/* Bundles for the mock driver, whose images hold a few words of text. */
#ifndef ANYCL_TESTS_RUNTIME_PROGRAMS_MOCK_BUNDLE_H
#define ANYCL_TESTS_RUNTIME_PROGRAMS_MOCK_BUNDLE_H

#include "bundle/format/bundle.h"
#include "bundle/source/key.h"
#include "programs.h"

#include <string.h>

#define MOCK_IMAGE(image_kind, image_target, text, ...) \
    {.kind = (image_kind), .target = (image_target), .data = (text), __VA_ARGS__}

enum { MOST_MOCK_IMAGES = 16 };

/* One program, with the kernel `first(global float *samples)` and the key of `source`. `images` ends with {0}. */
static inline struct buffer named_mock_bundle(const char *name, const char *source, const char *options,
                                              const struct bundle_image *images)
{
    static const struct bundle_argument argument = {.kind = ARGUMENT_GLOBAL, .name = "samples", .type_name = "float*"};
    static const struct bundle_kernel kernel = {
        .name = "first", .attributes = "vec_type_hint(int)", .argument_count = 1, .arguments = &argument};
    struct bundle_image whole[MOST_MOCK_IMAGES];
    struct bundle_program program = {
        .name = name, .options = options, .flags = PROGRAM_HAS_ARGUMENT_INFO, .images = whole};
    for (; images->target; images++) {
        struct bundle_image *image = &whole[program.image_count++];
        *image = *images;
        image->size = image->size ? image->size : strlen(image->data);
        image->checksum = anycl__hash(image->data, image->size);
        image->kernel_count = image->kind != IMAGE_SOURCE;
        image->kernels = &kernel;
    }
    program.key = anycl__program_key(source, strlen(source), &(struct build_options){.canonical = options});
    struct buffer bytes = {0};
    assert_int_equal(anycl__bundle_write(&(struct bundle){1, &program}, &bytes), BUNDLE_OK);
    return bytes;
}

static inline struct buffer mock_bundle(const char *source, const char *options, const struct bundle_image *images)
{
    return named_mock_bundle("mocked", source, options, images);
}

static inline cl_program program_from_images(cl_context context, const char *options, const struct bundle_image *images)
{
    struct buffer bytes = mock_bundle("", options, images);
    cl_program program = program_from_binary(context, (struct bytes){bytes.data, bytes.size}, NULL);
    anycl__buffer_free(&bytes);
    assert_non_null(program);
    return program;
}

#endif
