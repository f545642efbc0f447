#include "sample.h"

#include <string.h>

/* Whether two lists of `count` items are equal, item for item. */
#define EQUAL_LISTS(a, b, items, count, equal) \
    ((a)->count == (b)->count && equal_items((a)->items, (b)->items, (a)->count, sizeof *(a)->items, equal))
#define SAME(field) (a->field == b->field)
#define SAME_TEXT(field) (strcmp(a->field, b->field) == 0)
#define SAME_BYTES(field) (memcmp(&a->field, &b->field, sizeof a->field) == 0)

static const struct bundle_argument arguments[] = {
    {ARGUMENT_GLOBAL, 0, 0, 0x11A3, 3, "values", "float*"},
    {ARGUMENT_VALUE, 12, 0, 0x11A3, 0, "", ""},
    {ARGUMENT_IMAGE, 0, 0x10F1, 0x11A0, 0, "picture", "image2d_t"},
};

static const struct bundle_kernel kernels[] = {
    {"blur", "reqd_work_group_size(8,4,2)", KERNEL_UNIFORM_GROUPS, {8, 4, 2}, 3, arguments},
    {"idle", "", 0, {0, 0, 0}, 0, NULL},
};

static const struct bundle_include includes[] = {{{{1}}, {{2}}}, {{{3}}, {{4}}}};

static struct bundle_image images[] = {
    {IMAGE_CPU, "x86-64-v1", 0, 1, 0, 2, kernels, "machine\0code", 12, {{0}}, .patches = NULL},
    {IMAGE_SPIRV,
     "spirv",
     FEATURE_DOUBLE | FEATURE_IMAGES,
     1,
     102,
     2,
     kernels,
     "with doubles",
     12,
     {{0}},
     .patches = NULL},
    {IMAGE_SPIRV, "spirv", 0, 1, 100, 1, kernels + 1, "without", 7, {{0}}, .patches = NULL},
    {99, "later", 1u << 31, 7, 0, 0, NULL, "", 0, {{0}}, .patches = NULL},
};

static const struct bundle_program programs[] = {
    {"filters", "-DN=1", {{5}}, PROGRAM_HAS_ARGUMENT_INFO, 2, 4, includes, .images = images},
    {"filters", "-DN=2", {{6}}, 0, 0, 2, NULL, .images = images + 1},
};

const struct bundle *sample_bundle(void)
{
    static const struct bundle bundle = {2, programs};
    for (size_t i = 0; i < sizeof images / sizeof *images; i++)
        images[i].checksum = anycl__hash(images[i].data, images[i].size);
    return &bundle;
}

static const struct request_header headers[] = {{"sizes.h", {"#define N 4", 11}}, {"empty.h", {"", 0}}};
static const struct bytes inputs[] = {{"one", 3}, {"t\0o", 3}};
static const struct reply_file files[] = {{"include/a.h", false, {{7}}}, {"b.h", true, {{0}}}};
static const struct reply_tool tool = {"bin/clang", {{9}}};

const struct compiler_request sample_request = {REQUEST_LINK,
                                                4,
                                                5,
                                                FEATURE_HALF | FEATURE_IMAGES,
                                                "ptx",
                                                "-DA",
                                                "scalar",
                                                {"source", 6},
                                                2,
                                                2,
                                                headers,
                                                inputs,
                                                REQUEST_DRAFT,
                                                "one_kernel",
                                                "/sources",
                                                .parameters = "N:int",
                                                .span_size = {4, 2, 1}};
const struct compiler_reply sample_reply = {
    REPLY_INVALID_OPTIONS, "a warning\n", {"bundle", 6}, true, 2, files, 1, &tool, true, {{5}}, {"module", 6}};

static bool equal_items(const void *a, const void *b, size_t count, size_t size,
                        bool (*equal)(const void *, const void *))
{
    for (size_t i = 0; i < count; i++)
        if (!equal((const char *)a + i * size, (const char *)b + i * size))
            return false;
    return true;
}

static bool equal_bytes(const void *first, const void *second)
{
    const struct bytes *a = first, *b = second;
    return SAME(size) && memcmp(a->data, b->data, a->size) == 0;
}

static bool equal_arguments(const void *first, const void *second)
{
    const struct bundle_argument *a = first, *b = second;
    return SAME(kind) && SAME(size) && SAME(image_type) && SAME(access) && SAME(type_qualifiers) && SAME_TEXT(name) &&
           SAME_TEXT(type_name);
}

static bool equal_kernels(const void *first, const void *second)
{
    const struct bundle_kernel *a = first, *b = second;
    return SAME_TEXT(name) && SAME_TEXT(attributes) && SAME(flags) && SAME_BYTES(required_size) &&
           EQUAL_LISTS(a, b, arguments, argument_count, equal_arguments);
}

static bool equal_images(const void *first, const void *second)
{
    const struct bundle_image *a = first, *b = second;
    return SAME(kind) && SAME_TEXT(target) && SAME(needs) && SAME(abi) && SAME(version) && SAME_BYTES(checksum) &&
           SAME(size) && memcmp(a->data, b->data, a->size) == 0 &&
           EQUAL_LISTS(a, b, kernels, kernel_count, equal_kernels);
}

static bool equal_includes(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(struct bundle_include)) == 0;
}

static bool equal_programs(const void *first, const void *second)
{
    const struct bundle_program *a = first, *b = second;
    return SAME_TEXT(name) && SAME_TEXT(options) && SAME_BYTES(key) && SAME(flags) &&
           EQUAL_LISTS(a, b, includes, include_count, equal_includes) &&
           EQUAL_LISTS(a, b, images, image_count, equal_images);
}

bool equal_bundles(const struct bundle *a, const struct bundle *b)
{
    return EQUAL_LISTS(a, b, programs, program_count, equal_programs);
}

static bool equal_headers(const void *first, const void *second)
{
    const struct request_header *a = first, *b = second;
    return SAME_TEXT(name) && equal_bytes(&a->text, &b->text);
}

bool equal_requests(const struct compiler_request *a, const struct compiler_request *b)
{
    return SAME(action) && SAME(runtime_abi) && SAME(bundle_version) && SAME(absent_features) && SAME_TEXT(targets) &&
           SAME_TEXT(options) && SAME_TEXT(plan) && equal_bytes(&a->source, &b->source) &&
           EQUAL_LISTS(a, b, headers, header_count, equal_headers) &&
           EQUAL_LISTS(a, b, inputs, input_count, equal_bytes) && SAME(flags) && SAME_TEXT(kernel) &&
           SAME_TEXT(parameters) && SAME(span_size[0]) && SAME(span_size[1]) && SAME(span_size[2]);
}

static bool equal_files(const void *first, const void *second)
{
    const struct reply_file *a = first, *b = second;
    return SAME_TEXT(path) && SAME(absent) && SAME_BYTES(content);
}

static bool equal_tools(const void *first, const void *second)
{
    const struct reply_tool *a = first, *b = second;
    return SAME_TEXT(path) && SAME_BYTES(stamp);
}

bool equal_replies(const struct compiler_reply *a, const struct compiler_reply *b)
{
    return SAME(status) && SAME_TEXT(log) && equal_bytes(&a->bundle, &b->bundle) && SAME(cacheable) &&
           SAME(is_outline) && SAME_BYTES(module_hash) && equal_bytes(&a->module, &b->module) &&
           EQUAL_LISTS(a, b, files, file_count, equal_files) && EQUAL_LISTS(a, b, tools, tool_count, equal_tools);
}
