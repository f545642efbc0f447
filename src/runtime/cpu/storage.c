/* Small blocks come from the heap, and large ones are pages of their own: huge pages, where the system has them. */
#include "runtime/cpu/storage.h"

#include "bundle/kernel_abi.h"
#include "os/memory.h"
#include "runtime/cpu/arithmetic.h"
#include "runtime/cpu/device.h"
#include "runtime/cpu/lock.h"

enum {
    SMALLEST_MAPPED_SIZE = 128 << 10,
    HUGE_PAGE_SIZE = 2 * MEBIBYTE,
    /* Buffers that all start on a page boundary compete for the same cache sets, and a load from one waits for stores
     * to another that agree in the low 12 address bits. So each starts at another offset. */
    STAGGER_STEP = 4096 + 9 * ABI_ALIGNMENT,
    STAGGER_PERIOD = 64 << 10,
    LARGEST_CACHE = 256 * MEBIBYTE,
    CACHE_SHARE_OF_MEMORY = 32,
    TOLERATED_WASTE_DIVISOR = 4
};

static size_t next_stagger(void)
{
    static _Atomic unsigned count;
    return atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) * STAGGER_STEP % STAGGER_PERIOD;
}

static struct storage remove_block(struct storage_cache *cache, unsigned index)
{
    struct storage storage = cache->blocks[index];
    cache->count--;
    cache->size -= storage.mapped_size;
    memmove(&cache->blocks[index], &cache->blocks[index + 1], (cache->count - index) * sizeof storage);
    return storage;
}

static struct storage take_cached(struct storage_cache *cache, size_t size)
{
    struct storage storage = {0};
    lock_device();
    for (unsigned i = cache->count; i-- > 0 && !storage.block;) {
        size_t cached_size = cache->blocks[i].mapped_size;
        if (cached_size >= size && cached_size - size <= size / TOLERATED_WASTE_DIVISOR)
            storage = remove_block(cache, i);
    }
    unlock_device();
    return storage;
}

/* Unmaps the oldest blocks until the cache is within both limits, and then adds `storage`, if there is one. */
static void trim_and_add(struct storage_cache *cache, unsigned count_limit, size_t size_limit, struct storage storage)
{
    struct storage evicted[STORAGE_CACHE_SLOTS];
    unsigned evicted_count = 0;
    lock_device();
    while (cache->count > count_limit || cache->size > size_limit)
        evicted[evicted_count++] = remove_block(cache, 0);
    if (storage.block) {
        cache->blocks[cache->count++] = storage;
        cache->size += storage.mapped_size;
    }
    unlock_device();
    for (unsigned i = 0; i < evicted_count; i++)
        anycl__pages_unmap(evicted[i].block, evicted[i].mapped_size);
}

void anycl__storage_cache_empty(struct storage_cache *cache)
{
    trim_and_add(cache, 0, 0, (struct storage){0});
}

static struct storage map_block(struct storage_cache *cache, size_t size)
{
    /* Only whole huge pages are huge, so the last is completed if it is half full. */
    size = align_up(size, size % HUGE_PAGE_SIZE >= HUGE_PAGE_SIZE / 2 ? HUGE_PAGE_SIZE : STAGGER_PERIOD);
    struct storage storage = take_cached(cache, size);
    if (storage.block)
        return storage;
    storage = (struct storage){anycl__pages_map_huge(size), size};
    if (!storage.block) {
        anycl__storage_cache_empty(cache);
        storage.block = anycl__pages_map_huge(size);
    }
    return storage;
}

void *anycl__storage_allocate(struct storage_cache *cache, size_t size, struct storage *storage)
{
    /* GPUs allocate in coarse steps, and kernels that were tested only there get away with a small overrun. */
    size = align_up(size, ABI_ALIGNMENT) + ABI_ALIGNMENT;
    if (size < SMALLEST_MAPPED_SIZE) {
        *storage = (struct storage){anycl__aligned_allocate(size, ABI_ALIGNMENT), 0};
        /* A GPU's new memory is mostly zero, and programs such as ffmpeg keep counters there that they never set. */
        return storage->block ? memset(storage->block, 0, size) : NULL;
    }
    *storage = map_block(cache, size + STAGGER_PERIOD);
    return storage->block ? (char *)storage->block + ABI_ALIGNMENT + next_stagger() : NULL;
}

void anycl__storage_free(struct storage_cache *cache, struct storage storage)
{
    if (storage.mapped_size == 0) {
        anycl__aligned_free(storage.block);
        return;
    }
    size_t limit = smaller(LARGEST_CACHE, anycl__device_memory_size() / CACHE_SHARE_OF_MEMORY);
    if (storage.block && storage.mapped_size <= limit)
        trim_and_add(cache, STORAGE_CACHE_SLOTS - 1, limit - storage.mapped_size, storage);
    else
        anycl__pages_unmap(storage.block, storage.mapped_size);
}
