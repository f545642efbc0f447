/* How an index or an address usually moves from one lane to the next, or from one turn of a loop to the next.
 *
 * A shape says what is certain, and has a constant stride. A slope is a guess at the rest: strides that are uniform but
 * not constant, quotients, rounded products, and corrections at an edge. Whoever relies on one for more than speed must
 * test it at run time. */
#ifndef ANYCL_COMPILER_ANALYSIS_SLOPE_H
#define ANYCL_COMPILER_ANALYSIS_SLOPE_H

#include "compiler/analysis/shape.h"

enum { MOST_SAMPLES = 64 };

struct slope {
    /* Whether `samples` are known. They are the values in a run that starts at a round number, far from any edge. */
    bool has_samples;
    int64_t samples[MOST_SAMPLES];
    double rise;      /* at most about this much in a step, on average; infinite if it may jump or fall */
    uint64_t granule; /* a power of two that divides every step, or 0 if it does not move */
    bool has_factor;  /* a uniform factor that is not constant has been taken for 1 */
    bool has_stairs;  /* its steps differ even far from any edge */
    bool is_rounded;  /* it has been a float, or a test's result */
    bool is_divided;  /* by a uniform value that is not constant */
    bool is_recalled; /* from private memory */
};

/* Over the first `count` lanes. */
struct slope slope_across_lanes(const struct shapes *shapes, LLVMValueRef value, unsigned count);

/* Whether each turn of the loop adds the same constant to the value. Wrapping is ignored. */
bool find_turn_step(const struct shapes *shapes, const struct loop *loop, LLVMValueRef value, int64_t *step);

/* Whether the value is one of two uniform ones, chosen by a test of the id, as is `x == last ? 0 : 1`. */
bool is_edge_step(const struct shapes *shapes, LLVMValueRef value);

/* What a phi starts with, if each turn of its loop adds `*step` to it, or else NULL. */
LLVMValueRef find_counter_start(LLVMValueRef phi, LLVMValueRef *step);

#endif
