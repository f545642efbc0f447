/* A hash's round hands most of its state on to the next variable: h = g, g = f and so on. In a loop each of those is a
 * move, and through memory where registers are short. Unrolled up to four times, the loop has few or none. */
#include "compiler/cpu/passes.h"
#include "compiler/editing/loop_hints.h"

enum { FEWEST_MOVES = 3, MOST_TURNS = 4, LARGEST_LOOP = 80 };

static bool is_phi_of(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == block;
}

/* How many variables a value passes through until it has reached this one. */
static unsigned chain_length(LLVMValueRef phi, LLVMBasicBlockRef loop)
{
    unsigned length = 0;
    for (; is_phi_of(phi, loop) && length < MOST_TURNS; length++)
        phi = incoming_from(phi, loop);
    return length;
}

/* For a loop of one block with a constant bound: 1 unless it is worth unrolling. */
static unsigned choose_turns(LLVMBasicBlockRef loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) || !LLVMIsAICmpInst(LLVMGetCondition(branch)) ||
        (LLVMGetSuccessor(branch, 0) != loop && LLVMGetSuccessor(branch, 1) != loop) ||
        !LLVMIsConstant(LLVMGetOperand(LLVMGetCondition(branch), 1)))
        return 1;
    unsigned size = 0, move_count = 0, turns = 1;
    FOR_EACH_INSTRUCTION (instruction, loop) {
        unsigned length = chain_length(instruction, loop);
        move_count += length > 1;
        turns = length > turns ? length : turns;
        size++;
    }
    return move_count >= FEWEST_MOVES && size <= LARGEST_LOOP ? turns : 1;
}

void unroll_rotations(struct backend *backend, LLVMValueRef function)
{
    if (!backend->plan)
        return;
    bool has_any = false;
    FOR_EACH_BLOCK (block, function) {
        unsigned turns = choose_turns(block);
        if (turns > 1)
            ask_for_unrolling(LLVMGetBasicBlockTerminator(block), turns);
        has_any |= turns > 1;
    }
    if (has_any)
        optimize_function(backend, function, "loop-unroll<O2;no-partial;no-peeling;no-upperbound;full-unroll-max=0>");
}
