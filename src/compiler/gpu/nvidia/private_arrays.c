/* Private arrays that stay in memory, where every store goes on to the second-level cache. */
#include "compiler/gpu/nvidia/nvidia.h"

enum { WIDEST_ACCESS = 16 };

static void align_array(LLVMValueRef variable, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (LLVMIsAAllocaInst(variable) &&
        LLVMABISizeOfType(layout_of(variable), LLVMGetAllocatedType(variable)) >= WIDEST_ACCESS &&
        LLVMGetAlignment(variable) < WIDEST_ACCESS)
        LLVMSetAlignment(variable, WIDEST_ACCESS);
}

void align_private_arrays(LLVMModuleRef module)
{
    visit_instructions(module, align_array, NULL);
}

bool clear_arrays_lazily(LLVMModuleRef module, LLVMTargetMachineRef machine, struct buffer *log)
{
    return !track_written_elements(module) ||
           run_passes(module, "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>)", machine, log);
}
