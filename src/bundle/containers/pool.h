/* Memory that is released all at once. Start from {0}. A failed allocation returns NULL and sets `failed`. */
#ifndef ANYCL_BUNDLE_CONTAINERS_POOL_H
#define ANYCL_BUNDLE_CONTAINERS_POOL_H

#include <stdbool.h>
#include <stddef.h>

struct pool {
    struct pool_block *blocks;
    bool failed;
};

/* Zeroed room for count items, aligned for any of C's types. */
void *anycl__pool_allocate(struct pool *pool, size_t count, size_t item_size);

/* A copy of size bytes, followed by a NUL. */
char *anycl__pool_copy(struct pool *pool, const void *data, size_t size);
char *anycl__pool_copy_text(struct pool *pool, const char *text);

/* Releases everything and leaves the pool empty and usable. */
void anycl__pool_free(struct pool *pool);

#endif
