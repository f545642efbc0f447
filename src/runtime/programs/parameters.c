/* Finds each entry's literal, and writes its bits where the image's patches say. */
#include "runtime/programs/parameters.h"

#include "bundle/source/parameters/literals.h"
#include "bundle/source/parameters/parameters.h"

struct binding {
    struct translation *translation;
    const struct bundle_image *image;
    bool has_source;
    struct separated_text text;
    uint32_t option_flags; /* of the variant, by which its other literals were read */
    unsigned char *code;
};

/* Source decides as a preprocessor would. Without source, -D replaces the value wherever that came from. */
static const char *find_literal(const struct binding *binding, const struct bundle_parameter *entry,
                                const struct macro_option *option)
{
    const char *given = option ? option->value : NULL;
    if (!binding->has_source)
        return given;
    const char *placed = entry->place ? anycl__defined_value(&binding->text, entry->name, entry->place) : NULL;
    if (!(entry->flags & PARAMETER_IS_OUTER))
        return placed;
    const char *leading = anycl__defined_value(&binding->text, entry->name, 0);
    return leading ? leading : given ? given : entry->flags & PARAMETER_IS_TESTED ? NULL : placed;
}

static bool may_take_default(const struct binding *binding, const struct bundle_parameter *entry, bool is_undefined)
{
    bool needs_own = entry->flags & PARAMETER_IS_OUTER &&
                     (is_undefined || (binding->has_source && entry->flags & PARAMETER_IS_TESTED));
    return entry->flags & PARAMETER_HAS_DEFAULT && !needs_own;
}

static bool read_value(const struct binding *binding, const struct bundle_parameter *entry, const char *text,
                       uint64_t *value)
{
    struct buffer *log = &binding->translation->log;
    struct literal literal;
    enum literal_status status = anycl__read_literal(text, binding->option_flags, &literal);
    if (status == LITERAL_OK)
        status = anycl__convert_literal(literal, entry->type, value);
    if (status != LITERAL_OK) {
        anycl__buffer_append_text(log, "error: ");
        anycl__explain_literal(entry, text, status, log);
    } else if (binding->has_source && !literal_has_type(literal, entry->type) &&
               !(binding->translation->task->options->flags & OPTION_NO_WARNINGS)) {
        anycl__buffer_append_text(log, "warning: ");
        anycl__explain_conversion(entry, text, literal, log);
    }
    return status == LITERAL_OK;
}

static bool is_needed(const struct bundle_image *image, const struct bundle_parameter *entry, uint32_t index)
{
    bool is_patched = false;
    for (uint32_t i = 0; i < image->patch_count; i++)
        is_patched |= image->patches[i].parameter == index;
    return is_patched || entry->flags & PARAMETER_IS_REQUIRED;
}

static void write_value(const struct bundle_patch *patch, uint64_t value, unsigned char *code)
{
    for (uint32_t i = 0; i < patch->size; i++, value >>= patch->is_text ? 4 : 8)
        code[patch->offset + (patch->is_text ? patch->size - 1 - i : i)] =
            patch->is_text ? (unsigned char)"0123456789abcdef"[value % 16] : (unsigned char)value;
}

static bool bind_entry(const struct binding *binding, const struct bundle_parameter *entry, uint32_t index)
{
    const struct macro_option *option = anycl__find_macro_option(binding->translation->task->options, entry->name);
    const char *text = find_literal(binding, entry, option);
    uint64_t value = entry->value;
    if (text && !read_value(binding, entry, text, &value))
        return false;
    if (!text && !may_take_default(binding, entry, option != NULL) && is_needed(binding->image, entry, index)) {
        anycl__buffer_printf(&binding->translation->log,
                             "error: the parameter %s has no value; give it one of type %s with -D%s=VALUE\n",
                             entry->name, anycl__scalar_name(entry->type), entry->name);
        return false;
    }
    for (uint32_t i = 0; i < binding->image->patch_count; i++)
        if (binding->image->patches[i].parameter == index)
            write_value(&binding->image->patches[i], value, binding->code);
    return true;
}

static bool has_sound_patches(const struct bundle_program *variant, const struct bundle_image *image)
{
    for (uint32_t i = 0; i < image->patch_count; i++)
        if (image->patches[i].parameter >= variant->parameter_count ||
            (uint64_t)image->patches[i].offset + image->patches[i].size > image->size)
            return false;
    return true;
}

static cl_int bind_entries(struct binding *binding, const struct bundle_program *variant, struct pool *pool)
{
    struct build_options built;
    anycl__options_parse(variant->options, OPTIONS_FOR_COMPILING, pool, &built, NULL);
    binding->option_flags = built.flags;
    REQUIRE_MEMORY(NULL, !pool->failed);
    REQUIRE_MEMORY(NULL, !binding->has_source || anycl__separate_text(binding->translation->task->source,
                                                                      parameters_of(variant), pool, &binding->text));
    bool is_bound = true, has_failed = false; /* the latter for this name, which is blamed once */
    for (uint32_t i = 0; i < variant->parameter_count; i++) {
        const struct bundle_parameter *entry = &variant->parameters[i];
        has_failed = (has_failed && !(entry->flags & PARAMETER_IS_OUTER)) || !bind_entry(binding, entry, i);
        is_bound &= !has_failed;
    }
    return is_bound ? CL_SUCCESS : PARAMETER_FAILURE;
}

cl_int anycl__bind_parameters(struct translation *translation, const struct bundle_program *variant,
                              const struct bundle_image **image)
{
    if (!(variant->flags & PROGRAM_HAS_PARAMETERS))
        return CL_SUCCESS;
    if (!has_sound_patches(variant, *image)) {
        anycl__translation_note(translation, "The %s image has a damaged list of parameters.", (*image)->target);
        return CL_INVALID_BINARY;
    }
    struct pool *kept = &translation->product.pool, pool = {0};
    struct bundle_image *bound = (void *)anycl__pool_copy(kept, *image, sizeof *bound);
    struct binding binding = {translation, *image, translation->program->origin == ORIGIN_SOURCE,
                              .code = (void *)anycl__pool_copy(kept, (*image)->data, (*image)->size)};
    REQUIRE_MEMORY(NULL, bound && binding.code);
    cl_int status = bind_entries(&binding, variant, &pool);
    anycl__pool_free(&pool);
    bound->data = binding.code;
    bound->checksum = anycl__hash(bound->data, bound->size);
    bound->patch_count = 0;
    *image = bound;
    return status;
}
