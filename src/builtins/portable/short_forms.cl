/* Fences and work-group functions that only abbreviate those that each kind of device defines. */
#include "builtins/overloads.h"

/* The specification gives these the scope of a group. Programs use them to publish results to other groups, which
 * works on GPUs, and the wider scope costs no instruction on x86. */
#define FENCE(name)                                                                 \
    BUILTIN void name(cl_mem_fence_flags flags)                                     \
    {                                                                               \
        atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);   \
    }

FENCE(mem_fence)
FENCE(read_mem_fence)
FENCE(write_mem_fence)

#define BROADCASTS(type)                                                          \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z);  \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y)             \
    {                                                                             \
        return work_group_broadcast(value, x, y, 0);                              \
    }                                                                             \
    BUILTIN type work_group_broadcast(type value, size_t x)                       \
    {                                                                             \
        return work_group_broadcast(value, x, 0, 0);                              \
    }

BROADCASTS(int)
BROADCASTS(uint)
BROADCASTS(long)
BROADCASTS(ulong)
BROADCASTS(float)
BROADCASTS(double)

BUILTIN int work_group_all(int predicate)
{
    return work_group_reduce_min((int)(predicate != 0));
}

BUILTIN int work_group_any(int predicate)
{
    return work_group_reduce_max((int)(predicate != 0));
}
