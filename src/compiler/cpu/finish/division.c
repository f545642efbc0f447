/* No work-item divides by 0 or -1, as semantics/values.c has seen to, but an inactive lane may, and must not trap. */
#include "compiler/analysis/cfg.h"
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

static void guard_division(struct backend *backend, LLVMValueRef division)
{
    LLVMBuilderRef builder = backend->builder;
    build_before(backend, division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0);
    LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(division, 1), "");
    divide_by_one_if(backend, division, divisor, 0);
    if (!is_signed_division(division))
        return;
    divide_by_one_if(backend, division, LLVMGetOperand(division, 1), -1);
    LLVMValueRef negated = LLVMBuildNeg(builder, dividend, "");
    LLVMSetOperand(division, 0, LLVMBuildSelect(builder, build_equals(backend, divisor, -1), negated, dividend, ""));
}

void guard_divisions(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (division, function)
        if (may_trap(division))
            guard_division(backend, division);
}

static bool is_invariant_in(const struct cfg *cfg, const struct loop *loop, LLVMValueRef division)
{
    return !loop_contains(loop, cfg_block_of(cfg, LLVMGetOperand(division, 0))) &&
           !loop_contains(loop, cfg_block_of(cfg, LLVMGetOperand(division, 1)));
}

/* LLVM leaves a division by a variable in a loop if any branch comes before it, as a variant's guards do. It may have
 * simplified the divisor by what it knew there, so the division is guarded anew. */
void hoist_divisions(struct backend *backend, LLVMValueRef function)
{
    bool has_any = false, has_moved = false;
    FOR_EACH_IN_FUNCTION (division, function)
        has_any |= may_trap(division);
    if (!has_any || !is_reducible(function))
        return;
    const struct cfg *cfg = cfg_build(function, backend->pool);
    FOR_EACH_IN_FUNCTION (division, function) {
        const struct block *block = may_trap(division) ? cfg_block_of(cfg, division) : NULL;
        if (!block || !block->loop || block->loop->header->dominator->loop != block->loop->parent ||
            !is_invariant_in(cfg, block->loop, division))
            continue;
        build_before(backend, LLVMGetBasicBlockTerminator(block->loop->header->dominator->llvm));
        LLVMValueRef moved = LLVMBuildBinOp(backend->builder, opcode_of(division), LLVMGetOperand(division, 0),
                                            LLVMGetOperand(division, 1), "");
        if (LLVMIsAInstruction(moved))
            guard_division(backend, moved);
        replace_instruction(division, moved);
        has_moved = true;
    }
    if (has_moved)
        optimize_function(backend, function, "early-cse,loop-mssa(licm<allowspeculation>)");
}
