/* The vectoriser: from a region's function for one work-item, variants that run many side by side. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_VECTOR_H
#define ANYCL_COMPILER_CPU_VECTOR_VECTOR_H

#include "compiler/cpu/regions/build.h"

/* A copy of a region's function, of scalars alone and in the form that the analyses need. */
const struct cfg *prepare_region(struct backend *backend, LLVMValueRef function);

/* Makes selects of the divergent branches that lead only to a little arithmetic. Returns whether there were any, which
 * outdates the graph. */
bool flatten_branches(struct backend *backend, const struct shapes *shapes);

/* Computes 32 bits of the varying 64-bit values whose upper half does not matter, and 16 bits of arithmetic on
 * bytes. Returns whether there were any, which outdates the shapes. */
bool narrow_lanes(struct backend *backend, const struct shapes *shapes);

/* Unrolls the loops in which each work-item walks along a row of its own, so that its accesses form groups. Returns the
 * most turns that one now takes at once. If that is not 1, the function has a new graph. */
unsigned unroll_row_walks(struct backend *backend, const struct shapes *shapes, unsigned width,
                          const struct cfg **unrolled);

/* Orders the independent chains of arithmetic so that they need few registers. Returns whether there are
 * enough of them for one part to keep the processor busy. The shapes stay valid. */
bool order_for_registers(struct backend *backend, const struct shapes *shapes);

/* Why the region must run as scalar code, and where, or NULL. */
const char *find_obstacle(const struct cfg *cfg, struct pool *pool, LLVMValueRef *instruction);

/* A variant whose vectors have `width` lanes. It is a fast one if the shapes were found with SPECULATE_GIVE_UP. */
struct variant widen_region(struct backend *backend, const struct item *item, const struct shapes *shapes,
                            unsigned width);

#endif
