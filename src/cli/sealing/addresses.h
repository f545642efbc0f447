/* Where the pointers in a linked program's data lead. */
#ifndef ANYCL_CLI_SEALING_ADDRESSES_H
#define ANYCL_CLI_SEALING_ADDRESSES_H

#include "bundle/containers/buffer.h"

#include <stdint.h>

enum { MOST_SEGMENTS = 32 };

struct address_map {
    struct {
        uint64_t address, offset, size;
    } segments[MOST_SEGMENTS];
    size_t count;
    uint64_t mask; /* the bits of a stored pointer that are its address */
};

/* Takes one program of 64 bits, and not a universal file. The map of anything else is empty. */
struct address_map map_addresses(struct bytes file);

/* The offset in the file of what a stored pointer points to, or 0. */
uint64_t offset_of_pointer(const struct address_map *map, uint64_t pointer);

#endif
