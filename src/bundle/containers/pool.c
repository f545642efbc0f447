/* Memory that is released all at once. Each allocation is a block of its own, so sanitizers see every overrun. */
#include "bundle/containers/pool.h"

#include "bundle/containers/bounds.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct pool_block {
    struct pool_block *next;
    void *gap; /* catches an index of -1, while a search for leaks can still follow the link */
    max_align_t data[];
};

void *anycl__pool_allocate(struct pool *pool, size_t count, size_t item_size)
{
    bool fits = !item_size || count <= SIZE_MAX / 2 / item_size;
    struct pool_block *block = fits ? calloc(1, sizeof *block + count * item_size) : NULL;
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    FORBID_BYTES(&block->gap, sizeof block->gap);
    return block->data;
}

char *anycl__pool_copy(struct pool *pool, const void *data, size_t size)
{
    char *copy = anycl__pool_allocate(pool, size + 1, 1);
    if (copy && size)
        memcpy(copy, data, size);
    return copy;
}

char *anycl__pool_copy_text(struct pool *pool, const char *text)
{
    return anycl__pool_copy(pool, text, strlen(text));
}

void anycl__pool_free(struct pool *pool)
{
    while (pool->blocks) {
        struct pool_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
    pool->failed = false;
}
