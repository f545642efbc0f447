/* Finds which devices' macros a module depends on. A use counts only if the preprocessor reaches it, so a copy of the
 * source and its headers gets a marker before each, and clang shows which markers are left. Most sources use no such
 * macro, and cost no run of clang. */
#include "compiler/front/front.h"

#include "bundle/source/device_macros.h"
#include "compiler/front/guise.h"
#include "compiler/front/source.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <stdlib.h>

#define REACHED "__anycl_reached"
#define VALUE "__anycl_value"

struct marked_use {
    struct macro_use use;
    bool is_reached;
    uint32_t value;
};

struct marking {
    const struct source *source;
    struct marked_use *uses;
    size_t use_count;
    struct pool pool;
};

static void mark_uses(struct marking *marking, struct bytes code, struct buffer *markers)
{
    for (struct macro_use use = {0}; anycl__next_macro_use(code, &marking->source->options, &use);) {
        anycl__buffer_printf(markers, REACHED " %zu\n", marking->use_count);
        APPEND(marking->uses, marking->use_count, (struct marked_use){.use = use});
    }
}

/* Nothing can stand just before an #elif, so it becomes an #if within an #else. `closings` has the #endif lines that
 * are owed, with a NUL before those of each condition. */
static void mark_line(struct marking *marking, struct bytes line, struct buffer *closings, struct buffer *marked)
{
    const char *text = line.data, *rest = text;
    bool is_elif = anycl__is_directive(text, "elif");
    if (is_elif) {
        anycl__buffer_append_text(marked, "#else\n");
        anycl__buffer_append_text(closings, "#endif\n");
        rest = strstr(text, "if");
    } else if (anycl__is_directive(text, "if")) {
        anycl__buffer_append(closings, "", 1);
    } else if (anycl__is_directive(text, "endif") && closings->size) {
        char *mark = closings->data + closings->size - 1;
        while (mark > closings->data && *mark)
            mark--;
        anycl__buffer_append_text(marked, mark + 1);
        closings->size = (size_t)(mark - closings->data);
        *mark = '\0';
    }
    mark_uses(marking, line, marked);
    anycl__buffer_printf(marked, "%s%.*s", is_elif ? "#" : "", (int)(text + line.size - rest), rest);
}

static struct bytes mark_text(struct marking *marking, struct bytes text)
{
    struct buffer code = {0}, closings = {0}, marked = {0};
    anycl__text_code(text, &code);
    for (const char *line = pool_copy(&marking->pool, buffer_contents(&code), code.size); *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        mark_line(marking, (struct bytes){line, length}, &closings, &marked);
        line += length;
    }
    struct bytes result = {pool_copy(&marking->pool, buffer_contents(&marked), marked.size), marked.size};
    anycl__buffer_free(&code);
    anycl__buffer_free(&closings);
    anycl__buffer_free(&marked);
    return result;
}

static void read_markers(struct marking *marking, const char *output)
{
    for (const char *at = output; (at = strstr(at, "__anycl_")); at++) {
        char *rest;
        size_t index = strtoul(at + strcspn(at, " "), &rest, 10);
        if (index < marking->use_count && starts_with(at, REACHED)) {
            marking->uses[index].is_reached = true;
        } else if (index < marking->use_count && starts_with(at, VALUE)) {
            uint32_t value = (uint32_t)strtoul(rest, NULL, 0);
            marking->uses[index].value = value ? value : 1;
        }
    }
}

/* Before the source can change them. An operator such as __has_builtin cannot stand alone. */
static void ask_for_values(const struct marking *marking, struct buffer *text)
{
    for (size_t i = 0; i < marking->use_count; i++) {
        const struct macro_use *use = &marking->uses[i].use;
        anycl__buffer_printf(text, "#ifdef %.*s\n" VALUE " %zu %.*s;\n#endif\n", (int)use->length, use->name, i,
                             starts_with(use->name, "__has_") ? 0 : (int)use->length, use->name);
    }
}

static void preprocess(struct marking *marking, struct source *copy, const struct front_target *target)
{
    struct buffer output = {0}, log = {0};
    copy->preprocesses_only = copy->no_warnings = true;
    copy->opened = (struct buffer){0};
    struct front_target seen = guise_target(copy, target, &marking->pool);
    bool has_run = front_run_clang(copy, copy->guise ? &seen : target, &output, &log);
    read_markers(marking, buffer_contents(&output));
    for (size_t i = 0; i < marking->use_count; i++)
        marking->uses[i].is_reached |= !has_run;
    anycl__buffer_free(&copy->opened);
    anycl__buffer_free(&output);
    anycl__buffer_free(&log);
}

static void find_reached_uses(struct marking *marking, const struct front_target *target)
{
    const struct source *source = marking->source;
    struct source copy = *source;
    copy.text = (struct buffer){0};
    copy.virtual_files = pool_allocate(&marking->pool, source->header_count + 1, sizeof *copy.virtual_files);
    copy.virtual_file_count = 0;
    struct hash_index paths = {0};
    for (const struct found_header *header = source->headers; header < source->headers + source->header_count; header++)
        if (anycl__hash_index_add(&paths, header->place, NULL))
            copy.virtual_files[copy.virtual_file_count++] =
                (struct virtual_file){header->path, mark_text(marking, header->text)};
    for (size_t i = 0; i < source->options.macro_count; i++) {
        const char *value = source->options.macros[i].value;
        if (value)
            mark_uses(marking, (struct bytes){value, strlen(value)}, &copy.text);
    }
    struct bytes marked = mark_text(marking, (struct bytes){source->text.data, source->text.size});
    ask_for_values(marking, &copy.text);
    anycl__buffer_append(&copy.text, marked.data, marked.size);
    if (source->path)
        copy.virtual_files[copy.virtual_file_count++] =
            (struct virtual_file){source->path, {buffer_contents(&copy.text), copy.text.size}};
    if (marking->use_count)
        preprocess(marking, &copy, target);
    anycl__hash_index_free(&paths);
    anycl__buffer_free(&copy.text);
}

/* A program that waits for the CPU device is spared the run. No other compiler is compared with that device's. */
static void assume_every_use(const struct source *source, struct assumptions *assumptions)
{
    const struct build_options *options = &source->options;
    assumptions->device_version = NEWEST_LANGUAGE_VERSION;
    anycl__assume_own_values(assumptions, (struct bytes){source->text.data, source->text.size}, options);
    for (size_t i = 0; i < source->header_count; i++)
        anycl__assume_own_values(assumptions, source->headers[i].text, options);
    anycl__assume_own_values(assumptions, (struct bytes){options->canonical, strlen(options->canonical)}, options);
}

void find_assumptions(const struct source *source, const struct front_target *target, struct pool *pool,
                      struct bundle_image *image)
{
    struct assumptions assumptions = {.pool = pool};
    struct marking marking = {.source = source};
    if (target == &front_cpu_target && !source->path)
        assume_every_use(source, &assumptions);
    else
        find_reached_uses(&marking, target);
    for (size_t i = 0; i < marking.use_count; i++)
        if (marking.uses[i].is_reached)
            anycl__assume(&assumptions, &marking.uses[i].use, marking.uses[i].value);
    anycl__give_assumptions(&assumptions, image);
    if (pool->failed)
        out_of_memory();
    free(marking.uses);
    anycl__pool_free(&marking.pool);
}
