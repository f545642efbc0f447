/* Allocation that cannot fail. */
#include "compiler/support/memory.h"

#include "bundle/containers/bounds.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ARRAY_CAPACITY = 8 };

void out_of_memory(void)
{
    fputs("anycl: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size ? item_size : 1));
}

static void *reallocate(void *memory, size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / item_size)
        out_of_memory();
    size_t size = count * item_size;
    return checked(realloc(memory, size ? size : 1));
}

char *copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(allocate(size, 1), text, size);
}

char *format_text(const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return checked(text.data);
}

void *pool_allocate(struct pool *pool, size_t count, size_t item_size)
{
    return checked(anycl__pool_allocate(pool, count, item_size));
}

char *pool_copy(struct pool *pool, const void *data, size_t size)
{
    return checked(anycl__pool_copy(pool, data, size));
}

char *pool_format(struct pool *pool, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = pool_copy(pool, buffer_contents(&text), text.size);
    anycl__buffer_free(&text);
    return copy;
}

const char *buffer_contents(const struct buffer *buffer)
{
    if (buffer->failed)
        out_of_memory();
    return anycl__buffer_text(buffer);
}

void *expose_next_item(void *items, size_t count, size_t capacity, size_t item_size)
{
    FORBID_BYTES((char *)items + count * item_size, (capacity - count) * item_size);
    ALLOW_BYTES((char *)items + count * item_size, item_size);
    return items;
}

/* The capacity is never stored: it is the count rounded up to a power of two. */
void *grow_array(void *items, size_t count, size_t item_size)
{
    if (!items)
        return expose_next_item(allocate(FIRST_ARRAY_CAPACITY, item_size), count, FIRST_ARRAY_CAPACITY, item_size);
    if (count < FIRST_ARRAY_CAPACITY || count & (count - 1))
        return expose_next_item(items, count, count + 1, item_size);
    return expose_next_item(reallocate(items, 2 * count, item_size), count, 2 * count, item_size);
}
