/* A loop within one work-item whose turns can be the lanes of a vector. Kernels that were tuned for CPUs have few
 * work-items and such loops.
 *
 * What a turn hands to the next, such as a sum, stays serial: the vector code leaves each lane's terms in memory, and a
 * scalar loop then applies them in order. So results are those of the plain loop, to the bit. */
#ifndef ANYCL_COMPILER_CPU_LOOPS_TURNS_H
#define ANYCL_COMPILER_CPU_LOOPS_TURNS_H

#include "compiler/cpu/regions/build.h"

/* Accesses whose addresses are a constant apart, and move by `step` bytes in each turn. */
struct sweep {
    LLVMValueRef access;
    int64_t step, begin, end; /* the bytes that one turn spans, from the access's address */
    bool writes;
};

struct turns {
    const struct cfg *cfg;
    const struct loop *loop;
    const struct block *preheader;
    struct map steps; /* of the header's phis that count, as constants */

    /* The loop goes on while `tested`, which rises by `step`, is below `bound`, or with `is_inclusive` at most that. */
    LLVMValueRef counter, tested, bound;
    int64_t step;
    bool is_inclusive;

    struct map is_serial; /* the header's other phis, and all that depends on them */
    LLVMValueRef *serial; /* in order */
    LLVMValueRef *terms;  /* what the serial instructions take from the rest of the turn */
    struct sweep *sweeps; /* those that may overlap, which a test before the loop must rule out */
    unsigned serial_count, term_count, sweep_count;
};

/* independence.c: fills in as far as `is_inclusive`. Returns false unless the loop ends only by counting up to a bound.
 */
bool find_counted_turns(struct backend *backend, const struct cfg *cfg, const struct loop *loop, struct turns *turns);

/* independence.c: returns false unless the turns can run side by side. The function must be normalised. */
bool find_independent_turns(struct backend *backend, const struct cfg *cfg, const struct loop *loop,
                            struct turns *turns);

/* independence.c: whether a test must show that the two do not overlap. */
bool may_collide(const struct sweep *a, const struct sweep *b);

/* One turn as a function. It has the region's parameters, then the place for its terms and its lane, then `inputs`. */
struct turn_function {
    LLVMValueRef function;
    const struct shape *shapes; /* of its parameters */
    LLVMValueRef *inputs;       /* the header's counting phis, and what the loop uses from before it */
    unsigned input_count;
};

/* turns.c: an i64, for the end of the preheader. It is right if `is_usual`: there are a few turns at least, and the
 * counter and its bound are neither negative nor near wrapping around. */
LLVMValueRef build_turn_count(struct backend *backend, const struct turns *turns, LLVMValueRef *is_usual);

/* turns.c */
struct turn_function outline_turn(struct backend *backend, const struct turns *turns);

/* turns.c: puts a loop over the variant, made from the turn function with a mask, beside the plain loop. */
void add_wide_loop(struct backend *backend, const struct turns *turns, const struct turn_function *turn,
                   struct variant variant);

#endif
