/* Tidies source text, and tells its comments and literals from the rest. */
#include "bundle/source/text.h"

#include "bundle/source/unicode.h"

#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

enum { MARK_SIZE = sizeof UTF8_MARK - 1, DOS_END_OF_FILE = 0x1A, LONGEST_DELIMITER = 16 };

static bool is_at(const char *at, const char *end, const char *text, size_t size)
{
    return (size_t)(end - at) >= size && memcmp(at, text, size) == 0;
}

static const char *after_next(const char *at, const char *end, const char *text, size_t size)
{
    while ((at = memchr(at, *text, (size_t)(end - at))) && !is_at(at, end, text, size))
        at++;
    return at ? at + size : end;
}

static const char *end_of_comment(const char *at, const char *end)
{
    if (at[1] == '*')
        return after_next(at + 2, end, "*/", 2);
    while (at < end && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

/* NULL unless C++'s R"delimiter( starts here. */
static const char *end_of_raw_string(const char *at, const char *end)
{
    char closing[LONGEST_DELIMITER + 2] = ")";
    size_t size = 1;
    for (at += 2; at < end && size <= LONGEST_DELIMITER && !strchr("()\\\" \n", *at); at++)
        closing[size++] = *at;
    closing[size++] = '"';
    return at < end && *at == '(' ? after_next(at, end, closing, size) : NULL;
}

/* NULL if the line does not close the quote, as in the prose of an #error. */
static const char *end_of_quoted(const char *at, const char *end)
{
    for (const char *c = at + 1; c < end && *c != '\n'; c++) {
        if (*c == *at)
            return c + 1;
        c += *c == '\\' && c + 1 < end;
    }
    return NULL;
}

static bool is_word_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

/* A word is skipped whole, so that neither the R of BAR"" nor the apostrophe of 1'000 starts a literal. */
static const char *end_of_code(const char *at, const char *end)
{
    bool is_number = *at >= '0' && *at <= '9';
    bool is_word = is_word_character(*at);
    for (at++; at < end; at++) {
        bool may_start_span = *at == '/' || *at == '"' || *at == '\'' || is_word_character(*at);
        if (is_word ? !is_word_character(*at) && !(is_number && *at == '\'') : may_start_span)
            break;
    }
    return at;
}

const char *anycl__text_span(const char *at, const char *end, enum span_kind *kind)
{
    *kind = SPAN_COMMENT;
    if (is_at(at, end, "//", 2) || is_at(at, end, "/*", 2))
        return end_of_comment(at, end);
    const char *literal_end = *at == '"' || *at == '\''  ? end_of_quoted(at, end)
                              : is_at(at, end, "R\"", 2) ? end_of_raw_string(at, end)
                                                         : NULL;
    *kind = literal_end ? SPAN_LITERAL : SPAN_CODE;
    return literal_end ? literal_end : end_of_code(at, end);
}

bool anycl__text_lacks_mark(const void *data, size_t size)
{
    const char *bytes = data;
    while (size && !bytes[size - 1])
        size--;
    return size > 2 && (!bytes[0] || !bytes[1]) && !anycl__marked_encoding(data, size);
}

/* A line ends with LF, CR LF, CR, or the CR CR LF of a file converted twice. */
static void unify_line_ends(const char *at, const char *end, struct buffer *text)
{
    for (const char *stop; (stop = memchr(at, '\r', (size_t)(end - at)));) {
        anycl__buffer_append(text, at, (size_t)(stop - at));
        anycl__buffer_append_text(text, "\n");
        at = stop + (is_at(stop, end, "\r\r\n", 3) ? 3 : is_at(stop, end, "\r\n", 2) ? 2 : 1);
    }
    anycl__buffer_append(text, at, (size_t)(end - at));
}

/* Marks and NULs are met between files that were joined. A NUL becomes what clang takes it for. */
static void remove_marks_and_nuls(const char *at, const char *end, struct buffer *text)
{
    enum span_kind kind = SPAN_CODE;
    bool starts_line = true;
    for (const char *span_end = at; at < end;) {
        if (at >= span_end)
            span_end = anycl__text_span(at, end, &kind);
        if (starts_line && kind != SPAN_LITERAL && is_at(at, end, UTF8_MARK, MARK_SIZE)) {
            at += MARK_SIZE;
            continue;
        }
        if (*at)
            anycl__buffer_append(text, at, 1);
        else
            anycl__buffer_append_text(text, kind == SPAN_LITERAL ? "\\000" : " ");
        starts_line = *at++ == '\n';
    }
}

void anycl__text_tidy(const void *data, size_t size, struct buffer *text)
{
    if (anycl__text_lacks_mark(data, size)) {
        anycl__buffer_append_text(text, "#error this file starts with NUL bytes, like UTF-16 or UTF-32 without a "
                                        "byte-order mark; save it as UTF-8, or with a mark\n");
        return;
    }
    const char *start = size ? data : "";
    while (size && (start[size - 1] == '\0' || start[size - 1] == DOS_END_OF_FILE))
        size--;
    const char *end = start + size;
    if (!memchr(start, '\0', size) && !memchr(start, *UTF8_MARK, size)) {
        unify_line_ends(start, end, text);
        return;
    }
    struct buffer lines = {0};
    unify_line_ends(start, end, &lines);
    start = anycl__buffer_text(&lines);
    remove_marks_and_nuls(start, start + lines.size, text);
    text->failed |= lines.failed;
    anycl__buffer_free(&lines);
}

void anycl__text_decode(const void *data, size_t size, struct buffer *text)
{
    const struct wide_encoding *encoding = anycl__marked_encoding(data, size);
    if (encoding)
        anycl__text_decode_as(encoding, (struct bytes){data, size}, text);
    else
        anycl__text_tidy(data, size, text);
}
