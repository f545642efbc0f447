/* LLVM 22's pass x86-compress-evex deletes the setting of a mask register once it has found another way to get its
 * bits. It overlooks a reader that also writes the register, as a gather does, which then runs under a stale mask. No
 * option turns that off. But it spares any register that another block reads, so here a block pretends to read all. */
#include "compiler/cpu/passes.h"

#include <string.h>

enum { MASK_REGISTER_COUNT = 8 };

void protect_mask_registers(struct backend *backend, LLVMValueRef function)
{
    static const char constraints[] = "{k0},{k1},{k2},{k3},{k4},{k5},{k6},{k7},X";
    if (!backend->target->has_mask_registers)
        return;
    LLVMBasicBlockRef rest = LLVMGetEntryBasicBlock(function);
    LLVMValueRef start = LLVMGetFirstInstruction(rest), *variables = NULL;
    size_t variable_count = 0;
    FOR_EACH_INSTRUCTION (instruction, rest)
        if (LLVMIsAAllocaInst(instruction) && LLVMIsConstant(LLVMGetOperand(instruction, 0)))
            POOL_APPEND(backend->pool, variables, variable_count, instruction);
    split_before(backend, start);
    for (size_t i = 0; i < variable_count; i++) { /* these stay in the entry block */
        LLVMInstructionRemoveFromParent(variables[i]);
        LLVMInsertIntoBuilder(backend->builder, variables[i]);
    }

    LLVMValueRef operands[MASK_REGISTER_COUNT + 1];
    LLVMTypeRef types[COUNT_OF(operands)];
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        /* Taking the next block's address keeps it from being joined to this one. */
        operands[i] = i < MASK_REGISTER_COUNT ? LLVMGetUndef(backend->i64) : LLVMBlockAddress(function, rest);
        types[i] = LLVMTypeOf(operands[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(backend->context), types, COUNT_OF(types), false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, constraints, strlen(constraints), true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(backend->builder, type, nothing, operands, COUNT_OF(operands), "");
    LLVMBuildBr(backend->builder, rest);
}
