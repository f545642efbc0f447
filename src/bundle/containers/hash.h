/* XXH3-128, for checksums and keys. It catches accidents, not forgery. */
#ifndef ANYCL_BUNDLE_CONTAINERS_HASH_H
#define ANYCL_BUNDLE_CONTAINERS_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HASH_SIZE = 16, HASH_TEXT_SIZE = 2 * HASH_SIZE + 1 };

struct hash {
    uint8_t bytes[HASH_SIZE]; /* in xxHash's canonical order, the same on every machine */
};

struct hash anycl__hash(const void *data, size_t size);

/* The hash of a sequence of parts: what came before, then `data`. Parts never run into each other. */
struct hash anycl__hash_extend(struct hash before, const void *data, size_t size);

/* The same with a string, less its NUL. NULL counts as "". */
struct hash anycl__hash_extend_text(struct hash before, const char *text);

bool anycl__hash_equal(struct hash a, struct hash b);

/* In lower-case hexadecimal. */
void anycl__hash_format(struct hash hash, char text[HASH_TEXT_SIZE]);

/* Numbers distinct hashes from 0, in the order that they are added. Start from {0}. */
struct hash_index {
    struct hash_slot *slots;
    size_t capacity;
    uint32_t count;
    bool failed; /* memory ran out, and nothing more is added */
};

/* Returns whether the hash is new. `number` may be NULL. */
bool anycl__hash_index_add(struct hash_index *index, struct hash hash, uint32_t *number);
void anycl__hash_index_free(struct hash_index *index);

#endif
