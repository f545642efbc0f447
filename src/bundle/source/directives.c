/* Logical lines, and the directives in them. */
#include "bundle/source/directives.h"

#include "bundle/source/text.h"
#include "os/ascii.h"

#define BLANKS " \t\f\v"

static bool is_in_word(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '$' || c & 0x80;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

static void cut_code(struct buffer *code, size_t size)
{
    code->size = size;
    if (code->data)
        code->data[size] = '\0';
}

/* Appends code up to the end of the line or of the span. Returns where the next line starts, or NULL. */
static const char *copy_code(const char *at, const char *end, struct buffer *code)
{
    for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1) {
        const char *last = newline;
        while (last > at && strchr(BLANKS, last[-1]))
            last--;
        bool goes_on = last > at && last[-1] == '\\';
        anycl__buffer_append(code, at, (size_t)(last - goes_on - at));
        if (!goes_on)
            return newline + 1;
    }
    anycl__buffer_append(code, at, (size_t)(end - at));
    return NULL;
}

static const char *copy_line(const char *at, const char *end, struct buffer *code)
{
    while (at < end) {
        /* A run of code may cover many lines, which would each be read to its end. */
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        bool may_open = *at == '/' || *at == '"' || *at == '\'' || *at == 'R';
        enum span_kind kind;
        const char *span_end = anycl__text_span(at, newline && !may_open ? newline + 1 : end, &kind);
        const char *next = kind == SPAN_CODE ? copy_code(at, span_end, code) : NULL;
        if (next)
            return next;
        if (kind != SPAN_CODE)
            anycl__buffer_append(code, kind == SPAN_COMMENT ? " " : at,
                                 kind == SPAN_COMMENT ? 1 : (size_t)(span_end - at));
        at = span_end;
    }
    return end;
}

bool anycl__read_logical_line(struct logical_line *line)
{
    if (!line->rest.size)
        return false;
    const char *start = line->rest.data;
    cut_code(&line->code, 0);
    const char *next = copy_line(start, start + line->rest.size, &line->code);
    while (line->code.size && strchr(BLANKS, line->code.data[line->code.size - 1]))
        cut_code(&line->code, line->code.size - 1);
    line->text = (struct bytes){start, (size_t)(next - start)};
    line->rest = (struct bytes){next, line->rest.size - line->text.size};
    line->number += line->number ? line->height : 1;
    line->height = 0;
    for (const char *c = start; c < next; c++)
        line->height += *c == '\n';
    const char *first = skip_blanks(anycl__buffer_text(&line->code));
    line->directive = *first == '#' || starts_with(first, "%:") ? skip_blanks(first + 1 + (*first == '%')) : NULL;
    line->depth += anycl__starts_directive(line, "if");
    line->depth -= line->depth && anycl__starts_directive(line, "endif");
    return !line->code.failed;
}

bool anycl__starts_directive(const struct logical_line *line, const char *start)
{
    return line->directive && starts_with(line->directive, start);
}

bool anycl__read_definition(const struct logical_line *line, struct bytes *name, const char **value)
{
    if (!anycl__starts_directive(line, "define") || is_in_word(line->directive[strlen("define")]))
        return false;
    const char *start = skip_blanks(line->directive + strlen("define")), *end = start;
    while (is_in_word(*end))
        end++;
    *name = (struct bytes){start, (size_t)(end - start)};
    *value = skip_blanks(end);
    return end > start && *end != '(';
}

bool anycl__has_word(const char *code, const char *word)
{
    for (const char *at = code; *word && (at = strstr(at, word)); at++)
        if ((at == code || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return true;
    return false;
}
