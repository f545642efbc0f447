/* Chooses PTX instructions where LLVM's own choice would be needlessly exact, or too new for the PTX that we write. */
#include "compiler/gpu/nvidia/nvidia.h"

#include <string.h>

/* clang puts this mark on the operations that OpenCL lets be off by 2.5 ulp or more. */
static bool may_be_inexact(LLVMValueRef instruction)
{
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), "fpmath", strlen("fpmath"));
    return LLVMGetTypeKind(lane_type(LLVMTypeOf(instruction))) == LLVMFloatTypeKind &&
           LLVMGetMetadata(instruction, kind);
}

static LLVMValueRef divide(LLVMBuilderRef builder, const char *intrinsic, LLVMValueRef left, LLVMValueRef right)
{
    LLVMTypeRef type = LLVMTypeOf(left);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return call_by_name(builder, intrinsic, type, (LLVMValueRef[]){left, right}, 2);
    LLVMValueRef quotients = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetValueContext(left)), i, false);
        LLVMValueRef quotient = divide(builder, intrinsic, LLVMBuildExtractElement(builder, left, lane, ""),
                                       LLVMBuildExtractElement(builder, right, lane, ""));
        quotients = LLVMBuildInsertElement(builder, quotients, quotient, lane, "");
    }
    return quotients;
}

/* div.full is within 2 ulp over the whole range. For a division that is already marked as approximate, LLVM takes the
 * quickest instruction there is. */
static void relax_division(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    const bool *flush_denormals = state;
    if (LLVMGetInstructionOpcode(instruction) != LLVMFDiv || !may_be_inexact(instruction) ||
        (LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc))
        return;
    const char *intrinsic = *flush_denormals ? "llvm.nvvm.div.full.ftz" : "llvm.nvvm.div.full";
    replace_instruction(instruction,
                        divide(builder, intrinsic, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)));
}

void relax_divisions(LLVMModuleRef module, bool flush_denormals)
{
    visit_instructions(module, relax_division, &flush_denormals);
}

/* NVIDIA's OpenCL shares no memory with the host while a kernel runs, so the device is the widest scope. */
static void add_memory_barrier(LLVMBuilderRef builder, LLVMValueRef access)
{
    bool is_local = false;
    if (!LLVMIsAFenceInst(access)) {
        LLVMValueRef pointer = LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
        is_local = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_LOCAL;
    }
    const char *name = is_local ? "llvm.nvvm.membar.cta" : "llvm.nvvm.membar.gl";
    call_by_name(builder, name, LLVMVoidTypeInContext(LLVMGetValueContext(access)), NULL, 0);
}

/* Makes an atomic access relaxed, and returns the order that it had. */
static LLVMAtomicOrdering take_order(LLVMValueRef access)
{
    if (!LLVMIsAAtomicCmpXchgInst(access)) {
        LLVMAtomicOrdering order = LLVMGetOrdering(access);
        LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
        return order;
    }
    bool relaxed = LLVMGetCmpXchgSuccessOrdering(access) == LLVMAtomicOrderingMonotonic &&
                   LLVMGetCmpXchgFailureOrdering(access) == LLVMAtomicOrderingMonotonic;
    LLVMSetCmpXchgSuccessOrdering(access, LLVMAtomicOrderingMonotonic);
    LLVMSetCmpXchgFailureOrdering(access, LLVMAtomicOrderingMonotonic);
    return relaxed ? LLVMAtomicOrderingMonotonic : LLVMAtomicOrderingSequentiallyConsistent;
}

static void lower_memory_order(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)state;
    if (!LLVMIsAtomic(instruction))
        return;
    if (LLVMIsAFenceInst(instruction)) {
        if (!LLVMIsAtomicSingleThread(instruction)) /* which only held back the optimiser */
            add_memory_barrier(builder, instruction);
        LLVMInstructionEraseFromParent(instruction);
        return;
    }
    LLVMAtomicOrdering order = take_order(instruction);
    if (order >= LLVMAtomicOrderingRelease)
        add_memory_barrier(builder, instruction);
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(instruction));
    if (order >= LLVMAtomicOrderingAcquire && order != LLVMAtomicOrderingRelease)
        add_memory_barrier(builder, instruction);
}

void lower_memory_orders(LLVMModuleRef module)
{
    visit_instructions(module, lower_memory_order, NULL);
}
