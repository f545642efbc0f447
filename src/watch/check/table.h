/* A hash table from numbers to pointers. Start from {0}. */
#ifndef ANYCL_WATCH_CHECK_TABLE_H
#define ANYCL_WATCH_CHECK_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct table {
    struct table_entry {
        uint64_t key;
        void *value; /* NULL if the entry is free */
    } *entries;
    size_t count, capacity;
};

void *table_get(const struct table *table, uint64_t key);

/* The value must not be NULL. Returns false if memory has run out. */
bool table_put(struct table *table, uint64_t key, void *value);

void table_remove(struct table *table, uint64_t key);

/* Frees the values too. */
void table_free(struct table *table);

#endif
