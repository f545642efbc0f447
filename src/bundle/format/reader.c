/* Reads a bundle's directory: its blobs, its lists of kernels, then the programs whose images refer to those. */
#include "bundle/format/encoding.h"

#include <string.h>

struct blob {
    struct bytes bytes;
    struct hash checksum;
};

struct kernel_list {
    uint32_t count;
    struct bundle_kernel *kernels;
};

struct tables {
    uint32_t blob_count, kernel_list_count;
    struct blob *blobs;
    struct kernel_list *kernel_lists;
};

/* The blobs must fill all that follows the directory, so that no byte is without a checksum. */
static void read_blobs(struct cursor *directory, const unsigned char *end, struct tables *tables)
{
    const unsigned char *next = directory->end;
    tables->blobs = anycl__take_list(directory, sizeof *tables->blobs, &tables->blob_count);
    for (uint32_t i = 0; i < tables->blob_count; i++) {
        struct cursor record = anycl__take_record(directory);
        size_t size = anycl__take_number(&record);
        tables->blobs[i] = (struct blob){{next, size}, anycl__take_hash(&record)};
        if (size > (size_t)(end - next))
            anycl__cursor_fail(directory, BUNDLE_DAMAGED);
        else
            next += size;
    }
    if (next != end)
        anycl__cursor_fail(directory, BUNDLE_DAMAGED);
}

static void read_argument(struct cursor record, struct bundle_argument *argument)
{
    argument->kind = anycl__take_number(&record);
    argument->size = anycl__take_number(&record);
    argument->image_type = anycl__take_number(&record);
    argument->access = anycl__take_number(&record);
    argument->type_qualifiers = anycl__take_number(&record);
    argument->name = anycl__take_text(&record);
    argument->type_name = anycl__take_text(&record);
}

static void read_kernel(struct cursor record, struct bundle_kernel *kernel)
{
    kernel->name = anycl__take_text(&record);
    kernel->attributes = anycl__take_text(&record);
    kernel->flags = anycl__take_number(&record);
    for (int d = 0; d < 3; d++)
        kernel->required_size[d] = anycl__take_number(&record);
    struct bundle_argument *arguments = anycl__take_list(&record, sizeof *arguments, &kernel->argument_count);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        read_argument(anycl__take_record(&record), &arguments[i]);
    kernel->arguments = arguments;
}

static void read_kernel_lists(struct cursor *directory, struct tables *tables)
{
    tables->kernel_lists = anycl__take_list(directory, sizeof *tables->kernel_lists, &tables->kernel_list_count);
    for (uint32_t i = 0; i < tables->kernel_list_count; i++) {
        struct kernel_list *list = &tables->kernel_lists[i];
        list->kernels = anycl__take_list(directory, sizeof *list->kernels, &list->count);
        for (uint32_t k = 0; k < list->count; k++)
            read_kernel(anycl__take_record(directory), &list->kernels[k]);
    }
}

static void read_assumptions(struct cursor *image_record, struct bundle_image *image)
{
    struct bundle_assumption *list = anycl__take_list(image_record, sizeof *list, &image->assumption_count);
    for (uint32_t i = 0; i < image->assumption_count; i++) {
        struct cursor record = anycl__take_record(image_record);
        list[i].macro = anycl__take_text(&record);
        list[i].least = anycl__take_number(&record);
        list[i].most = anycl__take_number(&record);
    }
    image->assumptions = list;
}

static void read_patches(struct cursor *image_record, struct bundle_image *image)
{
    struct bundle_patch *list = anycl__take_list(image_record, sizeof *list, &image->patch_count);
    for (uint32_t i = 0; i < image->patch_count; i++) {
        struct cursor record = anycl__take_record(image_record);
        list[i].parameter = anycl__take_number(&record);
        list[i].offset = anycl__take_number(&record);
        list[i].size = anycl__take_number(&record);
        list[i].is_text = anycl__take_number(&record);
    }
    image->patches = list;
}

static void read_parameters(struct cursor *program_record, struct bundle_program *program)
{
    struct bundle_parameter *list = anycl__take_list(program_record, sizeof *list, &program->parameter_count);
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        struct cursor record = anycl__take_record(program_record);
        list[i].name = anycl__take_text(&record);
        list[i].type = anycl__take_number(&record);
        list[i].flags = anycl__take_number(&record);
        list[i].place = anycl__take_number(&record);
        list[i].value = anycl__take_number(&record);
        list[i].value |= (uint64_t)anycl__take_number(&record) << 32;
    }
    program->parameters = list;
}

static void read_image(struct cursor record, const struct tables *tables, bool has_patches, struct bundle_image *image)
{
    image->kind = anycl__take_number(&record);
    image->target = anycl__take_text(&record);
    image->needs = anycl__take_number(&record);
    image->abi = anycl__take_number(&record);
    image->version = anycl__take_number(&record);
    uint32_t list = anycl__take_number(&record), blob = anycl__take_number(&record);
    if (list >= tables->kernel_list_count || blob >= tables->blob_count) {
        anycl__cursor_fail(&record, BUNDLE_DAMAGED);
        return;
    }
    image->kernel_count = tables->kernel_lists[list].count;
    image->kernels = tables->kernel_lists[list].kernels;
    image->data = tables->blobs[blob].bytes.data;
    image->size = tables->blobs[blob].bytes.size;
    image->checksum = tables->blobs[blob].checksum;
    image->lists_assumptions = record.at < record.end;
    if (image->lists_assumptions)
        read_assumptions(&record, image);
    if (has_patches)
        read_patches(&record, image);
}

static void read_program(struct cursor record, const struct tables *tables, struct bundle_program *program)
{
    program->name = anycl__take_text(&record);
    program->options = anycl__take_text(&record);
    program->key = anycl__take_hash(&record);
    program->flags = anycl__take_number(&record);
    struct bundle_include *includes = anycl__take_list(&record, sizeof *includes, &program->include_count);
    for (uint32_t i = 0; i < program->include_count; i++) {
        includes[i].name = anycl__take_hash(&record);
        includes[i].content = anycl__take_hash(&record);
    }
    struct bundle_image *images = anycl__take_list(&record, sizeof *images, &program->image_count);
    for (uint32_t i = 0; i < program->image_count; i++)
        read_image(anycl__take_record(&record), tables, program->flags & PROGRAM_HAS_PARAMETERS, &images[i]);
    if (program->flags & PROGRAM_HAS_PARAMETERS)
        read_parameters(&record, program);
    if (record.at < record.end)
        program->fingerprint = anycl__take_bytes(&record);
    program->includes = includes;
    program->images = images;
}

enum bundle_status anycl__bundle_read(const void *data, size_t size, struct pool *pool, struct bundle *bundle)
{
    enum bundle_status status = BUNDLE_OK;
    struct cursor directory = {.status = &status, .pool = pool};
    *bundle = (struct bundle){0};
    anycl__open_envelope((struct bytes){data, size}, BUNDLE_MAGIC, BUNDLE_FORMAT_VERSION, &directory);
    if (status != BUNDLE_OK)
        return status;
    struct tables tables;
    read_blobs(&directory, (const unsigned char *)data + size, &tables);
    read_kernel_lists(&directory, &tables);
    uint32_t count;
    struct bundle_program *programs = anycl__take_list(&directory, sizeof *programs, &count);
    for (uint32_t i = 0; i < count; i++)
        read_program(anycl__take_record(&directory), &tables, &programs[i]);
    if (status == BUNDLE_OK)
        *bundle = (struct bundle){count, programs};
    return status;
}

bool anycl__is_bundle(const void *data, size_t size)
{
    return data && size >= MAGIC_SIZE && memcmp(data, BUNDLE_MAGIC, MAGIC_SIZE) == 0;
}

bool anycl__image_is_intact(const struct bundle_image *image)
{
    return anycl__hash_equal(anycl__hash(image->data, image->size), image->checksum);
}

bool anycl__bundle_is_intact(const struct bundle *bundle)
{
    for (uint32_t p = 0; p < bundle->program_count; p++)
        for (uint32_t i = 0; i < bundle->programs[p].image_count; i++)
            if (!anycl__image_is_intact(&bundle->programs[p].images[i]))
                return false;
    return true;
}

const char *anycl__bundle_status_text(enum bundle_status status)
{
    static const char *const texts[] = {
        [BUNDLE_OK] = "is valid",
        [BUNDLE_NOT_A_BUNDLE] = "is not in AnyCL's format",
        [BUNDLE_TOO_NEW] = "needs a newer version of AnyCL",
        [BUNDLE_TRUNCATED] = "is truncated",
        [BUNDLE_DAMAGED] = "is damaged",
        [BUNDLE_TOO_LARGE] = "is larger than the limit of 2047 MiB",
        [BUNDLE_OUT_OF_MEMORY] = "does not fit in memory",
    };
    return texts[status];
}

const char *anycl__image_kind_name(uint32_t kind)
{
    static const char *const names[] = {
        [0] = "unknown",
        [IMAGE_CPU] = "cpu",
        [IMAGE_PTX] = "ptx",
        [IMAGE_CUBIN] = "cubin",
        [IMAGE_SPIRV] = "spirv",
        [IMAGE_AMDGPU] = "amdgpu",
        [IMAGE_SOURCE] = "source",
        [IMAGE_OBJECT] = "object",
        [IMAGE_LIBRARY] = "library",
        [IMAGE_OPENCL_C] = "opencl-c",
    };
    return names[kind < sizeof names / sizeof *names ? kind : 0];
}
