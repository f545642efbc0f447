/* No other thread sees a work-item's private memory or a group's local memory, so volatile accesses to them can be
 * plain. Authors make a private float volatile to keep its rounding, as in a compensated sum, so the optimiser must
 * still not see through what is loaded until the arithmetic has been settled. */
#include "compiler/cpu/passes.h"

static void keep_rounding(struct backend *backend, LLVMValueRef load)
{
    LLVMTypeRef scalar = component_type(LLVMTypeOf(load), 0);
    if (has_kind(LLVMTypeOf(load), LLVMStructTypeKind) ||
        (!has_kind(scalar, LLVMFloatTypeKind) && !has_kind(scalar, LLVMDoubleTypeKind)))
        return;
    build_before(backend, LLVMGetNextInstruction(load));
    LLVMValueRef fenced =
        build_intrinsic(backend, "llvm.arithmetic.fence", (LLVMTypeRef[]){LLVMTypeOf(load), NULL}, &load);
    LLVMReplaceAllUsesWith(load, fenced);
    LLVMSetOperand(fenced, 0, load);
}

void ignore_volatility(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (access, function) {
        LLVMValueRef pointer = access_pointer(access);
        bool is_private = pointer && LLVMIsAAllocaInst(underlying_object(pointer));
        if (is_private && LLVMIsALoadInst(access) && LLVMGetVolatile(access))
            keep_rounding(backend, access);
        if (is_private || (pointer && address_space_of(pointer) == SPACE_LOCAL))
            LLVMSetVolatile(access, false);
    }
}
