/* Stored keys depend on every byte that this file makes, so none may ever change. */
#include "bundle/source/unicode.h"

#include "bundle/source/text.h"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_END = 0xE000,
    CODE_POINT_END = 0x110000
};

/* The mark of UTF-32LE starts with that of UTF-16LE. */
const struct wide_encoding anycl__wide_encodings[WIDE_ENCODING_COUNT] = {
    {"UTF-32LE", 4, false}, {"UTF-32BE", 4, true}, {"UTF-16LE", 2, false}, {"UTF-16BE", 2, true}};

/* 0 past the end. */
static uint32_t unit_at(const struct wide_encoding *encoding, struct bytes data, size_t index)
{
    const unsigned char *bytes = data.data;
    size_t size = encoding->unit_size;
    uint32_t unit = 0;
    for (size_t i = 0; i < size && index < data.size / size; i++)
        unit = unit << 8 | bytes[index * size + (encoding->is_big_endian ? i : size - 1 - i)];
    return unit;
}

const struct wide_encoding *anycl__marked_encoding(const void *data, size_t size)
{
    for (size_t i = 0; i < WIDE_ENCODING_COUNT; i++)
        if (unit_at(&anycl__wide_encodings[i], (struct bytes){data, size}, 0) == BYTE_ORDER_MARK)
            return &anycl__wide_encodings[i];
    return NULL;
}

static bool is_character(uint32_t code)
{
    return code < HIGH_SURROGATE || (code >= SURROGATE_END && code < CODE_POINT_END);
}

static void append_character(struct buffer *text, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    unsigned char bytes[4] = {(unsigned char)(leads[following] | code >> 6 * following)};
    for (size_t i = 1; i <= following; i++)
        bytes[i] = (unsigned char)(0x80 | (code >> 6 * (following - i) & 0x3F));
    anycl__buffer_append(text, bytes, following + 1);
}

void anycl__text_decode_as(const struct wide_encoding *encoding, struct bytes data, struct buffer *text)
{
    struct buffer narrow = {0};
    for (size_t i = 0; i < data.size / encoding->unit_size; i++) {
        uint32_t code = unit_at(encoding, data, i), low = unit_at(encoding, data, i + 1);
        if (encoding->unit_size == 2 && code >> 10 == HIGH_SURROGATE >> 10 && low >> 10 == LOW_SURROGATE >> 10) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
            i++;
        }
        append_character(&narrow, is_character(code) ? code : REPLACEMENT);
    }
    anycl__text_tidy(narrow.data, narrow.size, text);
    text->failed |= narrow.failed;
    anycl__buffer_free(&narrow);
}

/* Of the character of UTF-8 that starts here, or 0 for a stray byte. */
static size_t character_size(const unsigned char *at, const unsigned char *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    size_t following = *at >= 0xF8 ? 0 : *at >= 0xF0 ? 3 : *at >= 0xE0 ? 2 : *at >= 0xC0 ? 1 : 0;
    if (!following || following >= (size_t)(end - at))
        return *at < 0x80;
    uint32_t code = *at & (0x3Fu >> following);
    for (size_t i = 1; i <= following; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3F);
    }
    return code >= least[following] && is_character(code) ? following + 1 : 0;
}

static size_t valid_size(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    size_t valid = 0;
    for (size_t step = 1; valid < size && step; valid += step)
        step = bytes[valid] < 0x80 ? 1 : character_size(bytes + valid, bytes + size);
    return valid;
}

void anycl__text_repair(const void *data, size_t size, struct buffer *text)
{
    const unsigned char *bytes = data;
    for (size_t done = 0; done < size; done++) {
        size_t valid = valid_size(bytes + done, size - done);
        anycl__buffer_append(text, bytes + done, valid);
        done += valid;
        if (done < size)
            append_character(text, bytes[done]);
    }
}

/* If memory runs out, the hash of the very bytes can only miss. */
struct hash anycl__text_hash(const char *text, size_t size)
{
    if (valid_size(text, size) == size)
        return anycl__hash(text, size);
    struct buffer form = {0};
    for (const char *at = text, *next; at < text + size; at = next) {
        enum span_kind kind;
        next = anycl__text_span(at, text + size, &kind);
        if (kind == SPAN_LITERAL)
            anycl__buffer_append(&form, at, (size_t)(next - at));
        else
            anycl__text_repair(at, (size_t)(next - at), &form);
    }
    struct hash hash = form.failed ? anycl__hash(text, size) : anycl__hash(form.data, form.size);
    anycl__buffer_free(&form);
    return hash;
}
