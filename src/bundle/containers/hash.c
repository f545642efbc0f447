/* Hashes, and an index of them. */
#include "bundle/containers/hash.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1     /* a third of the size, at the same speed on long inputs */
#define XXH_FORCE_MEMORY_ACCESS 0 /* its default for GCC on Arm breaks the aliasing rules */
#include <xxhash.h>

enum { FIRST_INDEX_CAPACITY = 16 };

struct hash_slot {
    struct hash hash;
    uint32_t number_plus_one; /* 0 in an empty slot */
};

struct hash anycl__hash(const void *data, size_t size)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
    struct hash hash;
    memcpy(hash.bytes, canonical.digest, HASH_SIZE);
    return hash;
}

struct hash anycl__hash_extend(struct hash before, const void *data, size_t size)
{
    struct hash pair[2] = {before, anycl__hash(data, size)};
    return anycl__hash(pair, sizeof pair);
}

struct hash anycl__hash_extend_text(struct hash before, const char *text)
{
    return anycl__hash_extend(before, text ? text : "", text ? strlen(text) : 0);
}

bool anycl__hash_equal(struct hash a, struct hash b)
{
    return memcmp(a.bytes, b.bytes, HASH_SIZE) == 0;
}

void anycl__hash_format(struct hash hash, char text[HASH_TEXT_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < HASH_SIZE; i++) {
        text[2 * i] = digits[hash.bytes[i] >> 4];
        text[2 * i + 1] = digits[hash.bytes[i] & 15];
    }
    text[HASH_TEXT_SIZE - 1] = '\0';
}

static struct hash_slot *find_slot(struct hash_slot *slots, size_t capacity, struct hash hash)
{
    size_t position;
    memcpy(&position, hash.bytes, sizeof position);
    for (;; position++) {
        struct hash_slot *slot = &slots[position & (capacity - 1)];
        if (!slot->number_plus_one || anycl__hash_equal(slot->hash, hash))
            return slot;
    }
}

static bool grow_index(struct hash_index *index)
{
    size_t capacity = index->capacity ? 2 * index->capacity : FIRST_INDEX_CAPACITY;
    struct hash_slot *slots = calloc(capacity, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].number_plus_one)
            *find_slot(slots, capacity, index->slots[i].hash) = index->slots[i];
    free(index->slots);
    index->slots = slots;
    index->capacity = capacity;
    return true;
}

bool anycl__hash_index_add(struct hash_index *index, struct hash hash, uint32_t *number)
{
    if (index->failed || (2 * (size_t)index->count >= index->capacity && !grow_index(index))) {
        index->failed = true;
        return false;
    }
    struct hash_slot *slot = find_slot(index->slots, index->capacity, hash);
    bool is_new = !slot->number_plus_one;
    if (is_new)
        *slot = (struct hash_slot){hash, ++index->count};
    if (number)
        *number = slot->number_plus_one - 1;
    return is_new;
}

void anycl__hash_index_free(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}
