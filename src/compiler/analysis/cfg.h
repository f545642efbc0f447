/* A function's reachable blocks, with their dominators and loops. Editing the function's branches makes it stale. */
#ifndef ANYCL_COMPILER_ANALYSIS_CFG_H
#define ANYCL_COMPILER_ANALYSIS_CFG_H

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"

struct block {
    LLVMBasicBlockRef llvm;
    unsigned index;
    struct block **predecessors, **successors; /* successors are in the terminator's order */
    unsigned predecessor_count, successor_count;
    struct block *dominator; /* the immediate one, or NULL for the entry */
    struct loop *loop;       /* the innermost one, or NULL */
};

struct loop {
    unsigned index;
    struct block *header, *last; /* the loop is the blocks from the one to the other */
    struct loop *parent;
    struct block **exits; /* the blocks outside that it branches to, each once */
    unsigned exit_count;
};

struct cfg {
    LLVMValueRef function;
    /* Only back edges lead backwards. Each loop is contiguous, and so are the blocks that any one block dominates,
     * except that those outside its loop follow the loop. */
    struct block **blocks;
    struct loop **loops; /* inner loops first */
    unsigned block_count, loop_count;
    unsigned instruction_count; /* when the graph was made */
    struct map by_llvm;
};

/* Whether every loop has one entry. */
bool is_reducible(LLVMValueRef function);

/* The function's control flow must be reducible. */
struct cfg *cfg_build(LLVMValueRef function, struct pool *pool);

/* NULL if the block is unreachable. */
struct block *cfg_block(const struct cfg *cfg, LLVMBasicBlockRef llvm);

/* The block of an instruction, or NULL for any other value. */
struct block *cfg_block_of(const struct cfg *cfg, LLVMValueRef value);

/* A NULL loop stands for the whole function, and a NULL block is in no loop. */
bool loop_contains(const struct loop *loop, const struct block *block);

bool is_loop_header(const struct block *block);

/* The blocks at whose start the instruction's value is still to be used. */
struct bitset live_in_blocks(const struct cfg *cfg, LLVMValueRef instruction, struct pool *pool);

#endif
