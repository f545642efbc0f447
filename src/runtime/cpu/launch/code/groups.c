/* One block holds slack, local memory, slack, private memory, slack and the spare bytes. */
#include "runtime/cpu/launch/code/groups.h"

#include "runtime/cpu/objects/arithmetic.h"

bool anycl__groups_begin(struct group_runner *runner, struct workspace *workspace, const struct group_needs *needs)
{
    uint64_t private_offset = ABI_MEMORY_SLACK + align_up(needs->local_memory_size, ABI_ALIGNMENT) + ABI_MEMORY_SLACK;
    uint64_t spare_offset = private_offset + align_up(needs->private_memory_size, ABI_ALIGNMENT) + ABI_MEMORY_SLACK;
    char *memory = anycl__workspace_borrow(workspace, spare_offset + needs->spare_size);
    if (!memory)
        return false;
    runner->worker = (struct abi_worker){memory + ABI_MEMORY_SLACK, needs->local_memory_size, memory + private_offset};
    runner->workspace = workspace;
    runner->memory = memory;
    runner->spare = memory + spare_offset;
    runner->callers_mode = anycl__float_mode_enter(needs->flags & ABI_KERNEL_MAY_FLUSH_DENORMALS);
    return true;
}

void anycl__groups_end(struct group_runner *runner)
{
    anycl__float_mode_restore(runner->callers_mode);
    anycl__workspace_return(runner->workspace, runner->memory);
}
