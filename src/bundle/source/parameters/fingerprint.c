/* Separates the numbers in definitions from the rest of a program. */
#include "bundle/source/parameters/fingerprint.h"

#include "bundle/source/directives.h"
#include "bundle/source/parameters/literals.h"

#include <string.h>

struct sorting {
    uint32_t option_flags;
    struct buffer rest, numbers; /* the latter has the bits of each literal */
    struct buffer *names;
};

static bool take_number(struct sorting *sorting, struct bytes name, const char *value)
{
    struct literal literal;
    if (anycl__read_literal(value, sorting->option_flags, &literal) != LITERAL_OK)
        return false;
    anycl__buffer_printf(&sorting->rest, "#define %.*s\n", (int)name.size, (const char *)name.data);
    anycl__buffer_append(&sorting->numbers, &literal.bits, sizeof literal.bits);
    anycl__buffer_printf(sorting->names, "%.*s:%s\n", (int)name.size, (const char *)name.data,
                         anycl__scalar_name(literal.type));
    return true;
}

static void sort_options(struct sorting *sorting, const struct build_options *options)
{
    anycl__buffer_printf(&sorting->rest, "%s %u\n", anycl__language_name(options->language), options->flags);
    for (size_t i = 0; i < options->macro_count; i++) {
        const struct macro_option *macro = &options->macros[i];
        if (!macro->value || *macro->parameters ||
            !take_number(sorting, (struct bytes){macro->name, strlen(macro->name)}, macro->value))
            anycl__buffer_printf(&sorting->rest, "%s%s=%s\n", macro->name, macro->parameters,
                                 macro->value ? macro->value : "");
    }
}

static void sort_text(struct sorting *sorting, struct bytes text)
{
    struct logical_line line = {.rest = text};
    while (anycl__read_logical_line(&line)) {
        struct bytes name;
        const char *value;
        if (!anycl__read_definition(&line, &name, &value) || !take_number(sorting, name, value))
            anycl__buffer_append(&sorting->rest, line.text.data, line.text.size);
    }
    sorting->rest.failed |= line.code.failed;
    anycl__buffer_free(&line.code);
}

void anycl__take_fingerprint(struct bytes text, const struct build_options *options, struct buffer *fingerprint,
                             struct buffer *names)
{
    struct sorting sorting = {options->flags, .names = names};
    sort_options(&sorting, options);
    sort_text(&sorting, text);
    struct hash secret = anycl__hash(anycl__buffer_text(&sorting.rest), sorting.rest.size);
    if (sorting.numbers.size)
        anycl__buffer_append(fingerprint, anycl__hash_extend_text(secret, "").bytes, HASH_SIZE);
    for (size_t i = 0; i < sorting.numbers.size; i += sizeof(uint64_t)) {
        secret = anycl__hash_extend_text(secret, "next");
        anycl__buffer_append(fingerprint, anycl__hash_extend(secret, sorting.numbers.data + i, sizeof(uint64_t)).bytes,
                             DIGEST_SIZE);
    }
    fingerprint->failed |= sorting.rest.failed || sorting.numbers.failed;
    anycl__buffer_free(&sorting.rest);
    anycl__buffer_free(&sorting.numbers);
}
