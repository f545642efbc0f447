/* The work-group functions. Each work-item has a slot in local memory, and results spread in steps that double. */
#include "builtins/collective_types.h"
#include "builtins/gpu/primitives.h"
#include "builtins/overloads.h"

HELPER uint group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

/* The first barrier lets the previous collective finish reading. */
#define DEFINE_PUBLISH(type)                                \
    HELPER local type *publish(type value)                  \
    {                                                       \
        local type *slots = __anycl_collective_memory();        \
        __anycl_barrier();                                  \
        slots[get_local_linear_id()] = value;               \
        __anycl_barrier();                                  \
        return slots;                                       \
    }

#define DEFINE_BROADCAST(type)                                                                  \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z)                 \
    {                                                                                           \
        return publish(value)[(z * get_local_size(1) + y) * get_local_size(0) + x];             \
    }

#define DEFINE_OPERATION(type, name, combine, identity)                         \
    HELPER local type *scan_##name(type value)                                  \
    {                                                                           \
        local type *slots = publish(value);                                     \
        uint item = get_local_linear_id();                                      \
        for (uint step = 1; step < group_size(); step *= 2) {                   \
            if (item >= step)                                                   \
                value = combine(slots[item - step], value);                     \
            publish(value);                                                     \
        }                                                                       \
        return slots;                                                           \
    }                                                                           \
    BUILTIN type work_group_scan_inclusive_##name(type value)                   \
    {                                                                           \
        return scan_##name(value)[get_local_linear_id()];                       \
    }                                                                           \
    BUILTIN type work_group_scan_exclusive_##name(type value)                   \
    {                                                                           \
        local type *slots = scan_##name(value);                                 \
        uint item = get_local_linear_id();                                      \
        return item > 0 ? slots[item - 1] : (identity);                         \
    }                                                                           \
    BUILTIN type work_group_reduce_##name(type value)                           \
    {                                                                           \
        local type *slots = publish(value);                                     \
        uint item = get_local_linear_id();                                      \
        for (uint count = group_size(); count > 1; count -= count / 2) {        \
            if (item < count / 2)                                               \
                slots[item] = combine(slots[item], slots[item + count - count / 2]); \
            __anycl_barrier();                                                  \
        }                                                                       \
        return slots[0];                                                        \
    }

#define DEFINE_COLLECTIVES(type, sum_type, minimum, maximum, lowest, highest) \
    DEFINE_PUBLISH(type)                                                      \
    DEFINE_BROADCAST(type)                                                    \
    DEFINE_OPERATION(type, add, plus, 0)                                      \
    DEFINE_OPERATION(type, min, minimum, highest)                             \
    DEFINE_OPERATION(type, max, maximum, lowest)

COLLECTIVE_TYPES(DEFINE_COLLECTIVES)
