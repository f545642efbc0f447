/* Moving one record for each lane of one part between memory and vectors. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_MOVE_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_MOVE_H

#include "compiler/cpu/vector/memory/pattern.h"
#include "compiler/cpu/vector/memory/window.h"
#include "compiler/cpu/vector/widener.h"

struct move {
    struct widener *widener;
    LLVMValueRef access; /* a load or store, whose address is `offset` bytes before the record */
    int64_t offset;
    bool is_store;
    bool is_linear; /* the address is, with `stride` */
    int64_t stride;
    LLVMValueRef firsts[MOST_PARTS];    /* of a linear address: that of each part's first lane */
    LLVMValueRef twist;                 /* NULL, or lane i accesses what lane i ^ twist would */
    const struct lane_pattern *pattern; /* NULL, or the elements that the lanes load instead, counted from `firsts` */
    LLVMTypeRef type;                   /* of the record's fields */
    unsigned unit, length;
    const bool *used;      /* by field; the first and the last are */
    LLVMValueRef *vectors; /* by field: given to a store, and set by a load */
    unsigned part;
    LLVMValueRef mask; /* of this part, or NULL */
};

/* accesses.c: a load or store with what LLVM knows of the aliases of the move's own. */
LLVMValueRef build_move(const struct move *move, LLVMTypeRef type, LLVMValueRef value, LLVMValueRef pointer);
LLVMValueRef build_masked_move(const struct move *move, LLVMTypeRef type, LLVMValueRef value, LLVMValueRef pointer,
                               LLVMValueRef mask);
/* accesses.c: whether only this thread uses the memory, which then has ABI_MEMORY_SLACK around it. */
bool is_thread_memory(LLVMValueRef pointer);
/* accesses.c: the address that an index, a scalar, stands for. */
LLVMValueRef build_indexed_address(struct widener *widener, const struct indexed_address *address, LLVMValueRef index);

/* linear.c */
bool is_contiguous(const struct move *move);
bool is_gapless(const struct move *move); /* every byte from the first record to the last is accessed */
bool is_dense(const struct move *move);
unsigned used_count(const struct move *move);

/* linear.c: these take the vectors of all parts, one part after another, and apply the block's mask. */
unsigned result_count(const struct move *move);
void move_linear(struct move move);
void move_under_mask(struct move move);

/* lookup.c: the same for an address that is not linear, through a window if there is one. */
void move_anywhere(struct move move);
bool has_window(const struct move *move, struct window *window);

/* streaming.c: for a move without a mask, whose stores for all parts are those that follow `before` in the
 * builder's block, or are all in that block if `before` is NULL. */
bool may_stream(const struct move *move);
void add_streaming_form(const struct move *move, LLVMValueRef before);

/* gather.c: for any addresses. */
void move_by_lanes(const struct move *move);

#endif
