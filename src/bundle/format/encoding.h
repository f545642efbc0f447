/* The pieces from which bundles and the compiler's messages are made. docs/bundle-format.md describes them. */
#ifndef ANYCL_BUNDLE_FORMAT_ENCODING_H
#define ANYCL_BUNDLE_FORMAT_ENCODING_H

#include "bundle/format/bundle.h"

enum { MAGIC_SIZE = 8, ENVELOPE_SIZE = 40 };

#define BUNDLE_MAGIC "\211CLB\r\n\032\n"

/* Writers fail only as their buffer does. */
void anycl__put_number(struct buffer *output, uint32_t number);
void anycl__put_hash(struct buffer *output, struct hash hash);
void anycl__put_bytes(struct buffer *output, struct bytes bytes);
void anycl__put_text(struct buffer *output, const char *text); /* NULL is "" */

/* A record states its size, so that a reader can skip fields added after its time. */
size_t anycl__begin_record(struct buffer *output);
void anycl__end_record(struct buffer *output, size_t start);

/* An envelope holds a body under a checksum, and states how many more bytes follow that. */
size_t anycl__begin_envelope(struct buffer *output, const char *magic, uint32_t version);
void anycl__end_envelope(struct buffer *output, size_t start, size_t following_size);

/* The size that an envelope at the start of `data` claims for itself and what follows it, unchecked, or 0. */
uint64_t anycl__envelope_total_size(struct bytes data);

/* What is left to read. After the first failure, which is kept in *status, readers return zeros and empty things. */
struct cursor {
    const unsigned char *at, *end;
    enum bundle_status *status;
    struct pool *pool;
};

/* Sets body->at and body->end, or the status. What follows the body runs to the end of the data. */
void anycl__open_envelope(struct bytes data, const char *magic, uint32_t version, struct cursor *body);

void anycl__cursor_fail(struct cursor *cursor, enum bundle_status status);
uint32_t anycl__take_number(struct cursor *cursor);
struct hash anycl__take_hash(struct cursor *cursor);
struct bytes anycl__take_bytes(struct cursor *cursor);
const char *anycl__take_text(struct cursor *cursor);
struct cursor anycl__take_record(struct cursor *cursor);

/* Reads the length of a list, and allocates its items. */
void *anycl__take_list(struct cursor *cursor, size_t item_size, uint32_t *count);

#endif
