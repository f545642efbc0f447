/* A growable run of bytes, for text and for binary data. Start from {0}. A failed allocation sets `failed` and
 * makes later appends do nothing, so a writer checks once, at its end. */
#ifndef ANYCL_BUNDLE_CONTAINERS_BUFFER_H
#define ANYCL_BUNDLE_CONTAINERS_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Bytes that belong to something else. */
struct bytes {
    const void *data;
    size_t size;
};

struct buffer {
    char *data; /* NULL, or size bytes followed by a NUL; free() releases it */
    size_t size, capacity;
    bool failed;
};

void anycl__buffer_append(struct buffer *buffer, const void *data, size_t size);
void anycl__buffer_append_text(struct buffer *buffer, const char *text);
void anycl__buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void anycl__buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments);

/* The contents as a string, which is "" for an empty buffer. */
const char *anycl__buffer_text(const struct buffer *buffer);

/* Releases the contents and leaves the buffer empty and usable. */
void anycl__buffer_free(struct buffer *buffer);

#endif
