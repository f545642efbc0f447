/* Open addressing with linear probing. Outgrown storage stays in the pool, which at most doubles the memory used. */
#include "compiler/analysis/map.h"

#include <string.h>

struct map_entry {
    const void *key;
    void *value;
};

static struct map_entry *find_entry(const struct map *map, const void *key)
{
    size_t index = (size_t)(((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15U) >> 32);
    for (;; index++) {
        struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *map_get(const struct map *map, const void *key)
{
    return map->capacity ? find_entry(map, key)->value : NULL;
}

static void grow_map(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 64;
    map->entries = pool_allocate(map->pool, map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void map_put(struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow_map(map);
    struct map_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}

static size_t word_count(struct bitset set)
{
    return (set.size + 63) / 64;
}

struct bitset bitset_create(struct pool *pool, unsigned size)
{
    struct bitset set = {.size = size};
    set.words = pool_allocate(pool, word_count(set), sizeof *set.words);
    return set;
}

void bitset_clear(struct bitset set)
{
    memset(set.words, 0, word_count(set) * sizeof *set.words);
}

void bitset_add(struct bitset set, unsigned member)
{
    set.words[member / 64] |= UINT64_C(1) << member % 64;
}

void bitset_remove(struct bitset set, unsigned member)
{
    set.words[member / 64] &= ~(UINT64_C(1) << member % 64);
}

bool bitset_has(struct bitset set, unsigned member)
{
    return set.words[member / 64] >> member % 64 & 1;
}

void bitset_add_all(struct bitset set, struct bitset members)
{
    for (size_t i = 0; i < word_count(set); i++)
        set.words[i] |= members.words[i];
}

unsigned bitset_first(struct bitset set)
{
    for (unsigned i = 0; i < word_count(set); i++)
        if (set.words[i])
            return 64 * i + __builtin_ctzll(set.words[i]);
    return set.size;
}

void *pool_grow(struct pool *pool, void *items, size_t count, size_t item_size)
{
    if (count & (count - 1))
        return expose_next_item(items, count, count + 1, item_size);
    size_t capacity = count ? 2 * count : 1;
    void *grown = pool_allocate(pool, capacity, item_size);
    if (count)
        memcpy(grown, items, count * item_size);
    return expose_next_item(grown, count, capacity, item_size);
}
