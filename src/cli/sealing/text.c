/* Tells text from other bytes, and code from other text. */
#include "cli/sealing/text.h"

#include "cli/expressions/object.h"

#include <ctype.h>
#include <string.h>

enum { DOS_END_OF_FILE = 0x1a };

/* Comments may be in any encoding. */
static bool is_text_byte(unsigned char byte)
{
    return byte >= 0x80 || isprint(byte) || isspace(byte) || byte == DOS_END_OF_FILE;
}

struct span text_at(struct bytes file, size_t offset)
{
    struct span span = {offset, 0};
    while (end_of(span) < file.size && is_text_byte(((const unsigned char *)file.data)[end_of(span)]))
        span.size++;
    return span;
}

struct span next_text(struct bytes file, size_t offset)
{
    while (offset < file.size && !is_text_byte(((const unsigned char *)file.data)[offset]))
        offset++;
    return text_at(file, offset);
}

static const unsigned char *find_word(struct bytes text, const void *from, const char *word)
{
    return find_bytes(text, from, (struct bytes){word, strlen(word)});
}

bool looks_like_code(struct bytes text)
{
    static const char *const signs[] = {";\n",     ";\r", "; ",       ";}",      "){",      ") {",
                                        "#define", "#if", "#include", "#pragma", "typedef "};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (find_word(text, text.data, signs[i]))
            return true;
    return find_kernel_declaration(text) != NULL;
}

const char *find_kernel_declaration(struct bytes text)
{
    const unsigned char *start = text.data, *end = start + text.size;
    for (const unsigned char *at = start; (at = find_word(text, at, "kernel")); at++) {
        const unsigned char *word_end = at + strlen("kernel"), *next = word_end;
        while (next < end && isspace(*next))
            next++;
        bool is_reserved = at - start >= 2 && at[-1] == '_' && at[-2] == '_';
        const unsigned char *word = is_reserved ? at - 2 : at;
        if (next == word_end || (word > start && (isalnum(word[-1]) || word[-1] == '_') && !is_reserved))
            continue;
        struct bytes rest = {next, (size_t)(end - next) < 5 ? (size_t)(end - next) : 5};
        if (is_reserved || find_word(rest, next, "void") == next || find_word(rest, next, "__att") == next)
            return (const char *)word;
    }
    return NULL;
}
