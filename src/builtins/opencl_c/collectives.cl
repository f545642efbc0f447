/* The work-group functions, in OpenCL C 1.2. A driver's groups may have any size, so the work-items take turns at the
 * slots. Every work-item runs every barrier. */
#include "builtins/collective_types.h"
#include "builtins/opencl_c/slots.h"
#include "builtins/overloads.h"

local void *__anycl_collective_slots(void);

HELPER uint group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

/* The first barrier lets the previous collective finish reading. */
#define DEFINE_BROADCAST(type)                                                     \
    HELPER type broadcast(type value, uint source)                                 \
    {                                                                              \
        local type *slots = __anycl_collective_slots();                            \
        barrier(CLK_LOCAL_MEM_FENCE);                                              \
        if (get_local_linear_id() == source)                                       \
            slots[0] = value;                                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                              \
        return slots[0];                                                           \
    }                                                                              \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z)    \
    {                                                                              \
        return broadcast(value, (z * get_local_size(1) + y) * get_local_size(0) + x); \
    }

/* In each turn, results spread through the slots in steps that double. Gives the whole group's result, and in `before`
 * that of the work-items before this one. */
#define DEFINE_OPERATION(type, name, combine, identity)                                  \
    HELPER type scan_##name(type value, private type *before)                            \
    {                                                                                    \
        local type *slots = __anycl_collective_slots();                                  \
        type total = (identity);                                                         \
        *before = total;                                                                 \
        for (uint start = 0; start < group_size(); start += COLLECTIVE_SLOTS) {          \
            uint count = min(group_size() - start, (uint)COLLECTIVE_SLOTS);              \
            uint slot = get_local_linear_id() - start;                                   \
            type sum = value;                                                            \
            for (uint step = 1; step < 2 * count; step *= 2) {                           \
                barrier(CLK_LOCAL_MEM_FENCE);                                            \
                if (slot < count)                                                        \
                    slots[slot] = sum;                                                   \
                barrier(CLK_LOCAL_MEM_FENCE);                                            \
                if (slot < count && slot >= step)                                        \
                    sum = combine(slots[slot - step], sum);                              \
            }                                                                            \
            if (slot < count)                                                            \
                *before = slot > 0 ? combine(total, slots[slot - 1]) : total;            \
            total = start > 0 ? combine(total, slots[count - 1]) : slots[count - 1];     \
        }                                                                                \
        return total;                                                                    \
    }                                                                                    \
    BUILTIN type work_group_reduce_##name(type value)                                    \
    {                                                                                    \
        type before;                                                                     \
        return scan_##name(value, &before);                                              \
    }                                                                                    \
    BUILTIN type work_group_scan_exclusive_##name(type value)                            \
    {                                                                                    \
        type before;                                                                     \
        scan_##name(value, &before);                                                     \
        return before;                                                                   \
    }                                                                                    \
    BUILTIN type work_group_scan_inclusive_##name(type value)                            \
    {                                                                                    \
        type before;                                                                     \
        scan_##name(value, &before);                                                     \
        return get_local_linear_id() > 0 ? combine(before, value) : value;               \
    }

#define DEFINE_COLLECTIVES(type, sum_type, minimum, maximum, lowest, highest) \
    DEFINE_BROADCAST(type)                                                    \
    DEFINE_OPERATION(type, add, plus, 0)                                      \
    DEFINE_OPERATION(type, min, minimum, highest)                             \
    DEFINE_OPERATION(type, max, maximum, lowest)

COLLECTIVE_TYPES(DEFINE_COLLECTIVES)
