/* Small blocks come from the heap, and larger ones are pages of their own: huge pages, where the system has them.
 * A huge page takes up memory as a whole, so blocks of only a few are cut from a common stretch, end to end. */
#include "runtime/cpu/objects/storage.h"

#include "bundle/kernel_abi.h"
#include "os/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/lock.h"

enum {
    SMALLEST_MAPPED_SIZE = 128 << 10,
    SMALLEST_HUGE_SIZE = 960 << 10,
    LARGEST_CUT_SIZE = 8 * MEBIBYTE,
    STRETCH_SIZE = 32 * MEBIBYTE,
    /* Buffers that all start on a page boundary compete for the same cache sets, and a load from one waits for stores
     * to another that agree in the low 12 address bits. So each starts at another offset. */
    STAGGER_STEP = 4096 + 9 * ABI_ALIGNMENT,
    LONGEST_STAGGER = 64 << 10,
    STAGGER_SHARE_OF_SIZE = 8,
    LARGEST_CACHE = 256 * MEBIBYTE,
    CACHE_SHARE_OF_MEMORY = 32,
    TOLERATED_WASTE_DIVISOR = 4
};

static struct storage stretch; /* what is left of it, under the device lock */

static size_t stagger_period(size_t size)
{
    size_t period = LONGEST_STAGGER;
    while (period > size / STAGGER_SHARE_OF_SIZE)
        period /= 2;
    return period;
}

/* Returns an address within `period` bytes from `start`. */
static char *stagger(char *start, size_t period)
{
    static _Atomic unsigned count;
    uintptr_t offset = (uintptr_t)atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) * STAGGER_STEP;
    return start + (offset - (uintptr_t)start) % period;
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

/* Takes the front of the stretch, once `fresh` has replaced that unless it is empty. */
static struct storage cut_from_stretch(size_t size, struct storage fresh)
{
    struct storage cut = {0}, rest = {0};
    lock_device();
    if (fresh.block) {
        rest = stretch;
        stretch = fresh;
    }
    if (stretch.mapped_size >= size) {
        cut = (struct storage){stretch.block, size};
        stretch = (struct storage){(char *)stretch.block + size, stretch.mapped_size - size};
    }
    unlock_device();
    if (rest.mapped_size > 0)
        anycl__pages_unmap(rest.block, rest.mapped_size);
    return cut;
}

static struct storage map_block(size_t size)
{
    size_t huge_size = size >= SMALLEST_HUGE_SIZE ? anycl__huge_page_size() : 0;
    if (huge_size && size > LARGEST_CUT_SIZE) {
        /* Only whole huge pages are huge, so the last is completed if it is half full. */
        size = size % huge_size >= huge_size / 2 ? align_up(size, huge_size) : size;
        return (struct storage){anycl__pages_map_huge(size), size};
    }
    struct storage storage = huge_size ? cut_from_stretch(size, (struct storage){0}) : (struct storage){0};
    if (huge_size && !storage.block)
        storage = cut_from_stretch(size, (struct storage){anycl__pages_map_huge(STRETCH_SIZE), STRETCH_SIZE});
    return storage.block ? storage : (struct storage){anycl__pages_map(size), size};
}

/* Returns NULL, or `size` bytes and whether they are zeros. */
static char *allocate_pages(struct storage_cache *cache, size_t size, struct storage *storage, bool *is_zero)
{
    size_t period = stagger_period(size), mapped_size = align_up(size + period, anycl__page_size());
    *storage = take_cached(cache, mapped_size);
    *is_zero = !storage->block;
    if (!storage->block)
        *storage = map_block(mapped_size);
    if (!storage->block) {
        anycl__storage_cache_empty(cache);
        *storage = map_block(mapped_size);
    }
    return storage->block ? stagger((char *)storage->block + ABI_ALIGNMENT, period) : NULL;
}

void *anycl__storage_allocate(struct storage_cache *cache, size_t size, enum storage_contents contents,
                              struct storage *storage)
{
    /* GPUs allocate in coarse steps, and kernels that were tested only there get away with a small overrun. */
    size_t padded_size = align_up(size, ABI_ALIGNMENT) + ABI_ALIGNMENT;
    bool is_zero = false;
    char *data;
    if (padded_size < SMALLEST_MAPPED_SIZE) {
        data = anycl__aligned_allocate(padded_size, ABI_ALIGNMENT);
        *storage = (struct storage){data, 0};
    } else {
        data = allocate_pages(cache, padded_size, storage, &is_zero);
    }
    /* A GPU's new memory is mostly zero, and programs such as ffmpeg keep counters there that they never set. */
    size_t filled_size = contents == STORAGE_TO_BE_FILLED ? size : 0;
    if (data && !is_zero)
        memset(data + filled_size, 0, padded_size - filled_size);
    return data;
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
