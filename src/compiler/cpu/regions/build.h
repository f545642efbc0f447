/* One way of running a kernel: its regions between barriers, their vector variants, and the memory that they need.
 * A kernel may have several builds, among which the runtime chooses. */
#ifndef ANYCL_COMPILER_CPU_REGIONS_BUILD_H
#define ANYCL_COMPILER_CPU_REGIONS_BUILD_H

#include "compiler/cpu/lower/item.h"

/* A function that runs `lanes` neighbouring work-items and returns true. A fast one may instead give up before it has
 * done anything, and returns false. The last variant of a region never does, and honours ITEM_ACTIVE_COUNT. It is
 * empty where the others leave it nothing. */
struct variant {
    LLVMValueRef function;
    unsigned lanes;
    bool may_give_up;
};

/* Whether it is called, and not inlined: see strategy/general_variants.c. */
static inline bool is_apart(struct variant variant)
{
    return find_attribute(variant.function, LLVMAttributeFunctionIndex, "noinline");
}

/* NULL, or the widest variant for several rows at once, which follow one another in dimension 1. */
struct stack {
    LLVMValueRef function;
    unsigned row_count;
};

enum { MOST_VARIANTS = 3, MOST_PARTS = 4, MOST_LANES = 64 };

struct region {
    LLVMValueRef function; /* for one work-item */
    unsigned *successors;  /* the regions that may follow, where 0 stands for the kernel's end */
    unsigned successor_count;
    struct variant variants[MOST_VARIANTS]; /* widest first; none if the region runs as scalar code */
    unsigned variant_count;
    struct stack stack;
    bool peels_edges;    /* see loops/edges.c */
    uint64_t step_slots; /* in the context memory: see steps.h */
};

/* A value that the group has in common. The first is the number of the next region, as an i32. */
struct shared_slot {
    LLVMTypeRef type;
    uint64_t offset;
};

struct kernel_build {
    const struct item *item;
    unsigned dimension; /* along which work-items follow one another */
    bool interleaves;   /* the private memory of neighbouring work-items is laid out for vectors */
    bool vectorizes_inner_loops;

    uint64_t scratch_size, context_size; /* for each work-item */
    struct shared_slot *shared;
    unsigned shared_count;
    uint64_t shared_size;
    LLVMValueRef *subroutines; /* its own copies, callees first */
    unsigned subroutine_count;
    struct region *regions;
    unsigned region_count;

    /* Set by add_group_loops, as in struct abi_kernel. */
    LLVMValueRef run;
    unsigned lane_count;
    uint64_t private_memory_fixed, private_memory_per_item;
};

/* private.c: moves the function's private arrays off the stack. */
void place_private_arrays(struct backend *backend, struct kernel_build *build, LLVMValueRef function);

/* private.c: reserves room for each work-item in the context memory, and builds the address of this one's. */
uint64_t reserve_context(struct kernel_build *build, uint64_t size, uint64_t alignment);
LLVMValueRef build_context_address(struct backend *backend, LLVMValueRef function, uint64_t offset, uint64_t size);

/* regions.c: makes the regions from a copy of the item function. */
void split_at_barriers(struct backend *backend, struct kernel_build *build);

#endif
