/* Hints for LLVM's unroller. A loop that the author has given one keeps it. */
#ifndef ANYCL_COMPILER_EDITING_LOOP_HINTS_H
#define ANYCL_COMPILER_EDITING_LOOP_HINTS_H

#include "compiler/analysis/ir.h"

/* `branch` is the one that repeats the loop. */
void ask_for_full_unrolling(LLVMValueRef branch);
void ask_for_unrolling(LLVMValueRef branch, unsigned turns);
void insist_on_unrolling(LLVMValueRef branch, unsigned turns); /* in place of any hint */

/* Asks for full unrolling of each loop with a counter that goes into the value, and that doubles or halves from a
 * constant start. Trees and sorting networks are nests of these, with few turns in all. LLVM leaves such a nest alone,
 * since the inner loop's turns are not known until the outer one is gone. */
void unroll_doubling_loops(LLVMValueRef value);

#endif
