/* What this leaves of a text is part of stored keys, so it must never change. */
#include "bundle/source/parameters/parameters.h"

#include "bundle/source/parameters/literals.h"

#include <string.h>

/* Of one entry of the list. */
struct history {
    bool is_mentioned;
    uint32_t placed_count;
};

struct separation {
    struct parameter_list list;
    struct history *histories;
    bool has_included;
    struct buffer rest, definitions;
    struct pool *pool;
};

const struct bundle_parameter *anycl__find_parameter(struct parameter_list list, struct bytes name)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (strncmp(list.items[i].name, name.data, name.size) == 0 && !list.items[i].name[name.size])
            return &list.items[i];
    return NULL;
}

static void note_mentions(struct separation *separation, const char *code)
{
    for (uint32_t i = 0; i < separation->list.count; i++) {
        struct history *history = &separation->histories[i];
        history->is_mentioned = history->is_mentioned || anycl__has_word(code, separation->list.items[i].name);
    }
}

static void separate_line(struct separation *separation, const struct logical_line *line)
{
    struct bytes name;
    const char *value;
    const struct bundle_parameter *parameter =
        anycl__read_definition(line, &name, &value) ? anycl__find_parameter(separation->list, name) : NULL;
    if (!parameter) {
        separation->has_included |= anycl__starts_directive(line, "include");
        note_mentions(separation, anycl__buffer_text(&line->code));
        anycl__buffer_append(&separation->rest, line->text.data, line->text.size);
        return;
    }
    struct history *history = &separation->histories[parameter - separation->list.items];
    struct definition definition = {parameter, 0, anycl__pool_copy_text(separation->pool, value), line->text.data};
    if (line->depth > 0 || history->is_mentioned || separation->has_included) {
        history->is_mentioned = true;
        definition.place = ++history->placed_count;
        anycl__buffer_printf(&separation->rest, "#define %s\n", parameter->name);
    }
    anycl__buffer_append(&separation->definitions, &definition, sizeof definition);
}

bool anycl__separate_text(struct bytes text, struct parameter_list list, struct pool *pool,
                          struct separated_text *result)
{
    struct separation separation = {list, anycl__pool_allocate(pool, list.count + 1, sizeof(struct history)),
                                    .pool = pool};
    struct logical_line line = {.rest = text};
    while (separation.histories && anycl__read_logical_line(&line))
        separate_line(&separation, &line);
    struct buffer *definitions = &separation.definitions;
    *result = (struct separated_text){
        {anycl__pool_copy(pool, anycl__buffer_text(&separation.rest), separation.rest.size), separation.rest.size},
        (void *)anycl__pool_copy(pool, anycl__buffer_text(definitions), definitions->size),
        definitions->size / sizeof(struct definition),
    };
    bool has_memory = !pool->failed && !line.code.failed && !separation.rest.failed && !definitions->failed;
    anycl__buffer_free(&line.code);
    anycl__buffer_free(&separation.rest);
    anycl__buffer_free(definitions);
    return has_memory;
}

const char *anycl__defined_value(const struct separated_text *text, const char *name, uint32_t place)
{
    for (size_t i = text->definition_count; i-- > 0;)
        if (text->definitions[i].place == place && strcmp(text->definitions[i].parameter->name, name) == 0)
            return text->definitions[i].value;
    return NULL;
}

const struct macro_option *anycl__find_macro_option(const struct build_options *options, const char *name)
{
    for (size_t i = 0; i < options->macro_count; i++)
        if (strcmp(options->macros[i].name, name) == 0)
            return &options->macros[i];
    return NULL;
}

struct build_options anycl__separate_options(const struct build_options *options, struct parameter_list list,
                                             struct pool *pool)
{
    struct build_options rest = *options;
    struct macro_option *macros = list.count ? anycl__pool_allocate(pool, rest.macro_count + 1, sizeof *macros) : NULL;
    if (!macros)
        return rest;
    rest.macros = macros;
    rest.macro_count = 0;
    for (const struct macro_option *macro = options->macros; macro < options->macros + options->macro_count; macro++)
        if (*macro->parameters || !anycl__find_parameter(list, (struct bytes){macro->name, strlen(macro->name)}))
            macros[rest.macro_count++] = *macro;
    return anycl__options_in_language(&rest, rest.language, pool);
}

struct hash anycl__key_with_parameters(struct hash key, struct parameter_list list)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i].flags & PARAMETER_IS_OUTER)
            key = anycl__hash_extend_text(anycl__hash_extend_text(key, list.items[i].name),
                                          anycl__scalar_name(list.items[i].type));
    return key;
}
