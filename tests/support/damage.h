/* Damages bytes in the ways that disks, networks and editors do, the same on every machine. */
#ifndef ANYCL_TESTS_SUPPORT_DAMAGE_H
#define ANYCL_TESTS_SUPPORT_DAMAGE_H

#include "support/random.h"

#include <string.h>

enum { DAMAGE_GROWTH = 64 };

enum damage_kind { FLIPPED_BIT, EXTREME_BYTE, NOISE, ZEROS, CUT_SHORT, PART_LOST, PART_REPEATED, DAMAGE_KINDS };

/* Needs room for DAMAGE_GROWTH more bytes, and returns the new size. By chance, nothing may change. */
static inline size_t damage(unsigned char *data, size_t size, uint64_t *state)
{
    if (!size)
        return 0;
    size_t at = random_below(state, size), rest = size - at;
    size_t length = 1 + random_below(state, rest < DAMAGE_GROWTH ? rest : DAMAGE_GROWTH);
    switch (random_below(state, DAMAGE_KINDS)) {
    case FLIPPED_BIT:
        data[at] ^= (unsigned char)(1u << random_below(state, 8));
        return size;
    case EXTREME_BYTE:
        data[at] = (unsigned char)"\x00\x01\x7f\x80\xff"[random_below(state, 5)];
        return size;
    case NOISE:
        for (size_t i = 0; i < length; i++)
            data[at + i] = (unsigned char)random_below(state, 256);
        return size;
    case ZEROS:
        memset(data + at, 0, length);
        return size;
    case CUT_SHORT:
        return at;
    case PART_LOST:
        memmove(data + at, data + at + length, rest - length);
        return size - length;
    default:
        memmove(data + at + length, data + at, rest);
        return size + length;
    }
}

#endif
