/* The work-group functions. One thread runs a whole group, so a tree of barriers would gain nothing: each work-item
 * leaves its value in a slot, and the first combines them all. */
#include "builtins/collective_types.h"
#include "builtins/cpu/abi.h"
#include "builtins/overloads.h"
#include "builtins/primitives.h"

/* A result lies beyond every slot, and is written only after a barrier, so the next collective cannot disturb it. */
#define SLOTS(type) ((local type *)__anycl_collective_memory())
#define RESULT(type) (*(local type *)(SLOTS(ulong) + ABI_MAX_GROUP_SIZE))

HELPER size_t group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

#define PUBLISH(type)                               \
    HELPER void publish(type value)                 \
    {                                               \
        SLOTS(type)[get_local_linear_id()] = value; \
        __anycl_barrier();                          \
    }

#define BROADCAST(type)                                                               \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z)       \
    {                                                                                 \
        __anycl_barrier();                                                            \
        if ((get_local_id(0) == x) & (get_local_id(1) == y) & (get_local_id(2) == z)) \
            RESULT(type) = value;                                                     \
        __anycl_barrier();                                                            \
        return RESULT(type);                                                          \
    }

/* Taking four values at a time shortens the chain of dependent steps. */
#define REDUCTION(type, name, combine)                                                                 \
    BUILTIN type work_group_reduce_##name(type value)                                                  \
    {                                                                                                  \
        publish(value);                                                                                \
        if (get_local_linear_id() == 0) {                                                              \
            size_t count = group_size(), done = 1;                                                     \
            type total = SLOTS(type)[0];                                                               \
            for (; done + 4 <= count; done += 4) {                                                     \
                local type *next = SLOTS(type) + done;                                                 \
                total = combine(total, combine(combine(next[0], next[1]), combine(next[2], next[3]))); \
            }                                                                                          \
            for (; done < count; done++)                                                               \
                total = combine(total, SLOTS(type)[done]);                                             \
            RESULT(type) = total;                                                                      \
        }                                                                                              \
        __anycl_barrier();                                                                             \
        return RESULT(type);                                                                           \
    }

/* The last barrier is for a following collective on a type of another size, whose slots overlap those of others. */
#define SCANS(type, name, combine, identity)                             \
    HELPER type scan_##name(type value, size_t behind)                   \
    {                                                                    \
        size_t item = get_local_linear_id();                             \
        publish(value);                                                  \
        if (item == 0) {                                                 \
            type total = SLOTS(type)[0];                                 \
            for (size_t i = 1; i < group_size(); i++)                    \
                SLOTS(type)[i] = total = combine(total, SLOTS(type)[i]); \
        }                                                                \
        __anycl_barrier();                                               \
        value = item < behind ? identity : SLOTS(type)[item - behind];   \
        __anycl_barrier();                                               \
        return value;                                                    \
    }                                                                    \
    BUILTIN type work_group_scan_inclusive_##name(type value)            \
    {                                                                    \
        return scan_##name(value, 0);                                    \
    }                                                                    \
    BUILTIN type work_group_scan_exclusive_##name(type value)            \
    {                                                                    \
        return scan_##name(value, 1);                                    \
    }

#define OPERATION(type, name, combine, identity) REDUCTION(type, name, combine) SCANS(type, name, combine, identity)

#define COLLECTIVES(type, sum_type, minimum, maximum, lowest, highest) \
    PUBLISH(type)                                                      \
    BROADCAST(type)                                                    \
    OPERATION(type, add, plus, 0)                                      \
    OPERATION(type, min, minimum, highest)                             \
    OPERATION(type, max, maximum, lowest)

COLLECTIVE_TYPES(COLLECTIVES)
