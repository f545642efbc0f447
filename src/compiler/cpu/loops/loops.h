/* The loops over groups and work-items, which turn a build's regions into a run function. */
#ifndef ANYCL_COMPILER_CPU_LOOPS_LOOPS_H
#define ANYCL_COMPILER_CPU_LOOPS_LOOPS_H

#include "compiler/cpu/regions/build.h"

/* row_bounds.c: NULL, or a function with the region's parameters whose result, an i64, says how many work-items from
 * the start of a row can have anything to do. At least one of the group must run the region even so. */
LLVMValueRef add_row_bound(struct backend *backend, LLVMValueRef region, unsigned dimension);

/* rows.c: a function that runs a region for a group, given the parameters of the group's first work-item. */
LLVMValueRef add_row_loops(struct backend *backend, const struct kernel_build *build, const struct region *region);

/* edges.c: whether the region is a stencil's, whose rows may have their ends run as scalar code. */
bool may_peel_edges(const struct item *item, const struct region *region, const struct shapes *widest);

/* independence.c: bits for the orders of two operands, and those in which a comparison of them holds. */
enum { BELOW = 1, EQUAL = 2, ABOVE = 4, ANY_ORDER = 7 };
unsigned comparison_orders(LLVMIntPredicate predicate);

/* sub_groups.c: the same for a kernel with sub-groups. */
LLVMValueRef add_sub_group_loops(struct backend *backend, const struct kernel_build *build,
                                 const struct region *region);

/* lockstep.c: gives a scalar region a variant in which a few work-items run in step, if its loops work on OpenCL
 * vectors and leave registers for that. Where the work-items may be few, scalar loops get two. */
bool add_lockstep_variant(struct backend *backend, struct region *region, bool may_be_few);

/* lockstep.c: the same for a variant whose shapes are taken from row to row, if the rows stay in step. */
struct stack build_rows_in_step(struct backend *backend, const struct shapes *shapes);

/* stacks.c */
bool has_stack(const struct kernel_build *build);

/* group.c: the most work-items that the build runs at once. */
unsigned count_lanes(const struct kernel_build *build);

#endif
