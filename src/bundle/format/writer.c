/* Writes a bundle. The directory's three tables are gathered in one pass over the programs, then put in order. */
#include "bundle/format/encoding.h"
#include "bundle/limits.h"

struct table {
    struct buffer entries;
    struct hash_index index;
};

struct writer {
    struct table blobs, kernel_lists;
    struct buffer programs;
    struct buffer blob_bytes; /* a struct bytes for each blob */
    uint64_t blob_size;
    const struct bundle_image *last_image; /* the next most often has the very same kernels */
    uint32_t last_kernel_list;
};

static void write_argument(struct buffer *output, const struct bundle_argument *argument)
{
    size_t record = anycl__begin_record(output);
    anycl__put_number(output, argument->kind);
    anycl__put_number(output, argument->size);
    anycl__put_number(output, argument->image_type);
    anycl__put_number(output, argument->access);
    anycl__put_number(output, argument->type_qualifiers);
    anycl__put_text(output, argument->name);
    anycl__put_text(output, argument->type_name);
    anycl__end_record(output, record);
}

static void write_kernel(struct buffer *output, const struct bundle_kernel *kernel)
{
    size_t record = anycl__begin_record(output);
    anycl__put_text(output, kernel->name);
    anycl__put_text(output, kernel->attributes);
    anycl__put_number(output, kernel->flags);
    for (int d = 0; d < 3; d++)
        anycl__put_number(output, kernel->required_size[d]);
    anycl__put_number(output, kernel->argument_count);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        write_argument(output, &kernel->arguments[i]);
    anycl__end_record(output, record);
}

static uint32_t add_kernel_list(struct table *lists, const struct bundle_image *image)
{
    struct buffer list = {0};
    anycl__put_number(&list, image->kernel_count);
    for (uint32_t i = 0; i < image->kernel_count; i++)
        write_kernel(&list, &image->kernels[i]);
    uint32_t number = 0;
    lists->entries.failed |= list.failed;
    if (!list.failed && anycl__hash_index_add(&lists->index, anycl__hash(list.data, list.size), &number))
        anycl__buffer_append(&lists->entries, list.data, list.size);
    anycl__buffer_free(&list);
    return number;
}

static uint32_t add_blob(struct writer *writer, const struct bundle_image *image)
{
    uint32_t number = 0;
    if (!anycl__hash_index_add(&writer->blobs.index, image->checksum, &number))
        return number;
    struct buffer *entries = &writer->blobs.entries;
    size_t record = anycl__begin_record(entries);
    anycl__put_number(entries, (uint32_t)image->size);
    anycl__put_hash(entries, image->checksum);
    anycl__end_record(entries, record);
    struct bytes bytes = {image->data, image->size};
    anycl__buffer_append(&writer->blob_bytes, &bytes, sizeof bytes);
    writer->blob_size += image->size;
    return number;
}

static void write_assumptions(struct buffer *output, const struct bundle_image *image)
{
    anycl__put_number(output, image->assumption_count);
    for (uint32_t i = 0; i < image->assumption_count; i++) {
        size_t record = anycl__begin_record(output);
        anycl__put_text(output, image->assumptions[i].macro);
        anycl__put_number(output, image->assumptions[i].least);
        anycl__put_number(output, image->assumptions[i].most);
        anycl__end_record(output, record);
    }
}

static void write_patches(struct buffer *output, const struct bundle_image *image)
{
    anycl__put_number(output, image->patch_count);
    for (uint32_t i = 0; i < image->patch_count; i++) {
        size_t record = anycl__begin_record(output);
        anycl__put_number(output, image->patches[i].parameter);
        anycl__put_number(output, image->patches[i].offset);
        anycl__put_number(output, image->patches[i].size);
        anycl__put_number(output, image->patches[i].is_text);
        anycl__end_record(output, record);
    }
}

static void write_parameters(struct buffer *output, const struct bundle_program *program)
{
    anycl__put_number(output, program->parameter_count);
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        const struct bundle_parameter *parameter = &program->parameters[i];
        size_t record = anycl__begin_record(output);
        anycl__put_text(output, parameter->name);
        anycl__put_number(output, parameter->type);
        anycl__put_number(output, parameter->flags);
        anycl__put_number(output, parameter->place);
        anycl__put_number(output, (uint32_t)parameter->value);
        anycl__put_number(output, (uint32_t)(parameter->value >> 32));
        anycl__end_record(output, record);
    }
}

static void write_image(struct writer *writer, const struct bundle_image *image, bool has_patches)
{
    const struct bundle_image *last = writer->last_image;
    if (!last || last->kernels != image->kernels || last->kernel_count != image->kernel_count)
        writer->last_kernel_list = add_kernel_list(&writer->kernel_lists, image);
    writer->last_image = image;
    struct buffer *output = &writer->programs;
    size_t record = anycl__begin_record(output);
    anycl__put_number(output, image->kind);
    anycl__put_text(output, image->target);
    anycl__put_number(output, image->needs);
    anycl__put_number(output, image->abi);
    anycl__put_number(output, image->version);
    anycl__put_number(output, writer->last_kernel_list);
    anycl__put_number(output, add_blob(writer, image));
    if (image->lists_assumptions || has_patches)
        write_assumptions(output, image);
    if (has_patches)
        write_patches(output, image);
    anycl__end_record(output, record);
}

static void write_program(struct writer *writer, const struct bundle_program *program)
{
    struct buffer *output = &writer->programs;
    size_t record = anycl__begin_record(output);
    anycl__put_text(output, program->name);
    anycl__put_text(output, program->options);
    anycl__put_hash(output, program->key);
    anycl__put_number(output, program->flags);
    anycl__put_number(output, program->include_count);
    for (uint32_t i = 0; i < program->include_count; i++) {
        anycl__put_hash(output, program->includes[i].name);
        anycl__put_hash(output, program->includes[i].content);
    }
    anycl__put_number(output, program->image_count);
    for (uint32_t i = 0; i < program->image_count; i++)
        write_image(writer, &program->images[i], program->flags & PROGRAM_HAS_PARAMETERS);
    if (program->flags & PROGRAM_HAS_PARAMETERS)
        write_parameters(output, program);
    if (program->fingerprint.size)
        anycl__put_bytes(output, program->fingerprint);
    anycl__end_record(output, record);
}

static void put_table(struct buffer *output, const struct table *table)
{
    output->failed |= table->entries.failed || table->index.failed;
    anycl__put_number(output, table->index.count);
    anycl__buffer_append(output, table->entries.data, table->entries.size);
}

uint32_t anycl__bundle_version(const struct bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->program_count; i++)
        if (bundle->programs[i].flags & (PROGRAM_IS_PRIVATE | PROGRAM_HAS_PARAMETERS))
            return 2;
    return OLDEST_BUNDLE_VERSION;
}

static enum bundle_status assemble(const struct writer *writer, uint32_t version, struct buffer *output)
{
    size_t start = anycl__begin_envelope(output, BUNDLE_MAGIC, version);
    put_table(output, &writer->blobs);
    put_table(output, &writer->kernel_lists);
    anycl__buffer_append(output, writer->programs.data, writer->programs.size);
    output->failed |= writer->programs.failed || writer->blob_bytes.failed;
    if (output->size - start + writer->blob_size > LIMIT_BUNDLE_SIZE)
        return BUNDLE_TOO_LARGE;
    anycl__end_envelope(output, start, (size_t)writer->blob_size);
    const struct bytes *blobs = (const void *)writer->blob_bytes.data;
    for (size_t i = 0; i < writer->blob_bytes.size / sizeof *blobs; i++)
        anycl__buffer_append(output, blobs[i].data, blobs[i].size);
    return output->failed ? BUNDLE_OUT_OF_MEMORY : BUNDLE_OK;
}

static void free_table(struct table *table)
{
    anycl__buffer_free(&table->entries);
    anycl__hash_index_free(&table->index);
}

enum bundle_status anycl__bundle_write(const struct bundle *bundle, struct buffer *output)
{
    struct writer writer = {0};
    anycl__put_number(&writer.programs, bundle->program_count);
    for (uint32_t i = 0; i < bundle->program_count; i++)
        write_program(&writer, &bundle->programs[i]);
    enum bundle_status status = assemble(&writer, anycl__bundle_version(bundle), output);
    free_table(&writer.blobs);
    free_table(&writer.kernel_lists);
    anycl__buffer_free(&writer.programs);
    anycl__buffer_free(&writer.blob_bytes);
    return status;
}
