/* A sealed string keeps its place and its length, and has no NUL in it, so it does not matter how the program measures
 * it. It starts with a label that tells it from other strings, and the rest is blank but for stubs, its #include
 * lines and its last bytes. */
#include "cli/sealing/sources.h"

#include "bundle/source/key.h"
#include "bundle/source/stubs.h"
#include "cli/expressions/object.h"
#include "cli/sealing/headers.h"
#include "compiler/support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 3, KEPT_END = 8, LONG_PIECE = 80, MOST_WARNINGS = 10, QUOTED_SIZE = 48 };

/* The size of the longest name of a kernel that the text ends with. */
static size_t final_name_size(const struct bundle_program *program, const unsigned char *text, size_t size)
{
    size_t longest = 0;
    for (const struct bundle_image *image = program->images; image < program->images + program->image_count; image++) {
        for (uint32_t i = 0; i < image->kernel_count; i++) {
            size_t length = strlen(image->kernels[i].name);
            if (length > longest && length <= size && memcmp(text + size - length, image->kernels[i].name, length) == 0)
                longest = length;
        }
    }
    return longest;
}

/* The linker may have pointed a short string such as "}\n" or a kernel's name into the end of this one, and a compiler
 * that copies a string may take its last word from an instruction. A bare name may be used elsewhere too. */
static size_t blank_size(const struct found_source *source, const unsigned char *text, size_t size)
{
    bool is_whole = source->piece_count == 1;
    size_t name_size = 0, end = size;
    while (name_size < size && (isalnum(text[name_size]) || text[name_size] == '_'))
        name_size++;
    while (end > 0 && !isalnum(text[end - 1]) && text[end - 1] < 0x80)
        end--;
    if ((is_whole || size >= LONG_PIECE) && size >= LONGEST_LABEL + STUB_SIZE + KEPT_END && end > size - KEPT_END)
        end = size - KEPT_END;
    size_t name_start = size - final_name_size(source->program, text, size);
    end = end < name_start ? end : name_start;
    return name_size == size || end <= LONGEST_LABEL ? 0 : end;
}

static void blank_pieces(const struct source_search *search, const unsigned char *original, unsigned char *view,
                         bool writes_labels)
{
    size_t label = 0;
    for (const struct found_source *source = search->found; source < search->found + search->found_count; source++) {
        for (const struct span *piece = source->pieces; piece < source->pieces + source->piece_count; piece++) {
            size_t size = blank_size(source, original + piece->offset, piece->size);
            if (!writes_labels)
                memset(view + piece->offset, ' ', size);
            for (size_t rest = ++label, i = 0; writes_labels && rest && i < size; rest /= 64)
                view[piece->offset + i++] = (unsigned char)('0' + rest % 64);
        }
    }
}

/* Returns NULL if no piece has room. */
static char *find_room(const struct found_source *source, struct bytes view, size_t size)
{
    char *blank = memset(allocate(size, 1), ' ', size), *room = NULL;
    for (size_t i = source->piece_count; i-- > 0 && !room;) {
        struct bytes piece = bytes_of(view, source->pieces[i]);
        room = (char *)find_bytes(piece, piece.data, (struct bytes){blank, size});
    }
    free(blank);
    return room;
}

static char *reserve_stub(const struct found_source *source, struct bytes view)
{
    char *room = find_room(source, view, STUB_SIZE);
    if (room)
        anycl__write_stub(room, source->text, source->text);
    return room;
}

/* The runtime follows these lines, and so still notices a header that has changed. Returns whether it will find all. */
static bool keep_includes(const struct found_source *source, struct bytes original, struct bytes view)
{
    struct buffer wanted = {0}, kept = {0};
    list_includes(source, original, &wanted);
    const char *first = buffer_contents(&wanted), *end = first + wanted.size;
    for (const char *line = first; line < end; line += strlen(line) + 1) {
        size_t size = strlen(line);
        char *room = find_room(source, view, size);
        if (room)
            memcpy(room, line, size); /* NOLINT(bugprone-not-null-terminated-result): it lies within a string */
    }
    list_includes(source, view, &kept);
    struct bytes found = {buffer_contents(&kept), kept.size};
    bool has_all = true;
    for (const char *line = first; line < end; line += strlen(line) + 1)
        has_all &= find_bytes(found, found.data, (struct bytes){line, strlen(line)}) != NULL;
    anycl__buffer_free(&wanted);
    anycl__buffer_free(&kept);
    return has_all;
}

/* Writes the stub, unless that is NULL. Returns whether the pieces then stand for their source. */
static bool settle_stub(const struct found_source *source, struct bytes view, char *stub)
{
    struct buffer text = {0};
    join_pieces(view, source->pieces, source->piece_count, &text);
    struct bytes sealed = {buffer_contents(&text), text.size};
    struct hash read;
    if (stub)
        anycl__write_stub(stub, source->text, anycl__hash_around_stubs(sealed));
    bool selects = anycl__read_stubs(sealed, &read) == STUB_FITS && anycl__hash_equal(read, source->text);
    anycl__buffer_free(&text);
    return selects;
}

/* Returns the index of a source that cannot be sealed, or their count. */
static size_t try_sealing(const struct source_search *search, const unsigned char *original, unsigned char *view)
{
    size_t count = search->found_count, failed = 0;
    memcpy(view, original, search->file.size);
    blank_pieces(search, original, view, false);
    blank_pieces(search, original, view, true);
    for (size_t i = 0; i < count; i++)
        if (!keep_includes(&search->found[i], (struct bytes){original, search->file.size}, search->file))
            return i;
    char **stubs = (char **)allocate(count, sizeof *stubs);
    for (size_t i = 0; i < count; i++)
        stubs[i] = reserve_stub(&search->found[i], search->file);
    for (size_t i = 0; i < count; i++)
        settle_stub(&search->found[i], search->file, stubs[i]);
    while (failed < count && settle_stub(&search->found[failed], search->file, NULL))
        failed++;
    free((void *)stubs);
    return failed;
}

static bool share_bytes(const struct found_source *first, const struct found_source *second)
{
    for (const struct span *a = first->pieces; a < first->pieces + first->piece_count; a++)
        for (const struct span *b = second->pieces; b < second->pieces + second->piece_count; b++)
            if (a->offset < end_of(*b) && b->offset < end_of(*a))
                return true;
    return false;
}

/* Sealing another source that shares a string with this one would damage it. */
static void leave_source(struct source_search *search, size_t index, const char *reason, struct buffer *log)
{
    struct found_source source = search->found[index];
    search->found[index] = search->found[--search->found_count];
    anycl__buffer_printf(log, "anycl: warning: the source of %s is not sealed: %s\n", source.program->name, reason);
    for (size_t i = search->found_count; i-- > 0;) {
        if (share_bytes(&source, &search->found[i])) {
            leave_source(search, i, "it shares a string with that one", log);
            i = search->found_count;
        }
    }
}

static void warn_of_missing_sources(const struct source_search *search, struct buffer *log)
{
    size_t count = 0;
    for (size_t i = 0; i < search->program_count; i++) {
        bool is_missing = anycl__is_recorded(search->programs[i]);
        for (size_t j = 0; j < search->found_count && is_missing; j++)
            is_missing = !has_source(search->programs[i], search->found[j].text);
        if (is_missing && count++ < MOST_WARNINGS)
            anycl__buffer_printf(log,
                                 "anycl: warning: the source of %s was not found; the program may generate it, read it "
                                 "from a file, or compile it in parts\n",
                                 search->programs[i]->name);
    }
    if (count > MOST_WARNINGS)
        anycl__buffer_printf(log, "anycl: warning: nor was that of %zu more programs\n", count - MOST_WARNINGS);
    if (count > 0 && search->found_count > 0)
        anycl__buffer_append_text(log,
                                  "anycl: warning: source that is generated from a sealed string will not build\n");
}

static void warn_of_remains(struct bytes view, struct buffer *log)
{
    size_t count = 0;
    for (struct span span = {0}; (span = next_text(view, end_of(span))).size;) {
        const char *start = find_kernel_declaration(bytes_of(view, span));
        if (!start || count++ >= MOST_WARNINGS)
            continue;
        size_t offset = (size_t)(start - (const char *)view.data), size = 0;
        while (size < QUOTED_SIZE && offset + size < end_of(span) && isprint((unsigned char)start[size]))
            size++;
        anycl__buffer_printf(log, "anycl: warning: kernel source remains at offset %zu: %.*s\n", offset, (int)size,
                             start);
    }
    if (count > MOST_WARNINGS)
        anycl__buffer_printf(log, "anycl: warning: and at %zu more places\n", count - MOST_WARNINGS);
}

void seal_sources(struct source_search *search, unsigned char *view, struct buffer *log)
{
    find_sources(search);
    if (anycl__read_stubs(search->file, &(struct hash){{0}}) == STUB_ABSENT)
        warn_of_missing_sources(search, log);
    for (size_t i = search->found_count; i-- > 0;) {
        if (hides_includes(&search->found[i], search->file)) {
            leave_source(search, i,
                         "a macro or __has_include chooses its headers, so a change in them would go unnoticed", log);
            i = search->found_count;
        }
    }
    if (search->found_count > 0) {
        const unsigned char *original = (void *)pool_copy(search->pool, view, search->file.size);
        for (size_t failed; (failed = try_sealing(search, original, view)) < search->found_count;)
            leave_source(search, failed, "none of its strings is long enough for a stub", log);
    }
    warn_of_remains(search->file, log);
}
