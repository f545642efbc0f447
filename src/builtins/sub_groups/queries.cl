/* A work-item's place in its sub-group, and the sub-group's barrier. */
#include "builtins/sub_groups/lanes.h"

BUILTIN uint get_max_sub_group_size(void)
{
    return WHOLE_SIZE;
}

BUILTIN uint get_sub_group_size(void)
{
    return min(WHOLE_SIZE, group_size() - __anycl_sub_group_id() * WHOLE_SIZE);
}

BUILTIN uint get_num_sub_groups(void)
{
    return (group_size() + WHOLE_SIZE - 1) / WHOLE_SIZE;
}

BUILTIN uint get_enqueued_num_sub_groups(void)
{
    uint size = __anycl_enqueued_local_size(0) * __anycl_enqueued_local_size(1) * __anycl_enqueued_local_size(2);
    return (size + WHOLE_SIZE - 1) / WHOLE_SIZE;
}

BUILTIN uint get_sub_group_id(void)
{
    return __anycl_sub_group_id();
}

BUILTIN uint get_sub_group_local_id(void)
{
    return OWN_LANE;
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags)
{
    __anycl_sub_group_barrier();
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope != memory_scope_sub_group)
        atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    __anycl_sub_group_barrier();
    if (scope != memory_scope_sub_group)
        atomic_work_item_fence(flags, memory_order_acq_rel, scope);
}
