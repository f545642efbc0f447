/* Tidies the inline assembly that the functions of sub-groups leave, which LLVM cannot look into. */
#include "compiler/gpu/nvidia/nvidia.h"

#include <string.h>

bool is_assembly(LLVMValueRef instruction, const char *start)
{
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    return length >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

/* The author's own assembly may branch or leave. */
static bool may_part_lanes(LLVMValueRef instruction)
{
    return is_assembly(instruction, "") && !is_assembly(instruction, "shfl.sync.idx.b32 $0, $1, $2, 31, $3;");
}

static void share_in_block(LLVMBasicBlockRef block)
{
    LLVMValueRef mask = NULL;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (!is_assembly(instruction, "activemask.b32 $0;"))
            mask = may_part_lanes(instruction) ? NULL : mask;
        else if (mask && LLVMGetCalledValue(mask) == LLVMGetCalledValue(instruction))
            replace_instruction(instruction, mask);
        else
            mask = instruction;
    }
}

void share_active_masks(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            share_in_block(block);
}
