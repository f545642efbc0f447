/* C computes with bytes in 32 bits, although 16 are mostly enough, and a vector holds twice as many of those. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_SHORTS_H
#define ANYCL_COMPILER_CPU_VECTOR_SHORTS_H

#include "compiler/cpu/regions/build.h"

/* Both ends belong to it. */
struct interval {
    int64_t least, greatest;
};

static inline bool is_within(struct interval interval, int64_t least, int64_t greatest)
{
    return interval.least >= least && interval.greatest <= greatest;
}

/* intervals.c: for the values of 32 bits. */
struct map find_intervals(struct backend *backend, const struct cfg *cfg);
struct interval interval_of(const struct map *intervals, LLVMValueRef value);
void refresh_interval(struct map *intervals, LLVMValueRef value); /* whose operands have been changed */

/* shorts.c: uses 16 bits wherever they do, if that is for most of the region. Returns whether it has, which outdates
 * the shapes of 32-bit values. */
bool shorten_lanes(struct backend *backend, const struct shapes *shapes);

#endif
