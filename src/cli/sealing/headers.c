/* Reads the #include lines of a source that is spread over a linked program. */
#include "cli/sealing/headers.h"

#include "bundle/source/directives.h"
#include "bundle/source/includes.h"
#include "compiler/support/memory.h"

#include <string.h>

/* Returns false if a macro names a header. The first newline of a line may follow a backslash. */
static bool read_includes(struct bytes text, struct buffer *lines)
{
    bool are_plain = true, is_quoted;
    struct logical_line line = {.rest = text};
    while (anycl__read_logical_line(&line)) {
        struct bytes name;
        if (!line.directive ||
            !anycl__read_include_directive(line.directive, strchr(line.directive, '\0'), &name, &is_quoted))
            continue;
        are_plain &= name.data != NULL;
        if (!name.data)
            continue;
        anycl__buffer_printf(lines, is_quoted ? "\n\n#include\"%.*s\"\n" : "\n\n#include<%.*s>\n", (int)name.size,
                             (const char *)name.data);
        anycl__buffer_append(lines, "", 1);
    }
    if (line.code.failed)
        out_of_memory();
    anycl__buffer_free(&line.code);
    return are_plain;
}

void list_includes(const struct found_source *source, struct bytes file, struct buffer *lines)
{
    if (source->program->include_count == 0)
        return;
    struct buffer text = {0};
    join_pieces(file, source->pieces, source->piece_count, &text);
    read_includes((struct bytes){buffer_contents(&text), text.size}, lines);
    anycl__buffer_free(&text);
}

bool hides_includes(const struct found_source *source, struct bytes file)
{
    struct buffer joined = {0}, lines = {0}, optional_names = {0};
    join_pieces(file, source->pieces, source->piece_count, &joined);
    struct bytes text = {buffer_contents(&joined), joined.size};
    anycl__list_optional_headers(text, &optional_names);
    bool hides = optional_names.size > 0 || (source->program->include_count > 0 && !read_includes(text, &lines));
    anycl__buffer_free(&joined);
    anycl__buffer_free(&lines);
    anycl__buffer_free(&optional_names);
    return hides;
}
