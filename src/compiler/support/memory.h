/* Allocation for the compiler and the command, which end with a message when memory runs out. free() releases it. */
#ifndef ANYCL_COMPILER_SUPPORT_MEMORY_H
#define ANYCL_COMPILER_SUPPORT_MEMORY_H

#include "bundle/containers/buffer.h"
#include "bundle/containers/pool.h"

_Noreturn void out_of_memory(void);

/* Zeroed room for count items. Never NULL, even for none. */
void *allocate(size_t count, size_t item_size) __attribute__((returns_nonnull));

char *copy_text(const char *text) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* The same from a pool, which then owns the result. */
void *pool_allocate(struct pool *pool, size_t count, size_t item_size) __attribute__((returns_nonnull));
char *pool_copy(struct pool *pool, const void *data, size_t size) __attribute__((returns_nonnull));
char *pool_format(struct pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));

/* The contents of a buffer, which must not have failed. */
const char *buffer_contents(const struct buffer *buffer) __attribute__((returns_nonnull));

/* Returns `items`. A sanitizer then allows the item at `count`, and none of those from there up to `capacity`. */
void *expose_next_item(void *items, size_t count, size_t capacity, size_t item_size);

/* Makes room for one more item in an array that started as NULL and has grown only by this. */
void *grow_array(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* APPEND(blocks, block_count, block) */
#define APPEND(items, count, ...)                                \
    do {                                                         \
        (items) = grow_array((items), (count), sizeof *(items)); \
        (items)[count] = (__VA_ARGS__);                          \
        (count)++;                                               \
    } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
