/* The values that a work-item still needs after a barrier, and where it keeps them meanwhile. */
#ifndef ANYCL_COMPILER_CPU_REGIONS_LIVE_VALUES_H
#define ANYCL_COMPILER_CPU_REGIONS_LIVE_VALUES_H

#include "compiler/cpu/regions/build.h"

struct barrier {
    LLVMBasicBlockRef before, after; /* the one ends with the barrier, and alone leads to the other */
};

struct live_value {
    LLVMValueRef variable;        /* an alloca that has taken the value's place in the function */
    LLVMBasicBlockRef definition; /* the block that stores to it */
    struct bitset barriers;       /* those that it crosses */
    bool is_shared;
    uint64_t offset;    /* in the shared values, or else in the context memory */
    struct shape shape; /* along a row of work-items */
};

struct live_values {
    struct live_value *list;
    unsigned count;
    bool are_convergent; /* no work-item can return while others go on to a barrier */
};

/* Edits the function so that nothing but the live_values' variables carries a value over a barrier. */
struct live_values find_live_values(struct backend *backend, struct kernel_build *build, LLVMValueRef function,
                                    const struct barrier *barriers, unsigned barrier_count);

/* junctions.c: keeps the regions' overlap small. */
void add_barriers_at_junctions(struct backend *backend, LLVMValueRef function);

uint64_t reserve_shared(struct backend *backend, struct kernel_build *build, LLVMTypeRef type);

/* These build, in a region's function, the loads and the stores that move a live_value value. */
LLVMValueRef build_restore(struct backend *backend, const struct kernel_build *build,
                           const struct live_value *live_value);
void build_save(struct backend *backend, const struct kernel_build *build, const struct live_value *live_value,
                LLVMValueRef value);

#endif
