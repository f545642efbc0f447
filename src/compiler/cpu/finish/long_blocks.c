/* Instruction selection and scheduling take quadratic time in a block's length, so a very long one is cut up. */
#include "compiler/cpu/passes.h"

enum { LONGEST_BLOCK = 1500 };

/* LLVM joins a block to its only predecessor, unless its address has been taken. */
static void keep_apart(LLVMBasicBlockRef block)
{
    LLVMBlockAddress(LLVMGetBasicBlockParent(block), block);
}

void cut_long_blocks(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        LLVMBasicBlockRef last_head = NULL;
        unsigned left = 0, length = 0;
        FOR_EACH_INSTRUCTION (instruction, block)
            left++;
        for (LLVMValueRef next = first_after_phis(block); next && left > LONGEST_BLOCK;
             next = LLVMGetNextInstruction(next), left--) {
            length = LLVMIsAAllocaInst(next) ? 0 : length + 1; /* these stay in the entry block */
            if (length < LONGEST_BLOCK)
                continue;
            LLVMBasicBlockRef head = split_before(backend, next);
            LLVMBuildBr(backend->builder, block);
            if (last_head)
                keep_apart(head);
            last_head = head;
            length = 0;
        }
        if (last_head)
            keep_apart(block);
    }
}
