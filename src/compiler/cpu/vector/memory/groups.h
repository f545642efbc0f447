/* Loads, or stores, that touch neighbouring bytes are made together: the components of a float4, the fields of a
 * struct, or a[2 * i] and a[2 * i + 1]. A vector can then move whole records and rearrange them in registers. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_GROUPS_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_GROUPS_H

#include "compiler/analysis/address.h"
#include "compiler/analysis/shape.h"

enum { MOST_RECORD_BYTES = 128 };

struct group_member {
    LLVMValueRef access;
    int64_t offset; /* from the leader's address */
};

struct access_group {
    LLVMValueRef leader; /* the access that makes them all: the first load, or the last store */
    struct group_member *members;
    unsigned member_count;
    int64_t begin, end; /* the offsets of the record that they span */
    unsigned unit;      /* the size of each scalar */
    /* Unless both are 0, the offsets hold only if the leader's index does not wrap around when these are added to it.
     * Loads count on that only where they can give up. */
    int64_t lowest_step, highest_step;
};

/* What each lane moves: `length` fields of `unit` bytes, from `begin` bytes after the leader's address. */
struct record {
    int64_t begin;
    unsigned unit, length, used_count;
    bool used[MOST_RECORD_BYTES]; /* by field; the first and the last are */
};

/* Maps each plain access of whole scalars to its group, which unless `joins` has no other member. */
struct map find_access_groups(const struct shapes *shapes, bool joins, struct pool *pool);

struct record record_of(const struct access_group *group);

/* Whether records that are `stride` bytes apart leave no byte between the first and the last untouched. */
bool is_gapless(const struct record *record, int64_t stride);

#endif
