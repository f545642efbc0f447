/* Addresses that are not linear, but whose lanes usually keep to a known pattern in a few neighbouring elements. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_PATTERN_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_PATTERN_H

#include "compiler/analysis/address.h"
#include "compiler/cpu/regions/build.h"

/* Whether the address is that of a[i ^ d], with elements of `unit` bytes, a counting i, and a uniform a and d. */
bool find_butterfly(const struct shapes *shapes, LLVMValueRef pointer, unsigned unit, struct indexed_address *address);

/* Whether the value is one of two uniform ones, chosen by a test of the id, as is `x == last ? 0 : 1`. */
bool is_edge_step(const struct shapes *shapes, LLVMValueRef value);

/* Makes (base + i) + step into base + (i + step) where i varies and the step is an edge's, since patterns and windows
 * need a uniform base. Returns whether it changed any address, which outdates the shapes. */
bool join_edge_steps(struct backend *backend, const struct shapes *shapes);

struct lane_pattern {
    struct indexed_address address;
    unsigned steps[MOST_LANES]; /* each lane's index less the lowest */
    unsigned length;            /* the greatest step, plus one */
    bool is_counting;           /* the steps are the lanes' numbers */
};

/* Guesses at indices such as x / 2, x == 0 ? n - 1 : x - 1, or x * step. The caller must test the guess. A store gets
 * only a counting pattern. */
bool guess_pattern(const struct shapes *shapes, LLVMValueRef access, unsigned width, struct lane_pattern *pattern);

#endif
