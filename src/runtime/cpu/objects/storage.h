/* The bytes behind buffers, images and shared virtual memory. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_STORAGE_H
#define ANYCL_RUNTIME_CPU_OBJECTS_STORAGE_H

#include <stddef.h>

enum { STORAGE_CACHE_SLOTS = 8 };

struct storage {
    void *block;        /* NULL for none */
    size_t mapped_size; /* 0 if the block is from the heap */
};

/* Large blocks that were released lately, oldest first. A program that makes and drops a temporary buffer in each step
 * would otherwise spend more time on page faults than in its kernels. Starts as {0}; the device lock guards it. */
struct storage_cache {
    struct storage blocks[STORAGE_CACHE_SLOTS];
    unsigned count;
    size_t size;
};

enum storage_contents { STORAGE_ZEROED, STORAGE_TO_BE_FILLED };

/* Call these without the device lock. */

/* Returns `size` bytes aligned to ABI_ALIGNMENT, or NULL. */
void *anycl__storage_allocate(struct storage_cache *cache, size_t size, enum storage_contents contents,
                              struct storage *storage);
void anycl__storage_free(struct storage_cache *cache, struct storage storage);
void anycl__storage_cache_empty(struct storage_cache *cache);

#endif
