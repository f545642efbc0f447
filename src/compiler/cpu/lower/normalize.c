/* Two-way branches, reducible loops in simplified and loop-closed form, and no path that ends nowhere. */
#include "compiler/cpu/lower/lower.h"

void normalize_control_flow(struct backend *backend, LLVMValueRef function)
{
    optimize_function(backend, function, "lower-switch,fix-irreducible,loop-simplify,lcssa");
    /* Only a work-item with undefined behaviour gets there, and it must not take the other lanes with it. */
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAUnreachableInst(terminator)) {
            LLVMInstructionEraseFromParent(terminator);
            build_in(backend, block);
            LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
            if (has_kind(result, LLVMVoidTypeKind))
                LLVMBuildRetVoid(backend->builder);
            else
                LLVMBuildRet(backend->builder, LLVMConstNull(result));
        }
    }
}
