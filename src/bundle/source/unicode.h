/* The hash of a text, which is that of its UTF-8. Keys are made of these, so the runtime must arrive at them on every
 * system, with no iconv to call. */
#ifndef ANYCL_BUNDLE_SOURCE_UNICODE_H
#define ANYCL_BUNDLE_SOURCE_UNICODE_H

#include "bundle/containers/buffer.h"
#include "bundle/containers/hash.h"

struct wide_encoding {
    const char *name; /* iconv's */
    size_t unit_size;
    bool is_big_endian;
};

enum { WIDE_ENCODING_COUNT = 4 };
extern const struct wide_encoding anycl__wide_encodings[WIDE_ENCODING_COUNT];

/* The one whose byte-order mark starts the data, or NULL. */
const struct wide_encoding *anycl__marked_encoding(const void *data, size_t size);

/* Appends the data as tidy UTF-8: see text.h. */
void anycl__text_decode_as(const struct wide_encoding *encoding, struct bytes data, struct buffer *text);

/* Of tidy text. A comment counts the same in Latin-1 as in UTF-8, but a literal counts byte for byte. */
struct hash anycl__text_hash(const char *text, size_t size);

/* Appends the bytes as valid UTF-8, as JSON must be. A stray byte becomes the character of that number. */
void anycl__text_repair(const void *data, size_t size, struct buffer *text);

#endif
