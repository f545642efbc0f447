/* A growable run of bytes. */
#include "bundle/containers/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

/* Makes room for `extra` more bytes and the NUL. */
static bool reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->failed || extra >= SIZE_MAX / 4 - buffer->size) {
        buffer->failed = true;
        return false;
    }
    size_t needed = buffer->size + extra + 1;
    if (needed <= buffer->capacity)
        return true;
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : FIRST_CAPACITY;
    if (capacity < needed)
        capacity = needed;
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void anycl__buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    if (!reserve(buffer, size))
        return;
    if (size)
        memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void anycl__buffer_append_text(struct buffer *buffer, const char *text)
{
    anycl__buffer_append(buffer, text, strlen(text));
}

void anycl__buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        buffer->failed = true;
    else if (reserve(buffer, (size_t)length))
        buffer->size += (size_t)vsnprintf(buffer->data + buffer->size, (size_t)length + 1, format, arguments);
}

void anycl__buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *anycl__buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void anycl__buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
