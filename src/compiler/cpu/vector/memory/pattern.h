/* Addresses that are not linear, but whose lanes usually keep to a known pattern in a few neighbouring elements. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_PATTERN_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_PATTERN_H

#include "compiler/analysis/address.h"
#include "compiler/analysis/slope.h"
#include "compiler/cpu/regions/build.h"
#include "compiler/cpu/vector/memory/groups.h"

/* An index start + (counting ^ distance), in which as a rule only `counting` differs between lanes. `start` may be
 * NULL. */
struct butterfly {
    struct indexed_address address;
    LLVMValueRef start, counting, distance;
};

bool find_butterfly(const struct shapes *shapes, LLVMValueRef pointer, unsigned unit, struct butterfly *butterfly);

/* Makes (base + i) + step into base + (i + step) where i varies and the step is an edge's, since patterns and windows
 * need a uniform base. Returns whether it changed any address, which outdates the shapes. */
bool join_edge_steps(struct backend *backend, const struct shapes *shapes);

/* An address as a uniform base and one index, and how that is likely to differ between the lanes. Where it has no
 * such form, the base is NULL and the index is the pointer. */
struct indexing {
    struct indexed_address address;
    struct slope slope;
};

struct indexing find_indexing(const struct shapes *shapes, LLVMValueRef access, unsigned width);

struct lane_pattern {
    struct indexed_address address;
    uint64_t spacing;           /* what a step adds to the index, which may count bytes */
    unsigned steps[MOST_LANES]; /* from the lowest index to each lane's */
    unsigned length;            /* the greatest step, plus one */
    bool is_counting;           /* the steps are the lanes' numbers; otherwise a step is one element */
    bool has_records;           /* it is from guess_record_pattern */
};

/* Guesses at indices such as x / 2, x == 0 ? n - 1 : x - 1, or x * step, for elements of `unit` bytes. The caller must
 * test the guess. */
bool guess_pattern(const struct indexing *indexing, unsigned unit, unsigned width, struct lane_pattern *pattern);

/* The same for records that lie anywhere within `most_bytes`, as where each pair of lanes takes a block of quantised
 * weights. A step is `spacing` bytes, which divides a field, and the length includes the last record. */
bool guess_record_pattern(const struct shapes *shapes, LLVMValueRef pointer, const struct record *record,
                          unsigned width, unsigned most_bytes, struct lane_pattern *pattern);

/* certainty.c: from the lowest address to the lane's, in bytes. */
int64_t pattern_offset(const struct lane_pattern *pattern, unsigned lane);

/* certainty.c: whether the pattern holds in every vector whose lanes are all active. */
bool is_pattern_certain(const struct shapes *shapes, LLVMValueRef pointer, const struct lane_pattern *pattern,
                        unsigned width);

#endif
