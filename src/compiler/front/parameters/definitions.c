/* Each name is defined from the start, as its outer entry. Each placed #define of it is rewritten to define an entry of
 * its own, so that clang decides which is in force where, and the runtime needs no preprocessor. */
#include "bundle/source/key.h"
#include "bundle/source/parameters/literals.h"
#include "compiler/analysis/parameters.h"
#include "compiler/front/parameters/parameters.h"
#include "os/ascii.h"

#include <stdio.h>

/* One #define of a parameter. */
struct site {
    const char *start; /* of its line */
    const char *where, *value;
    uint32_t place; /* as in struct definition, and 0 in a header too */
    bool is_leading;
    bool is_guarded; /* it stands alone between an #ifndef of its name and the #endif */
    uint32_t entry;
};

/* All that the text says of one name. */
struct survey {
    const struct bundle_parameter *declared;
    struct site *sites;
    unsigned site_count, placed_count, test_count;
    const char *first_test;
    bool is_mentioned;
    bool follows_guard;    /* the last line was its #ifndef */
    struct site *unclosed; /* the last line was this, after such a one */
};

struct taking {
    struct source *source;
    struct parameter_list declared;
    struct survey *surveys; /* one for each of those */
    struct separated_text separated;
    struct bundle_parameter *entries;
    uint32_t entry_count;
    struct pool *pool; /* the result's */
    struct buffer *log;
    bool failed;
};

/* Whether the directive is `#ifndef NAME` or `#if !defined(NAME)`. */
static bool is_guard(const char *directive, const char *name)
{
    struct buffer squeezed = {0};
    for (const char *c = directive; *c; c++)
        if (!strchr(" \t()", *c))
            anycl__buffer_append(&squeezed, c, 1);
    const char *text = buffer_contents(&squeezed), *start = starts_with(text, "ifndef") ? "ifndef" : "if!defined";
    bool is_match = starts_with(text, start) && strcmp(text + strlen(start), name) == 0;
    anycl__buffer_free(&squeezed);
    return is_match;
}

static void add_site(struct taking *taking, struct survey *survey, struct site site)
{
    for (size_t i = 0; i < taking->separated.definition_count; i++) {
        if (taking->separated.definitions[i].start == site.start) {
            site.place = taking->separated.definitions[i].place;
            site.is_leading = !site.place;
        }
    }
    survey->placed_count += !site.is_leading;
    POOL_APPEND(&taking->source->pool, survey->sites, survey->site_count, site);
    survey->unclosed = survey->follows_guard ? &survey->sites[survey->site_count - 1] : NULL;
}

static void survey_directive(struct taking *taking, struct survey *survey, const struct logical_line *line,
                             const char *path)
{
    struct pool *pool = &taking->source->pool;
    const char *name = survey->declared->name, *where = pool_format(pool, "%s:%u", path, line->number), *value;
    struct bytes defined = {0};
    bool is_plain = anycl__read_definition(line, &defined, &value);
    if (defined.size && anycl__find_parameter(taking->declared, defined) == survey->declared) {
        add_site(taking, survey, (struct site){line->text.data, where, .value = pool_format(pool, "%s", value)});
        if (!is_plain)
            anycl__buffer_printf(taking->log, "%s: error: the parameter %s cannot take arguments\n", where, name);
        taking->failed |= !is_plain;
    } else if (anycl__starts_directive(line, "if") || anycl__starts_directive(line, "elif")) {
        survey->first_test = survey->test_count++ ? survey->first_test : where;
    }
}

static void survey_line(struct taking *taking, struct survey *survey, const struct logical_line *line, const char *path)
{
    if (survey->unclosed)
        survey->unclosed->is_guarded = anycl__starts_directive(line, "endif");
    survey->unclosed = NULL;
    bool is_mentioned = anycl__has_word(line->code.data, survey->declared->name);
    survey->is_mentioned |= is_mentioned;
    if (is_mentioned && line->directive)
        survey_directive(taking, survey, line, path);
    survey->follows_guard = is_mentioned && line->directive && is_guard(line->directive, survey->declared->name);
}

static void survey_text(struct taking *taking, struct bytes text, const char *path)
{
    struct logical_line line = {.rest = text};
    while (anycl__read_logical_line(&line))
        for (uint32_t i = 0; i < taking->declared.count && line.code.size; i++)
            survey_line(taking, &taking->surveys[i], &line, path);
    buffer_contents(&line.code);
    anycl__buffer_free(&line.code);
}

/* The list has a header once for each time that it was found. */
static const struct found_header *first_find(const struct source *source, const struct found_header *header)
{
    const struct found_header *first = source->headers;
    while (!anycl__hash_equal(first->place, header->place))
        first++;
    return first;
}

static void survey_source(struct taking *taking)
{
    struct source *source = taking->source;
    struct bytes text = {buffer_contents(&source->text), source->text.size};
    if (!anycl__separate_text(text, taking->declared, &source->pool, &taking->separated))
        out_of_memory();
    taking->surveys = pool_allocate(&source->pool, taking->declared.count, sizeof *taking->surveys);
    for (uint32_t i = 0; i < taking->declared.count; i++) {
        taking->surveys[i].declared = &taking->declared.items[i];
        for (size_t m = 0; m < source->options.macro_count; m++)
            taking->surveys[i].is_mentioned |=
                source->options.macros[m].value &&
                anycl__has_word(source->options.macros[m].value, taking->declared.items[i].name);
    }
    survey_text(taking, text, source->path ? source->path : "<source>");
    for (const struct found_header *header = source->headers; header < source->headers + source->header_count; header++)
        if (first_find(source, header) == header)
            survey_text(taking, header->text, header->path);
}

static const char *option_value(const struct taking *taking, const struct survey *survey)
{
    const struct macro_option *option = anycl__find_macro_option(&taking->source->options, survey->declared->name);
    return option ? option->value : NULL;
}

/* In a recorded program that uses a name without defining it, that may well be a variable's. One that it does not use
 * at all stays a parameter, so that a later run may define it. */
static void keep_defined_names(struct taking *taking)
{
    struct bundle_parameter *kept = pool_allocate(taking->pool, taking->declared.count, sizeof *kept);
    uint32_t count = 0;
    for (const struct survey *survey = taking->surveys; survey < taking->surveys + taking->declared.count; survey++)
        if (survey->site_count || option_value(taking, survey) ||
            (!survey->is_mentioned && !taking->source->uncertain_files))
            kept[count++] = *survey->declared;
    taking->declared = (struct parameter_list){kept, count};
    survey_source(taking);
}

static void set_default(struct taking *taking, struct bundle_parameter *entry, const char *text, const char *where)
{
    uint32_t flags = taking->source->options.flags;
    struct literal literal;
    enum literal_status status = anycl__read_literal(text, flags, &literal);
    if (status == LITERAL_OK)
        status = anycl__convert_literal(literal, entry->type, &entry->value);
    entry->flags |= PARAMETER_HAS_DEFAULT;
    taking->failed |= status != LITERAL_OK;
    if (status == LITERAL_OK && (flags & OPTION_NO_WARNINGS || literal_has_type(literal, entry->type)))
        return;
    anycl__buffer_printf(taking->log, "%s%s%s: ", where, *where ? ": " : "",
                         status == LITERAL_OK ? "warning" : "error");
    if (status == LITERAL_OK)
        anycl__explain_conversion(entry, text, literal, taking->log);
    else
        anycl__explain_literal(entry, text, status, taking->log);
}

static struct site *find_fallback(const struct survey *survey)
{
    for (struct site *site = survey->sites; site < survey->sites + survey->site_count; site++)
        if (site->is_guarded && survey->placed_count == 1)
            return site;
    return NULL;
}

/* Whether a name is defined would otherwise depend on the order and the conditions of its directives. */
static void refuse_test(struct taking *taking, const struct survey *survey)
{
    anycl__buffer_printf(taking->log,
                         "%s: error: this tests the parameter %s, which %s may or may not have defined by then; "
                         "give it a value with -D, or use --variant in place of --param\n",
                         survey->first_test, survey->declared->name, survey->sites->where);
    taking->failed = true;
}

static void add_outer_entry(struct taking *taking, const struct survey *survey, const struct site *fallback)
{
    struct bundle_parameter entry = *survey->declared;
    const struct site *leading = NULL;
    for (const struct site *site = survey->sites; site < survey->sites + survey->site_count; site++)
        leading = site->is_leading ? site : leading;
    const char *option = option_value(taking, survey);
    if (leading || option)
        set_default(taking, &entry, leading ? leading->value : option, leading ? leading->where : "");
    else if (fallback)
        set_default(taking, &entry, fallback->value, fallback->where);
    bool is_tested = survey->test_count > (fallback != NULL);
    if (is_tested && survey->placed_count && !leading && !option)
        refuse_test(taking, survey);
    entry.place = fallback ? fallback->place : 0;
    entry.flags |= (is_tested ? PARAMETER_IS_TESTED : 0) |
                   (survey->is_mentioned && (is_tested || !survey->placed_count) ? PARAMETER_IS_REQUIRED : 0);
    /* The runtime does not read a header's fallback, which must not be taken for a default that hides it. */
    if (fallback && !fallback->place && (leading || option))
        entry.flags |= PARAMETER_IS_TESTED;
    POOL_APPEND(taking->pool, taking->entries, taking->entry_count, entry);
}

static void add_entries(struct taking *taking, struct survey *survey)
{
    const struct site *fallback = find_fallback(survey);
    uint32_t outer = taking->entry_count;
    add_outer_entry(taking, survey, fallback);
    for (struct site *site = survey->sites; site < survey->sites + survey->site_count; site++) {
        site->entry = site->is_leading || site == fallback ? outer : taking->entry_count;
        if (site->entry == outer)
            continue;
        struct bundle_parameter entry = {survey->declared->name, survey->declared->type, .place = site->place};
        set_default(taking, &entry, site->value, site->where);
        POOL_APPEND(taking->pool, taking->entries, taking->entry_count, entry);
    }
}

static const struct site *find_site(const struct taking *taking, const char *start)
{
    for (const struct survey *survey = taking->surveys; survey < taking->surveys + taking->declared.count; survey++)
        for (const struct site *site = survey->sites; site < survey->sites + survey->site_count; site++)
            if (site->start == start)
                return site;
    return NULL;
}

/* Every line keeps its number. Returns whether any has changed. */
static bool rewrite_text(const struct taking *taking, struct bytes text, struct buffer *rewritten)
{
    bool has_changed = false;
    struct logical_line line = {.rest = text};
    while (anycl__read_logical_line(&line)) {
        const struct site *site = line.directive ? find_site(taking, line.text.data) : NULL;
        has_changed |= site != NULL;
        if (site)
            anycl__buffer_printf(rewritten, "#define %s " ENTRY_MACRO "%u", taking->entries[site->entry].name,
                                 site->entry);
        else
            anycl__buffer_append(rewritten, line.text.data, line.text.size);
        for (unsigned i = 0; site && i < line.height; i++)
            anycl__buffer_append_text(rewritten, "\n");
    }
    buffer_contents(&line.code);
    anycl__buffer_free(&line.code);
    return has_changed;
}

static void show_file(struct source *source, const char *path, struct bytes text)
{
    for (size_t i = 0; i < source->virtual_file_count; i++) {
        if (strcmp(source->virtual_files[i].path, path) == 0) {
            source->virtual_files[i].text = text;
            return;
        }
    }
    APPEND(source->virtual_files, source->virtual_file_count, (struct virtual_file){path, text});
}

/* From the last, so that the first find of a header still has the text that was surveyed. */
static void rewrite_source(const struct taking *taking)
{
    struct source *source = taking->source;
    struct buffer text = {0};
    for (size_t i = source->header_count; i-- > 0; anycl__buffer_free(&text)) {
        struct found_header *header = &source->headers[i];
        if (!rewrite_text(taking, first_find(source, header)->text, &text))
            continue;
        header->text = (struct bytes){pool_copy(&source->pool, buffer_contents(&text), text.size), text.size};
        show_file(source, header->path, header->text);
    }
    rewrite_text(taking, (struct bytes){source->text.data, source->text.size}, &text);
    anycl__buffer_free(&source->text);
    source->text = text;
    if (source->path)
        show_file(source, source->path, (struct bytes){buffer_contents(&text), text.size});
}

void write_typed_value(uint32_t type, const char *bits, struct buffer *text)
{
    static const char *const keywords[] = {[SCALAR_UCHAR] = "unsigned char",
                                           [SCALAR_USHORT] = "unsigned short",
                                           [SCALAR_UINT] = "unsigned",
                                           [SCALAR_ULONG] = "unsigned long",
                                           [SCALAR_DOUBLE] = NULL};
    const char *name = keywords[type] ? keywords[type] : anycl__scalar_name(type);
    if (type < SCALAR_HALF)
        anycl__buffer_printf(text, "((%s)%s)", name, bits);
    else
        anycl__buffer_printf(text, "(as_%s(%s%s))", name, type == SCALAR_HALF ? "(unsigned short)" : "", bits);
}

/* The entries' macros come last, in order. */
static void define_macros(const struct taking *taking)
{
    struct source *source = taking->source;
    struct pool *pool = &source->pool;
    struct build_options *options = &source->options;
    struct macro_option *macros = NULL;
    const char **warnings = NULL;
    size_t count = 0, warning_count = 0;
    for (size_t i = 0; i < options->macro_count; i++)
        POOL_APPEND(pool, macros, count, options->macros[i]);
    for (uint32_t i = 0; i < taking->entry_count; i++)
        if (taking->entries[i].flags & PARAMETER_IS_OUTER)
            POOL_APPEND(pool, macros, count,
                        (struct macro_option){taking->entries[i].name, "", pool_format(pool, ENTRY_MACRO "%u", i)});
    for (uint32_t i = 0; i < taking->entry_count; i++) {
        uint32_t type = taking->entries[i].type;
        struct buffer value = {0};
        write_typed_value(type,
                          pool_format(pool, "__builtin_annotation(%u%s, \"" PARAMETER_ANNOTATION "\")", i,
                                      scalar_is_wide(type) ? "ul" : "u"),
                          &value);
        POOL_APPEND(pool, macros, count,
                    (struct macro_option){pool_format(pool, ENTRY_MACRO "%u", i), "",
                                          pool_format(pool, "%s", buffer_contents(&value))});
        anycl__buffer_free(&value);
    }
    for (size_t i = 0; i <= options->warning_count; i++)
        POOL_APPEND(pool, warnings, warning_count,
                    i < options->warning_count ? options->warnings[i] : "-Wno-macro-redefined");
    options->macros = macros;
    options->macro_count = count;
    options->warnings = warnings;
    options->warning_count = warning_count;
}

void write_parameter_prelude(const struct source *source, struct buffer *text)
{
    for (uint32_t i = 0; i < source->parameters.count; i++) {
        const struct bundle_parameter *entry = &source->parameters.items[i];
        char token[sizeof PARAMETER_TOKEN "4294967295"];
        snprintf(token, sizeof token, PARAMETER_TOKEN "%u", i);
        anycl__buffer_printf(text, "#define " ENTRY_MACRO "%u ", i);
        write_typed_value(entry->type, token, text);
        anycl__buffer_append_text(text, "\n");
        if (entry->flags & PARAMETER_IS_OUTER)
            anycl__buffer_printf(text, "#define %s " ENTRY_MACRO "%u\n", entry->name, i);
    }
    if (source->parameters.count)
        anycl__buffer_append_text(text, "#line 1\n");
}

static void describe_program(const struct taking *taking, struct bundle_program *program)
{
    struct source *source = taking->source;
    source->parameters = (struct parameter_list){taking->entries, taking->entry_count};
    source->options = anycl__separate_options(&source->options, source->parameters, &source->pool);
    if (source->pool.failed)
        out_of_memory();
    program->options = pool_format(taking->pool, "%s", source->options.canonical);
    program->key = anycl__key_with_parameters(
        anycl__program_key(taking->separated.rest.data, taking->separated.rest.size, &source->options),
        source->parameters);
    program->flags |= PROGRAM_HAS_PARAMETERS;
    program->parameters = taking->entries;
    program->parameter_count = taking->entry_count;
}

bool source_take_parameters(struct source *source, const struct build_input *input, struct pool *pool,
                            struct bundle_program *program, struct buffer *log)
{
    struct taking taking = {source, .pool = pool, .log = log};
    if (!read_declarations(input->parameters, pool, &taking.declared, log))
        return false;
    if (!taking.declared.count || program->flags & PROGRAM_FROM_IL)
        return true;
    survey_source(&taking);
    if (input->is_recorded && !taking.failed)
        keep_defined_names(&taking);
    for (uint32_t i = 0; i < taking.declared.count && !taking.failed; i++)
        add_entries(&taking, &taking.surveys[i]);
    if (taking.failed || !taking.entry_count)
        return !taking.failed;
    describe_program(&taking, program);
    rewrite_source(&taking);
    define_macros(&taking);
    return true;
}
