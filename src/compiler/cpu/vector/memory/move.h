/* Moving one record for each lane of one part between memory and vectors. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_MOVE_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_MOVE_H

#include "compiler/cpu/vector/widener.h"

enum { CACHE_LINE = 64, SMALLEST_PAGE = 4096 };

struct move {
    struct widener *widener;
    const struct access_plan *plan;
    enum access_method method; /* one of the plan's two, or what that falls back to */
    LLVMValueRef access;       /* the group's leader */
    const struct record *record;
    bool is_store;
    bool is_prefetched;              /* see prefetch_row */
    bool is_remote;                  /* it all but never runs, so short code matters and speed does not */
    LLVMValueRef firsts[MOST_PARTS]; /* of a linear address or a pattern: where each part starts */
    LLVMValueRef twist;              /* NULL, or lane i accesses what lane i ^ twist would */
    LLVMTypeRef type;                /* of the record's fields */
    LLVMValueRef *vectors;           /* by field: given to a store, and set by a load */
    unsigned part;
    LLVMValueRef mask; /* of this part, or NULL */
};

/* accesses.c: a load or store with what LLVM knows of the aliases of the move's own. */
LLVMValueRef build_move(const struct move *move, LLVMTypeRef type, LLVMValueRef value, LLVMValueRef pointer);
LLVMValueRef build_masked_move(const struct move *move, LLVMTypeRef type, LLVMValueRef value, LLVMValueRef pointer,
                               LLVMValueRef mask);
/* accesses.c: the address that an index, a scalar, stands for. */
LLVMValueRef build_indexed_address(struct widener *widener, const struct indexed_address *address, LLVMValueRef index);

/* accesses.c: the value of the part's first active lane, or of its last lane. */
LLVMValueRef build_first_active(struct widener *widener, LLVMValueRef values, unsigned part);
/* accesses.c: whether the part has an active lane, and the addresses of all those keep to the stride. It sets where the
 * part would start. */
LLVMValueRef test_agreement(struct move *move, int64_t stride);

static inline bool has_stride(const struct move *move)
{
    return move->method <= ACCESS_STRIDED;
}

static inline bool avoids_instruction(const struct move *move)
{
    return move->widener->backend->avoids_gathers && move->plan->usual == ACCESS_ANYWHERE;
}

/* These take the vectors of all parts, one part after another, and apply the block's mask. */
unsigned result_count(const struct move *move);
void move_uniform(const struct move *move);        /* linear.c */
void move_under_mask(struct move move);            /* linear.c: by the other linear methods, a pattern, or lanes */
void load_through_window(const struct move *move); /* lookup.c */

/* streaming.c: for a move without a mask, whose stores for all parts are those that follow `before` in the
 * builder's block, or are all in that block if `before` is NULL. */
bool may_stream(const struct move *move);
void add_streaming_form(const struct move *move, LLVMValueRef before);

/* prefetch.c: the second is for a move whose parts start at `firsts`, with a stride. */
void build_prefetch(const struct move *move, LLVMValueRef pointer);
bool prefetch_row(const struct move *move);     /* returns whether it did */
void prefetch_samples(const struct move *move); /* for one part, with any addresses */

/* runs.c: for a plan with runs, and a move without a mask. */
void move_in_runs(const struct move *move);

/* gather.c: for any addresses. */
void move_by_lanes(const struct move *move);

#endif
