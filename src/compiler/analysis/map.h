/* A hash map from pointers to pointers, and a set of small numbers. Both live in a pool. Neither can be walked in
 * the order of addresses, which keeps the compiler's output reproducible. */
#ifndef ANYCL_COMPILER_ANALYSIS_MAP_H
#define ANYCL_COMPILER_ANALYSIS_MAP_H

#include "compiler/support/memory.h"

#include <stdint.h>

/* Start from {.pool = pool}. */
struct map {
    struct pool *pool;
    struct map_entry *entries;
    size_t count, capacity;
};

/* NULL if the key is absent. */
void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, void *value);

struct bitset {
    uint64_t *words;
    unsigned size;
};

struct bitset bitset_create(struct pool *pool, unsigned size);
void bitset_clear(struct bitset set);
void bitset_add(struct bitset set, unsigned member);
void bitset_remove(struct bitset set, unsigned member);
bool bitset_has(struct bitset set, unsigned member);
void bitset_add_all(struct bitset set, struct bitset members);

/* The least member, or set.size if there is none. */
unsigned bitset_first(struct bitset set);

/* Like APPEND, for an array in a pool. */
void *pool_grow(struct pool *pool, void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

#define POOL_APPEND(pool, items, count, ...)                            \
    do {                                                                \
        (items) = pool_grow((pool), (items), (count), sizeof *(items)); \
        (items)[count] = (__VA_ARGS__);                                 \
        (count)++;                                                      \
    } while (0)

#endif
