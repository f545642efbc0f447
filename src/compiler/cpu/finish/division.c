/* No work-item divides by 0 or -1, as semantics/values.c has seen to, but an inactive lane may, and must not trap. */
#include "compiler/cpu/passes.h"

static bool is_signed_division(LLVMValueRef instruction)
{
    return opcode_of(instruction) == LLVMSDiv || opcode_of(instruction) == LLVMSRem;
}

static bool may_trap(LLVMValueRef instruction)
{
    if (!is_division(instruction))
        return false;
    LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
    bool is_vector = has_kind(LLVMTypeOf(divisor), LLVMVectorTypeKind);
    for (unsigned i = 0; i < component_count(LLVMTypeOf(divisor)); i++) {
        LLVMValueRef element = is_vector && LLVMIsConstant(divisor) ? LLVMGetAggregateElement(divisor, i) : divisor;
        int64_t number = 0;
        if (!element || !constant_integer(element, &number) || number == 0 || number == -1)
            return true;
    }
    return false;
}

static LLVMValueRef build_equals(struct backend *backend, LLVMValueRef value, int64_t number)
{
    return LLVMBuildICmp(backend->builder, LLVMIntEQ, value, constant_of(LLVMTypeOf(value), number), "");
}

static void divide_by_one_if(struct backend *backend, LLVMValueRef division, LLVMValueRef divisor, int64_t number)
{
    LLVMValueRef one = constant_of(LLVMTypeOf(divisor), 1);
    LLVMSetOperand(division, 1,
                   LLVMBuildSelect(backend->builder, build_equals(backend, divisor, number), one, divisor, ""));
}

void guard_divisions(struct backend *backend, LLVMValueRef function)
{
    LLVMBuilderRef builder = backend->builder;
    FOR_EACH_IN_FUNCTION (division, function) {
        if (!may_trap(division))
            continue;
        build_before(backend, division);
        LLVMValueRef dividend = LLVMGetOperand(division, 0);
        LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(division, 1), "");
        divide_by_one_if(backend, division, divisor, 0);
        if (!is_signed_division(division))
            continue;
        divide_by_one_if(backend, division, LLVMGetOperand(division, 1), -1);
        LLVMValueRef negated = LLVMBuildNeg(builder, dividend, "");
        LLVMSetOperand(division, 0,
                       LLVMBuildSelect(builder, build_equals(backend, divisor, -1), negated, dividend, ""));
    }
}
