/* Puts headers in place of the directives that include them. Conditions are left for the driver, whose macros differ
 * from ours, so a header is copied wherever it is named, unless it guards itself and is sure to have been read. */
#include "compiler/front/source.h"

#include "bundle/limits.h"
#include "bundle/source/includes.h"
#include "compiler/front/lines.h"
#include "compiler/support/memory.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 200 }; /* clang's own limit */

/* A header that a driver will have read, whatever its macros, and would skip from then on. */
struct settled_header {
    struct hash content;
    struct bytes guard; /* empty for #pragma once */
};

struct flattening {
    const struct source *source;
    struct buffer *output;
    struct settled_header *settled;
    size_t settled_count;
    bool includes_a_macro;
};

/* A file that is being copied, and those that led to it. */
struct inclusion {
    const struct inclusion *includer;
    const char *folder, *text;
    size_t folder_length, depth;
    struct hash content;
    bool is_certain, has_guard; /* certain: no condition but include guards stands around it */
};

static const struct found_header *find_in_folder(const struct source *source, const char *folder, size_t length,
                                                 struct bytes name)
{
    char *path = format_text("%.*s%s%.*s", (int)length, folder, length && folder[length - 1] != '/' ? "/" : "",
                             (int)name.size, (const char *)name.data);
    struct hash place = anycl__hash_of_place(path);
    const struct found_header *found = NULL;
    for (size_t i = 0; i < source->header_count && !found; i++)
        if (anycl__hash_equal(source->headers[i].place, place))
            found = &source->headers[i];
    free(path);
    return found;
}

static const struct found_header *find_header(const struct source *source, const struct inclusion *includer,
                                              struct bytes name, bool is_quoted)
{
    if (*(const char *)name.data == '/')
        return find_in_folder(source, "", 0, name);
    const struct found_header *found = NULL;
    if (is_quoted)
        found = find_in_folder(source, includer->folder, includer->folder_length, name);
    for (size_t i = 0; i < source->options.include_folder_count && !found; i++)
        found = find_in_folder(source, source->options.include_folders[i], strlen(source->options.include_folders[i]),
                               name);
    return found;
}

static bool is_needless(const struct flattening *flattening, const struct inclusion *file)
{
    for (const struct inclusion *outer = file->includer; outer; outer = outer->includer)
        if (anycl__hash_equal(outer->content, file->content))
            return true;
    for (size_t i = 0; i < flattening->settled_count; i++)
        if (anycl__hash_equal(flattening->settled[i].content, file->content))
            return true;
    return false;
}

static void forget_guard(struct flattening *flattening, struct bytes macro)
{
    for (size_t i = 0; i < flattening->settled_count && macro.size; i++) {
        struct settled_header *header = &flattening->settled[i];
        if (header->guard.size == macro.size && memcmp(header->guard.data, macro.data, macro.size) == 0)
            header->content = (struct hash){{0}};
    }
}

static void copy_lines(struct flattening *flattening, const struct inclusion *file);

static void copy_header(struct flattening *flattening, struct inclusion *file)
{
    char name[HASH_TEXT_SIZE];
    anycl__hash_format(file->content, name);
    bool is_once = has_pragma_once(file->text);
    struct bytes guard = include_guard(file->text);
    file->has_guard = guard.size > 0;
    if (file->is_certain && (is_once || file->has_guard))
        APPEND(flattening->settled, flattening->settled_count, (struct settled_header){file->content, guard});
    if (is_once)
        anycl__buffer_printf(flattening->output, "#ifndef ANYCL_ONCE_%s\n#define ANYCL_ONCE_%s\n", name, name);
    copy_lines(flattening, file);
    anycl__buffer_append_text(flattening->output, is_once ? "\n\n#endif\n" : "\n\n");
}

/* Returns what is left of the line. */
static const char *replace_include(struct flattening *flattening, const struct inclusion *includer,
                                   const struct line *line)
{
    struct bytes name;
    bool is_quoted;
    if (!line->directive || !anycl__read_include_directive(line->directive, line->end, &name, &is_quoted))
        return line->start;
    flattening->includes_a_macro |= !name.data;
    const struct found_header *header =
        name.data && name.size ? find_header(flattening->source, includer, name, is_quoted) : NULL;
    if (!header || includer->depth == DEEPEST_NESTING)
        return line->start;
    struct inclusion file = {
        .includer = includer,
        .folder = header->path,
        .folder_length = (size_t)(anycl__path_name(header->path) - header->path),
        .text = header->text.data,
        .depth = includer->depth + 1,
        .content = anycl__hash(header->text.data, header->text.size),
        .is_certain = includer->is_certain && line->depth == includer->has_guard,
    };
    if (!is_needless(flattening, &file))
        copy_header(flattening, &file);
    return (const char *)name.data + name.size + 1;
}

static void copy_lines(struct flattening *flattening, const struct inclusion *file)
{
    for (struct line line = {.end = file->text}; flattening->output->size <= LIMIT_SOURCE_SIZE && read_line(&line);) {
        forget_guard(flattening, directive_argument(&line, "undef"));
        const char *rest = is_pragma_once(&line) ? strstr(line.start, "once") + strlen("once")
                                                 : replace_include(flattening, file, &line);
        anycl__buffer_append(flattening->output, rest, (size_t)(line.end - rest));
    }
}

bool source_flatten(const struct source *source, struct buffer *text)
{
    struct inclusion file = {
        .folder = source->folder,
        .folder_length = strlen(source->folder),
        .text = buffer_contents(&source->text),
        .content = anycl__hash(source->text.data, source->text.size),
        .is_certain = true,
    };
    struct flattening flattening = {.source = source, .output = text};
    copy_lines(&flattening, &file);
    free(flattening.settled);
    return !flattening.includes_a_macro;
}
