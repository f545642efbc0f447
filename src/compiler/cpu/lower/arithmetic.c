/* Fast-math flags would let the code generator round scalar and vector code differently. A kernel's results would
 * then depend on which of its builds ran, so the liberties are taken here, once for all of them. */
#include "compiler/cpu/passes.h"
#include "compiler/semantics/semantics.h"

static bool may_fuse(LLVMValueRef value, LLVMOpcode opcode)
{
    return opcode_of(value) == opcode && (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
}

static void fuse(struct backend *backend, LLVMValueRef sum)
{
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef product = LLVMGetOperand(sum, i);
        if (!may_fuse(product, LLVMFMul) || LLVMGetNextUse(LLVMGetFirstUse(product)))
            continue;
        build_before(backend, sum);
        LLVMValueRef terms[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1), LLVMGetOperand(sum, !i)};
        if (opcode_of(sum) == LLVMFSub)
            terms[i ? 0 : 2] = LLVMBuildFNeg(backend->builder, terms[i ? 0 : 2], "");
        replace_instruction(sum,
                            build_intrinsic(backend, "llvm.fmuladd", (LLVMTypeRef[]){LLVMTypeOf(sum), NULL}, terms));
        return;
    }
}

/* The C API can only add flags, so the instruction is made again. */
static void clear_fast_math(struct backend *backend, LLVMValueRef instruction)
{
    LLVMValueRef *operands = list_operands(backend, instruction);
    build_before(backend, instruction);
    if (LLVMIsABinaryOperator(instruction))
        replace_instruction(instruction,
                            LLVMBuildBinOp(backend->builder, opcode_of(instruction), operands[0], operands[1], ""));
    else if (LLVMIsAIntrinsicInst(instruction))
        replace_instruction(instruction, build_call(backend, LLVMGetCalledValue(instruction), operands));
}

void settle_arithmetic(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (sum, function)
        if (may_fuse(sum, LLVMFAdd) || may_fuse(sum, LLVMFSub))
            fuse(backend, sum);
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
            clear_fast_math(backend, instruction);
    FOR_EACH_IN_FUNCTION (fence, function)
        if (primitive_of(fence) == PRIMITIVE_ARITHMETIC_FENCE)
            replace_instruction(fence, LLVMGetOperand(fence, 0));
}

void wrap_overflow(struct backend *backend, LLVMValueRef function)
{
    (void)backend;
    wrap_signed_arithmetic(function, AFTER_INLINING);
}
