/* A program's kernels are listed once, from the image that has most. Another image says what it lacks. */
#include "cli/bundles/listing.h"

#include "bundle/format/protocol.h"
#include "bundle/source/device_macros.h"
#include "bundle/source/parameters/literals.h"
#include "bundle/source/parameters/reals.h"
#include "bundle/source/unicode.h"
#include "compiler/support/memory.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By bit of enum device_feature. */
static const char *const feature_names[] = {
    "double",
    "half",
    "images",
    "int64-atomics",
    "generic-address-space",
    "program-scope-variables",
    "work-group-collectives",
    "sub-groups",
    "sub-group-types",
    "sub-group-votes",
    "sub-group-ballots",
    "sub-group-arithmetic",
    "sub-group-shuffles",
    "sub-group-relative-shuffles",
    "sub-group-clusters",
    "sub-group-rotation",
};

static const char *const argument_kind_names[] = {
    [ARGUMENT_VALUE] = "value", [ARGUMENT_GLOBAL] = "global", [ARGUMENT_CONSTANT] = "constant",
    [ARGUMENT_LOCAL] = "local", [ARGUMENT_IMAGE] = "image",   [ARGUMENT_SAMPLER] = "sampler",
};

static const char *argument_kind_name(uint32_t kind)
{
    return kind < COUNT_OF(argument_kind_names) ? argument_kind_names[kind] : "unknown";
}

static const char *feature_name(unsigned bit)
{
    return bit < COUNT_OF(feature_names) ? feature_names[bit] : "unknown";
}

static const struct bundle_image *fullest_image(const struct bundle_program *program)
{
    static const struct bundle_image none;
    const struct bundle_image *fullest = &none;
    for (uint32_t i = 0; i < program->image_count; i++)
        if (program->images[i].kernel_count > fullest->kernel_count)
            fullest = &program->images[i];
    return fullest;
}

static size_t written_size(const struct bundle *bundle)
{
    struct buffer bytes = {0};
    anycl__bundle_write(bundle, &bytes);
    size_t size = bytes.size;
    anycl__buffer_free(&bytes);
    return size;
}

static void print_argument(const struct bundle_argument *argument)
{
    bool is_pointer = argument->kind >= ARGUMENT_GLOBAL && argument->kind <= ARGUMENT_LOCAL;
    if (*argument->type_name)
        printf("%s%s%s %s", is_pointer ? argument_kind_name(argument->kind) : "", is_pointer ? " " : "",
               argument->type_name, argument->name);
    else if (argument->kind == ARGUMENT_VALUE)
        printf("%u-byte value", argument->size);
    else
        printf("%s%s", argument_kind_name(argument->kind), is_pointer ? " *" : "");
}

static void print_kernel(const struct bundle_kernel *kernel)
{
    printf("  kernel %s(", kernel->name);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        fputs(i ? ", " : "", stdout);
        print_argument(&kernel->arguments[i]);
    }
    printf(")%s%s\n", *kernel->attributes ? " " : "", kernel->attributes);
}

static void print_image(const struct bundle_image *image, uint32_t kernel_count)
{
    printf("  image  %-16s %-7s %9zu bytes", image->target, anycl__image_kind_name(image->kind), image->size);
    if (image->version)
        printf(", version %u.%u", image->version / 100, image->version % 100);
    for (unsigned bit = 0; bit < 32; bit++)
        if (image->needs >> bit & 1)
            printf("%s %s", image->needs & ((1u << bit) - 1) ? "" : ", needs", feature_name(bit));
    for (uint32_t i = 0; i < image->assumption_count; i++)
        printf("%s %s", i ? "" : ", depends on", image->assumptions[i].macro);
    if (image->kind != IMAGE_SOURCE && image->kernel_count != kernel_count)
        printf(", %u of the %u kernels", image->kernel_count, kernel_count);
    putchar('\n');
}

/* As a literal that -D would take. The caller frees it. */
static char *format_default(const struct bundle_parameter *parameter)
{
    uint32_t type = parameter->type;
    if (type == SCALAR_HALF || type == SCALAR_FLOAT || type == SCALAR_DOUBLE) {
        struct real real = anycl__real_of_bits(parameter->value, type);
        return format_text("%s%.*g", real.is_negative ? "-" : "", type == SCALAR_DOUBLE ? 17 : 9,
                           ldexp((double)real.significand, (int)real.exponent));
    }
    if (type == SCALAR_UINT || type == SCALAR_ULONG)
        return format_text("%" PRIu64, parameter->value);
    return format_text("%" PRId64, type == SCALAR_LONG ? (int64_t)parameter->value : (int32_t)parameter->value);
}

/* A name has further entries if it is defined in several places, and each of those has a default. */
static void print_parameters(const struct bundle_program *program)
{
    bool has_default = false;
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        const struct bundle_parameter *entry = &program->parameters[i];
        if (entry->flags & PARAMETER_IS_OUTER) {
            printf("  param  %s:%s", entry->name, anycl__scalar_name(entry->type));
            has_default = false;
        }
        if (entry->flags & PARAMETER_HAS_DEFAULT) {
            char *value = format_default(entry);
            printf("%s %s", has_default ? " or" : ", default", value);
            has_default = true;
            free(value);
        }
        if (i + 1 == program->parameter_count || entry[1].flags & PARAMETER_IS_OUTER)
            putchar('\n');
    }
}

static void print_program(const struct bundle_program *program)
{
    char key[HASH_TEXT_SIZE];
    anycl__hash_format(program->key, key);
    printf("\nprogram %s\n", program->name);
    if (*program->options)
        printf("  built with %s\n", program->options);
    if (program->flags & PROGRAM_IS_PRIVATE)
        puts("  private");
    if (program->flags & PROGRAM_HAS_DEBUG_INFO)
        puts("  with debug information");
    printf("  key    %s\n", key);
    print_parameters(program);
    const struct bundle_image *fullest = fullest_image(program);
    for (uint32_t i = 0; i < fullest->kernel_count; i++)
        print_kernel(&fullest->kernels[i]);
    for (uint32_t i = 0; i < program->image_count; i++)
        print_image(&program->images[i], fullest->kernel_count);
}

void warn_of_macros(const struct bundle_program *program, const char *label, bool is_private)
{
    struct hash_index named = {0};
    for (const struct bundle_image *image = program->images; image < program->images + program->image_count; image++) {
        for (uint32_t i = 0; i < image->assumption_count; i++) {
            const char *macro = image->assumptions[i].macro;
            if (anycl__macro_kind(macro, strlen(macro)) != MACRO_LANGUAGE_VERSION &&
                anycl__hash_index_add(&named, anycl__hash(macro, strlen(macro)), NULL))
                fprintf(
                    stderr, "anycl: warning: %s depends on the macro %s, which is %s here; %s\n", label, macro,
                    image->assumptions[i].least ? "defined" : "undefined",
                    is_private
                        ? "the image serves even where a driver differs"
                        : "a driver that differs is given the source instead, unless the program is reached by name");
        }
    }
    anycl__hash_index_free(&named);
}

void print_bundle_text(const struct bundle *bundle)
{
    printf("bundle of format %u, %zu bytes\n", anycl__bundle_version(bundle), written_size(bundle));
    for (uint32_t i = 0; i < bundle->program_count; i++)
        print_program(&bundle->programs[i]);
}

/* A file's name need not be UTF-8, but JSON must be. */
static cJSON *json_text(const char *bytes)
{
    struct buffer text = {0};
    anycl__text_repair(bytes, strlen(bytes), &text);
    cJSON *item = cJSON_CreateString(buffer_contents(&text));
    anycl__buffer_free(&text);
    return item;
}

static cJSON *json_argument(const struct bundle_argument *argument)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddStringToObject(item, "kind", argument_kind_name(argument->kind));
    if (argument->kind == ARGUMENT_VALUE)
        cJSON_AddNumberToObject(item, "size", argument->size);
    if (*argument->type_name) {
        cJSON_AddItemToObject(item, "name", json_text(argument->name));
        cJSON_AddItemToObject(item, "type", json_text(argument->type_name));
    }
    return item;
}

static cJSON *json_kernel(const struct bundle_kernel *kernel)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToObject(item, "name", json_text(kernel->name));
    cJSON_AddItemToObject(item, "attributes", json_text(kernel->attributes));
    cJSON *arguments = cJSON_AddArrayToObject(item, "arguments");
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        cJSON_AddItemToArray(arguments, json_argument(&kernel->arguments[i]));
    return item;
}

static cJSON *json_image(const struct bundle_image *image)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToObject(item, "target", json_text(image->target));
    cJSON_AddStringToObject(item, "kind", anycl__image_kind_name(image->kind));
    cJSON_AddNumberToObject(item, "size", (double)image->size);
    cJSON_AddNumberToObject(item, "abi", image->abi);
    cJSON_AddNumberToObject(item, "version", image->version);
    cJSON *needs = cJSON_AddArrayToObject(item, "needs"), *kernels = cJSON_AddArrayToObject(item, "kernels");
    for (unsigned bit = 0; bit < 32; bit++)
        if (image->needs >> bit & 1)
            cJSON_AddItemToArray(needs, json_text(feature_name(bit)));
    for (uint32_t i = 0; i < image->kernel_count; i++)
        cJSON_AddItemToArray(kernels, json_text(image->kernels[i].name));
    cJSON *macros = cJSON_AddObjectToObject(item, "macros");
    for (uint32_t i = 0; i < image->assumption_count; i++) {
        const double range[] = {image->assumptions[i].least, image->assumptions[i].most};
        cJSON_AddItemToObject(macros, image->assumptions[i].macro, cJSON_CreateDoubleArray(range, COUNT_OF(range)));
    }
    return item;
}

/* Defaults are text, since JSON's numbers cannot hold every long. */
static cJSON *json_parameters(const struct bundle_program *program)
{
    cJSON *list = cJSON_CreateArray(), *defaults = NULL;
    for (uint32_t i = 0; i < program->parameter_count; i++) {
        const struct bundle_parameter *entry = &program->parameters[i];
        if (entry->flags & PARAMETER_IS_OUTER || !defaults) {
            cJSON *item = cJSON_CreateObject();
            cJSON_AddItemToArray(list, item);
            cJSON_AddItemToObject(item, "name", json_text(entry->name));
            cJSON_AddStringToObject(item, "type", anycl__scalar_name(entry->type));
            defaults = cJSON_AddArrayToObject(item, "defaults");
        }
        if (entry->flags & PARAMETER_HAS_DEFAULT) {
            char *value = format_default(entry);
            cJSON_AddItemToArray(defaults, cJSON_CreateString(value));
            free(value);
        }
    }
    return list;
}

static cJSON *json_program(const struct bundle_program *program)
{
    char key[HASH_TEXT_SIZE];
    anycl__hash_format(program->key, key);
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToObject(item, "name", json_text(program->name));
    cJSON_AddItemToObject(item, "options", json_text(program->options));
    cJSON_AddStringToObject(item, "key", key);
    cJSON_AddBoolToObject(item, "private", (program->flags & PROGRAM_IS_PRIVATE) != 0);
    cJSON_AddBoolToObject(item, "debug", (program->flags & PROGRAM_HAS_DEBUG_INFO) != 0);
    cJSON_AddNumberToObject(item, "headers", program->include_count);
    cJSON_AddItemToObject(item, "parameters", json_parameters(program));
    cJSON *kernels = cJSON_AddArrayToObject(item, "kernels"), *images = cJSON_AddArrayToObject(item, "images");
    const struct bundle_image *fullest = fullest_image(program);
    for (uint32_t i = 0; i < fullest->kernel_count; i++)
        cJSON_AddItemToArray(kernels, json_kernel(&fullest->kernels[i]));
    for (uint32_t i = 0; i < program->image_count; i++)
        cJSON_AddItemToArray(images, json_image(&program->images[i]));
    return item;
}

static void *allocate_for_json(size_t size)
{
    return allocate(size, 1);
}

void print_bundle_json(const struct bundle *bundle)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", anycl__bundle_version(bundle));
    cJSON_AddNumberToObject(root, "size", (double)written_size(bundle));
    cJSON *programs = cJSON_AddArrayToObject(root, "programs");
    for (uint32_t i = 0; i < bundle->program_count; i++)
        cJSON_AddItemToArray(programs, json_program(&bundle->programs[i]));
    char *text = cJSON_Print(root);
    puts(text);
    free(text);
    cJSON_Delete(root);
}
