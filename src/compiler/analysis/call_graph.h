/* Chooses which of a kernel's functions to keep apart, so that its code grows in step with its source.
 *
 * A small kernel has everything inlined. In a larger one, the function whose copies would take the most room is kept,
 * again and again, until the rest is small. */
#ifndef ANYCL_COMPILER_ANALYSIS_CALL_GRAPH_H
#define ANYCL_COMPILER_ANALYSIS_CALL_GRAPH_H

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"

struct inlining_policy {
    double largest_inlined, smallest_kept, least_saving; /* in scalar operations */
    double largest_doubled; /* two copies at most double the code, and each gains from its caller's constants */
    LLVMValueRef (*inlinable_callee)(LLVMValueRef instruction);
    bool (*belongs_in_kernel)(LLVMValueRef instruction); /* its function and all callers of that are inlined */
    bool (*can_be_kept)(LLVMValueRef function);          /* NULL if all can */
    bool (*asks_to_be_kept)(LLVMValueRef function);      /* NULL if none does */
};

struct graph_function {
    LLVMValueRef llvm;
    struct graph_function **callees; /* one for each call */
    unsigned callee_count;
    double own_size, size, copy_count; /* the second is with all that is inlined into it */
    double own_length, length;         /* the same, with an operation on OpenCL vectors as one */
    bool is_open;                      /* the search is within it */
    bool must_be_inlined, is_kept, reaches_kept;
};

struct call_graph {
    const struct inlining_policy *policy;
    struct map by_llvm;
    struct graph_function **order; /* callees first, and so the kernel last */
    unsigned count;
    bool has_cycle;
};

/* Changes no code. */
struct call_graph choose_kept_functions(LLVMValueRef kernel, const struct inlining_policy *policy, struct pool *pool);

#endif
