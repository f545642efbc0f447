/* Subroutines are widened as functions. One runs a single vector of work-items, under a mask that has an active lane.
 */
#ifndef ANYCL_COMPILER_CPU_VECTOR_CALLS_H
#define ANYCL_COMPILER_CPU_VECTOR_CALLS_H

#include "compiler/cpu/vector/vector.h"

/* A subroutine for arguments of certain shapes. Calls whose arguments have those shapes share it. */
struct call_form {
    const struct shapes *shapes; /* its request has those of the parameters */
    LLVMValueRef function;       /* NULL until a call has been widened */
    double cost;                 /* for the cost model to remember, or 0 */
    struct call_form *next;
};

struct subroutine {
    const struct cfg *cfg; /* of a copy that is prepared for widening, or NULL if it must run for each lane in turn */
    struct call_form *forms;
    /* For the cost model to remember, or zeros. */
    double scalar_cost, work_by_size[3];
};

struct subroutine *find_subroutine(struct backend *backend, LLVMValueRef function);

/* NULL unless the instruction is a call that the lanes make together. */
struct call_form *find_call_form(struct backend *backend, const struct shapes *shapes, LLVMValueRef instruction,
                                 unsigned width);

#endif
