/* Gives loads back to the branches that they came from.
 *
 * Where two branches end in like loads, LLVM merges each pair, and lets the branches choose only the address. With a
 * block of pixels that is read with or without clamping, every address then needs two registers and two additions,
 * where it was a constant offset in the instruction. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <stdlib.h>

/* A few loads are better merged, since lanes that took both branches then wait for memory only once. */
enum { FEWEST_LOADS = 8 };

static bool is_constant_offset(LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) && LLVMGetNumOperands(pointer) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(pointer, 1));
}

static bool is_merged_load(LLVMValueRef load)
{
    LLVMValueRef phi = LLVMIsALoadInst(load) ? LLVMIsAPHINode(access_pointer(load)) : NULL;
    if (!phi || LLVMGetInstructionParent(phi) != LLVMGetInstructionParent(load) || LLVMGetNextUse(LLVMGetFirstUse(phi)))
        return false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))) != 1)
            return false;
    return true;
}

static bool has_constant_offset(LLVMValueRef addresses)
{
    for (unsigned i = 0; i < LLVMCountIncoming(addresses); i++)
        if (is_constant_offset(LLVMGetIncomingValue(addresses, i)))
            return true;
    return false;
}

/* A load extends a small integer for nothing, so that goes with it. */
static LLVMValueRef result_of(LLVMValueRef load)
{
    LLVMUseRef use = LLVMGetFirstUse(load);
    LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    return user && (LLVMIsAZExtInst(user) || LLVMIsASExtInst(user)) ? user : load;
}

static void split_load(LLVMBuilderRef builder, LLVMValueRef load)
{
    LLVMValueRef addresses = access_pointer(load), result = result_of(load);
    LLVMPositionBuilderBefore(builder, addresses);
    LLVMValueRef values = LLVMBuildPhi(builder, LLVMTypeOf(result), "");
    for (unsigned i = 0; i < LLVMCountIncoming(addresses); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(addresses, i);
        LLVMValueRef copy = LLVMInstructionClone(load);
        LLVMSetOperand(copy, 0, LLVMGetIncomingValue(addresses, i));
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(from));
        LLVMInsertIntoBuilder(builder, copy);
        if (result != load)
            copy = LLVMBuildCast(builder, opcode_of(result), copy, LLVMTypeOf(result), "");
        LLVMAddIncoming(values, &copy, &from, 1);
    }
    replace_instruction(result, values);
    if (result != load)
        LLVMInstructionEraseFromParent(load);
    LLVMInstructionEraseFromParent(addresses);
}

static void split_loads_of(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    LLVMValueRef *loads = NULL;
    size_t count = 0, offset_count = 0;
    for (LLVMValueRef next = first_after_phis(block); next && !has_side_effects(next);
         next = LLVMGetNextInstruction(next))
        if (is_merged_load(next))
            APPEND(loads, count, next);
    for (size_t i = 0; i < count; i++)
        offset_count += has_constant_offset(access_pointer(loads[i]));
    for (size_t i = 0; offset_count >= FEWEST_LOADS && i < count; i++)
        split_load(builder, loads[i]);
    free(loads);
}

void split_merged_loads(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            split_loads_of(builder, block);
    LLVMDisposeBuilder(builder);
}
