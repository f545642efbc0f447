/* An item function is a kernel as one work-item runs it: all that it may ask about its launch is a parameter. Regions
 * and their vector variants have the same parameters. So have subroutines, the functions that are not inlined, ahead of
 * their own. */
#ifndef ANYCL_COMPILER_CPU_LOWER_ITEM_H
#define ANYCL_COMPILER_CPU_LOWER_ITEM_H

#include "compiler/analysis/shape.h"
#include "compiler/cpu/backend.h"

enum item_parameter {
    /* 32-bit integers. The first four stand for three parameters each, by dimension. */
    ITEM_LOCAL_ID,
    ITEM_NARROW_GLOBAL_ID = ITEM_LOCAL_ID + 3, /* the low half, which no vector's lanes wrap around in */
    ITEM_LOCAL_SIZE = ITEM_NARROW_GLOBAL_ID + 3,
    ITEM_ENQUEUED_SIZE = ITEM_LOCAL_SIZE + 3,
    ITEM_WORK_DIM = ITEM_ENQUEUED_SIZE + 3,
    ITEM_ACTIVE_COUNT, /* the lanes that hold a work-item */

    /* 64-bit integers. The first five go by dimension. */
    ITEM_GLOBAL_ID,
    ITEM_GROUP_ID = ITEM_GLOBAL_ID + 3,
    ITEM_GLOBAL_SIZE = ITEM_GROUP_ID + 3,
    ITEM_GROUP_COUNT = ITEM_GLOBAL_SIZE + 3,
    ITEM_GLOBAL_OFFSET = ITEM_GROUP_COUNT + 3,
    ITEM_INDEX = ITEM_GLOBAL_OFFSET + 3, /* its place in the context memory, which has room for ITEM_PITCH */
    ITEM_PITCH,
    ITEM_LANE, /* its place in the scratch memory, which has room for ITEM_LANE_COUNT */
    ITEM_LANE_COUNT,
    ITEM_LOCAL_MEMORY_SIZE,
    ITEM_PRIVATE_MEMORY_SIZE, /* of the scratch memory and the context memory after it */
    ITEM_FLAGS,               /* enum abi_launch_flag */

    /* Pointers. */
    ITEM_LAUNCH,
    ITEM_LOCAL_MEMORY,
    ITEM_SCRATCH,
    ITEM_CONTEXT,
    ITEM_SHARED_IN, /* the values that the whole group has in common, as a region finds them and as it leaves them */
    ITEM_SHARED_OUT,

    ITEM_ARGUMENTS /* the kernel's own; a struct is a pointer into the argument block */
};

struct item_argument {
    uint32_t offset, alignment; /* in the argument block */
    bool is_in_place;           /* the parameter points to it */
};

/* What an item's lanes span: see spans/spans.h. */
enum span_kind { NO_SPAN, SPAN_GROUPS, SPAN_ROWS_OF_GROUP, SPAN_ROWS_OF_RANGE };

struct span {
    enum span_kind kind;
    unsigned size[3];     /* as in compiler_request.span_size */
    unsigned digit_count; /* the ids that the position stands for: by dimension, or the local id and the group's */
};

struct item {
    const char *name;
    LLVMValueRef function;
    struct item_argument *arguments;
    unsigned argument_count, argument_block_size;
    unsigned required_size[3]; /* or zeros */
    unsigned sub_group_size;
    bool has_uniform_groups;
    LLVMValueRef checks; /* NULL, or its constant struct check_kernel */

    /* Known once it has been lowered. */
    uint64_t local_memory_size;
    struct abi_privatized_atomic *privatized;
    unsigned privatized_count;
    uint64_t outputs; /* see find_outputs */
    bool has_barriers;
    bool has_atomics, may_run_alone; /* as in enum abi_kernel_flag */
    bool may_wait;                   /* for another group */
    bool has_sub_groups;             /* see sub_groups/sub_groups.h */
    bool prints, has_loops;          /* these and the sizes count the subroutines too */
    unsigned code_size;              /* in instructions */
    double inlined_size;             /* with every call counted as what it runs */
    bool is_group_independent;       /* as in enum abi_kernel_flag */
    bool is_lone;                    /* see lone_items.c */
    struct span span;
    bool is_tuned_for_cpus;    /* it is a twin of a kernel that requires groups of one */
    bool is_spare;             /* its twin is all but sure to run every launch, so it is not worth vectors */
    bool has_spare;            /* it is that twin */
    bool has_distinct_buffers; /* it is only for launches with ABI_LAUNCH_DISTINCT_BUFFERS */
};

/* Makes a function that calls the kernel. It must come before the module is retargeted. */
struct item *begin_item(struct backend *backend, LLVMValueRef kernel);

/* Tells LLVM the bounds of the ids and sizes. */
void describe_ranges(struct backend *backend, const struct item *item);

#define MAY_RUN_ALONE_MARK MARK_PREFIX "may-run-alone" /* on the run functions of such an item */
#define SUBROUTINE_MARK MARK_PREFIX "subroutine"

static inline bool is_subroutine(LLVMValueRef function)
{
    return has_mark(function, SUBROUTINE_MARK);
}

/* NULL unless the value is a call of one. */
LLVMValueRef called_subroutine(LLVMValueRef value);

bool uses_local_memory(LLVMValueRef function);

/* Whether the kernel asks for its ids in that dimension, and whether its groups are likely to have many short rows. */
bool uses_parameter(LLVMValueRef function, unsigned parameter);
bool uses_dimension(LLVMValueRef function, unsigned dimension);
bool is_tiled(const struct item *item);

/* A bit for each dimension whose ids a value of the function may derive from. */
unsigned find_dimensions(LLVMValueRef function, LLVMValueRef value, struct pool *pool);

/* Whether its author has filled the registers already. */
bool works_on_wide_vectors(LLVMValueRef function);

/* The shapes of a function's parameters in a vector that runs along `dimension`, or across the whole group. */
enum { WHOLE_GROUP = 3 };
const struct shape *parameter_shapes(struct backend *backend, LLVMValueRef function, unsigned dimension);

#endif
