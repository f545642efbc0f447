/* A program is optimised once for waves of 32 and of 64, so a sub-group is a wave of the one and half of the other. */
#include "builtins/gpu/sub_groups.h"

PRIMITIVE_EXCHANGE ulong wave_ballot(bool predicate) __asm("llvm.amdgcn.ballot.i64");

uint __anycl_sub_group_lane(void)
{
    return linear_local_id() % GPU_SUB_GROUP_SIZE;
}

/* One half of each ballot is empty, whatever the size of the wave. */
ulong __anycl_ballot(int predicate, ulong members)
{
    bool is_odd = linear_local_id() & GPU_SUB_GROUP_SIZE, votes = predicate;
    ulong even = wave_ballot(votes & !is_odd), odd = wave_ballot(votes & is_odd), own = is_odd ? odd : even;
    return (uint)own | (uint)(own >> 32);
}

ulong __anycl_active_lanes(void)
{
    return __anycl_ballot(1, 0);
}

ulong __anycl_all_lanes(void)
{
    return __anycl_ballot(1, 0);
}

/* A wave of 32 ignores the bit that chooses the half. */
uint __anycl_take_lane(uint value, uint lane, ulong members)
{
    return __builtin_amdgcn_ds_bpermute(((linear_local_id() & GPU_SUB_GROUP_SIZE) | lane) * sizeof value, value);
}

void __anycl_sub_group_barrier(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
