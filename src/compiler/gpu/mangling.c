/* The part of the Itanium C++ ABI's mangling that OpenCL's built-in functions need. */
#define _POSIX_C_SOURCE 200809L
#include "compiler/gpu/mangling.h"

#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

#define NO_NUMBER ((struct number_type){NUMBER_FLOAT, 32, 1})

/* "S_" repeats the first compound type, "S0_" the second, and so on. */
struct reader {
    const char *at;
    struct number_type compounds[4 * MAX_BUILTIN_ARGUMENTS];
    unsigned count;
};

static struct bytes read_word(struct reader *reader)
{
    char *word;
    size_t length = strtoul(reader->at, &word, 10);
    length = strnlen(word, length);
    reader->at = word + length;
    return (struct bytes){word, length};
}

static bool skip(struct reader *reader, const char *start)
{
    bool is_there = starts_with(reader->at, start);
    reader->at += is_there ? strlen(start) : 0;
    return is_there;
}

static struct number_type remember(struct reader *reader, struct number_type type)
{
    if (reader->count < COUNT_OF(reader->compounds))
        reader->compounds[reader->count++] = type;
    return type;
}

static struct number_type read_scalar(struct reader *reader)
{
    static const struct {
        const char *spelling;
        enum number_kind kind;
        unsigned bits;
    } scalars[] = {{"c", NUMBER_SIGNED, 8},    {"a", NUMBER_SIGNED, 8},    {"h", NUMBER_UNSIGNED, 8},
                   {"s", NUMBER_SIGNED, 16},   {"t", NUMBER_UNSIGNED, 16}, {"i", NUMBER_SIGNED, 32},
                   {"j", NUMBER_UNSIGNED, 32}, {"l", NUMBER_SIGNED, 64},   {"m", NUMBER_UNSIGNED, 64},
                   {"Dh", NUMBER_FLOAT, 16},   {"f", NUMBER_FLOAT, 32},    {"d", NUMBER_FLOAT, 64}};
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (skip(reader, scalars[i].spelling))
            return (struct number_type){scalars[i].kind, scalars[i].bits, 1};
    reader->at += *reader->at != '\0';
    return NO_NUMBER;
}

/* A number that ends with '_'. */
static unsigned read_closed_number(struct reader *reader)
{
    char *end;
    unsigned count = (unsigned)strtoul(reader->at, &end, 10);
    reader->at = end + (*end == '_');
    return count;
}

static struct number_type read_type(struct reader *reader)
{
    if (skip(reader, "P") || skip(reader, "U7_Atomic"))
        return remember(reader, read_type(reader));
    if (*reader->at && strchr("UKVr", *reader->at)) {
        if (skip(reader, "U"))
            read_word(reader);
        reader->at += strspn(reader->at, "KVr");
        return remember(reader, read_type(reader));
    }
    if (skip(reader, "Dv")) {
        unsigned width = read_closed_number(reader);
        struct number_type lane = read_scalar(reader);
        return remember(reader, (struct number_type){lane.kind, lane.bits, width});
    }
    if (skip(reader, "S")) {
        unsigned index = skip(reader, "_") ? 0 : read_closed_number(reader) + 1;
        return index < reader->count ? reader->compounds[index] : NO_NUMBER;
    }
    if (*reader->at < '0' || *reader->at > '9')
        return read_scalar(reader);
    read_word(reader);
    return remember(reader, NO_NUMBER);
}

struct mangled_name read_mangled_name(const char *symbol)
{
    struct reader reader = {.at = symbol + strlen("_Z")};
    struct mangled_name name = {.plain = read_word(&reader)};
    for (size_t i = 0; i < COUNT_OF(name.types); i++)
        name.types[i] = read_type(&reader);
    return name;
}
