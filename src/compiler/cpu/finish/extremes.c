/* Saturating conversions, fmin and fmax stay single operations until the code is wide, and become plain instructions
 * here. LLVM would convert x86's vectors lane by lane, and would give either zero as the minimum of 0 and -0. */
#include "compiler/cpu/passes.h"
#include "compiler/semantics/semantics.h"

static LLVMValueRef build_extreme(LLVMBuilderRef builder, LLVMValueRef call, LLVMRealPredicate is_better)
{
    LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1);
    LLVMValueRef better = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, is_better, x, y, ""), x, y, "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, y, y, ""), x, better, "");
}

void lower_extremes(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        bool is_signed = primitive_of(call) == PRIMITIVE_TO_SIGNED, is_minimum = primitive_of(call) == PRIMITIVE_MINNUM;
        if (is_minimum || primitive_of(call) == PRIMITIVE_MAXNUM) {
            build_before(backend, call);
            replace_instruction(call, build_extreme(backend->builder, call, is_minimum ? LLVMRealOLT : LLVMRealOGT));
        } else if (!backend->target->saturates && (is_signed || primitive_of(call) == PRIMITIVE_TO_UNSIGNED)) {
            build_before(backend, call);
            replace_instruction(call, build_saturated_conversion(backend->builder, LLVMGetOperand(call, 0),
                                                                 LLVMTypeOf(call), is_signed));
        }
    }
}
