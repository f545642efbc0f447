/* The cache of first-run builds: a file for each key, in the folder "programs" of the cache folder.
 *
 * An entry is a compiler's reply, after a checksum that ties it to its key. For a driver's build, the reply's `bundle`
 * is the driver's binary. Entries are replaced whole and never changed, so processes need no lock. Nothing here can
 * fail: whatever goes wrong, the build just finds no entry. */
#ifndef ANYCL_RUNTIME_PROGRAMS_SOURCE_CACHE_H
#define ANYCL_RUNTIME_PROGRAMS_SOURCE_CACHE_H

#include "bundle/format/protocol.h"
#include "runtime/core/cache_folder.h"

bool anycl__cache_is_on(void);

/* Finds a sound entry whose headers and tools have not changed. It points into `pool`. */
bool anycl__cache_find(struct hash key, struct pool *pool, struct compiler_reply *entry);

/* Stores the entry, without its module and the lines of source that its log quotes. */
void anycl__cache_store(struct hash key, const struct compiler_reply *entry);

/* Checks and reads the bytes of an entry's file. It points into them and into `pool`. */
bool anycl__cache_read_entry(struct hash key, struct bytes bytes, struct pool *pool, struct compiler_reply *entry);

struct cache_usage {
    size_t entry_count;
    uint64_t size;
};

/* In bytes: ANYCL_CACHE_SIZE, or the default. */
uint64_t anycl__cache_limit(void);

/* Removes the entries that were used longest ago until the rest fit in `limit` bytes, and says what is left. Returns
 * false, with errno set, if the folder cannot be read or an entry cannot be removed. */
bool anycl__cache_trim(const char *part, uint64_t limit, struct cache_usage *usage);

#endif
