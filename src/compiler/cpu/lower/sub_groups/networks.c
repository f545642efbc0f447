/* Unrolls the trees and sorting networks that are made of shuffles. Each step then has constant lanes and masks, and is
 * two or three instructions. */
#include "compiler/cpu/passes.h"
#include "compiler/editing/loop_hints.h"

/* A network repeats its step up to about fifty times. */
enum { MOST_INSTRUCTIONS = 600 };

/* LLVM takes inner loops first, so each level of a nest needs a round. The pass after this one is the last. */
enum { ROUNDS = 2 };

void unroll_networks(struct backend *backend, LLVMValueRef function)
{
    if (count_instructions(function) > MOST_INSTRUCTIONS)
        return;
    for (unsigned round = 0; round < ROUNDS; round++) {
        bool has_shuffles = false;
        FOR_EACH_IN_FUNCTION (call, function) {
            if (primitive_of(call) == PRIMITIVE_LANE_SHUFFLE) {
                unroll_doubling_loops(LLVMGetOperand(call, 1));
                has_shuffles = true;
            }
        }
        if (!has_shuffles)
            return;
        optimize_function(backend, function, UNROLL_FULLY("no-upperbound") ",sccp," TIDY);
    }
}
