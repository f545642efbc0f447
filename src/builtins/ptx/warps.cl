/* On NVIDIA's GPUs a sub-group is a warp. */
#include "builtins/gpu/sub_groups.h"

PRIMITIVE_QUERY uint lane_register(void) __asm("llvm.nvvm.read.ptx.sreg.laneid");

uint __anycl_sub_group_lane(void)
{
    return lane_register();
}

ulong __anycl_active_lanes(void)
{
    uint mask;
    __asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

/* Lanes that have parted need not have met again, so this must name those that are yet to come. None waits for a lane
 * that a short warp lacks. The mask is a constant because any other is checked at each use. */
ulong __anycl_all_lanes(void)
{
    return ~0U;
}

ulong __anycl_ballot(int predicate, ulong members)
{
    uint mask;
    __asm volatile("{ .reg .pred %%vote; setp.ne.b32 %%vote, %1, 0; vote.sync.ballot.b32 %0, %%vote, %2; }"
                   : "=r"(mask)
                   : "r"(predicate), "r"((uint)members));
    return mask;
}

uint __anycl_take_lane(uint value, uint lane, ulong members)
{
    __asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;" : "=r"(value) : "r"(value), "r"(lane), "r"((uint)members));
    return value;
}

void __anycl_sub_group_barrier(void)
{
    __asm volatile("bar.warp.sync %0;" : : "r"((uint)__anycl_all_lanes()) : "memory");
}
