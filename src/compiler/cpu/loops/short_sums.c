/* A short loop that sums floats waits for each sum in turn, and only the processor can overlap it with the loop that
 * comes next. It looks a fixed number of instructions ahead, so such a loop is unrolled to have fewer. One whose length
 * may differ from run to run is not, because its remainder would be a second branch to mispredict. */
#include "compiler/analysis/parameters.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/regions/build.h"
#include "compiler/editing/loop_hints.h"

enum { LARGEST_LOOP = 16, TURNS = 4, MOST_DEPTH = 4 };

static bool derives_from_arguments(LLVMValueRef function, LLVMValueRef value, unsigned depth)
{
    if (is_constant_or_parametric(value, NULL))
        return true;
    for (unsigned i = ITEM_ARGUMENTS; LLVMIsAArgument(value) && i < LLVMCountParams(function); i++)
        if (value == LLVMGetParam(function, i))
            return true;
    if (depth == MOST_DEPTH || !(LLVMIsACastInst(value) || LLVMIsABinaryOperator(value)))
        return false;
    for (unsigned i = 0; i < data_operand_count(value); i++)
        if (!derives_from_arguments(function, LLVMGetOperand(value, i), depth + 1))
            return false;
    return true;
}

static bool is_short_sum(LLVMBasicBlockRef block)
{
    unsigned size = 0;
    FOR_EACH_INSTRUCTION (instruction, block)
        size++;
    return has_float_phi(block) && size <= LARGEST_LOOP;
}

static bool repeats_to_fixed_bound(LLVMValueRef function, LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) || !LLVMIsAICmpInst(LLVMGetCondition(branch)) ||
        (LLVMGetSuccessor(branch, 0) != block && LLVMGetSuccessor(branch, 1) != block))
        return false;
    return derives_from_arguments(function, LLVMGetOperand(LLVMGetCondition(branch), 0), 0) ||
           derives_from_arguments(function, LLVMGetOperand(LLVMGetCondition(branch), 1), 0);
}

static void unroll_in_function(struct backend *backend, LLVMValueRef function)
{
    bool has_short_sum = false;
    FOR_EACH_BLOCK (block, function) {
        if (repeats_to_fixed_bound(function, block) && is_short_sum(block)) {
            ask_for_unrolling(LLVMGetBasicBlockTerminator(block), TURNS);
            has_short_sum = true;
        }
    }
    if (has_short_sum)
        optimize_function(backend, function, "loop-unroll<O2;no-partial;no-peeling;no-upperbound;full-unroll-max=0>");
}

void unroll_short_sums(struct backend *backend, struct kernel_build *build)
{
    for (unsigned i = 0; build->vectorizes_inner_loops && i < build->region_count; i++)
        unroll_in_function(backend, build->regions[i].function);
}
