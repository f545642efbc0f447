/* Open addressing with linear probing, at most half full. */
#include "watch/check/table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static struct table_entry *find_entry(const struct table *table, uint64_t key)
{
    size_t mask = table->capacity - 1, index = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32 & mask;
    while (table->entries[index].value && table->entries[index].key != key)
        index = (index + 1) & mask;
    return &table->entries[index];
}

void *table_get(const struct table *table, uint64_t key)
{
    return table->count ? find_entry(table, key)->value : NULL;
}

static bool grow(struct table *table)
{
    struct table larger = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].value)
            *find_entry(&larger, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = larger;
    return true;
}

bool table_put(struct table *table, uint64_t key, void *value)
{
    if (2 * (table->count + 1) > table->capacity && !grow(table))
        return false;
    struct table_entry *entry = find_entry(table, key);
    table->count += !entry->value;
    *entry = (struct table_entry){key, value};
    return true;
}

/* The entries that follow it may have been pushed past its place. */
void table_remove(struct table *table, uint64_t key)
{
    if (!table_get(table, key))
        return;
    size_t index = (size_t)(find_entry(table, key) - table->entries);
    table->entries[index].value = NULL;
    table->count--;
    while (index = (index + 1) & (table->capacity - 1), table->entries[index].value) {
        struct table_entry moved = table->entries[index];
        table->entries[index].value = NULL;
        *find_entry(table, moved.key) = moved;
    }
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        free(table->entries[i].value);
    free(table->entries);
    *table = (struct table){0};
}
