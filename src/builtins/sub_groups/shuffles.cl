/* Broadcasts, shuffles and rotations. */
#include "builtins/sub_groups/lanes.h"

#define VECTOR_MOVES(type, width)                                             \
    HELPER type##width take(type##width value, uint lane, ulong members)      \
    {                                                                         \
        _Pragma("unroll") for (int i = 0; i < width; i++)                     \
            value[i] = take(value[i], lane, members);                         \
        return value;                                                         \
    }                                                                         \
    HELPER type##width agreed(type##width value)                              \
    {                                                                         \
        _Pragma("unroll") for (int i = 0; i < width; i++)                     \
            value[i] = agreed(value[i]);                                      \
        return value;                                                         \
    }

#define BROADCASTS(type)                                                \
    BUILTIN type sub_group_broadcast(type value, uint lane)             \
    {                                                                   \
        return agreed(take(value, lane, ALL_LANES));                    \
    }                                                                   \
    BUILTIN type sub_group_non_uniform_broadcast(type value, uint lane) \
    {                                                                   \
        return agreed(take(value, lane, ACTIVE_LANES));                 \
    }

#define SHUFFLE(type, name, parameters, lane)          \
    BUILTIN type name(type value, LIST parameters)     \
    {                                                  \
        return take(value, lane, ACTIVE_LANES);        \
    }

#define VECTOR(type, width) VECTOR_MOVES(type, width) BROADCASTS(type##width)

#define SHUFFLES(type)                                                                \
    BROADCASTS(type)                                                                  \
    VECTOR(type, 2) VECTOR(type, 3) VECTOR(type, 4) VECTOR(type, 8) VECTOR(type, 16)  \
    BUILTIN type sub_group_broadcast_first(type value)                                \
    {                                                                                 \
        ulong members = ACTIVE_LANES;                                                 \
        return agreed(take(value, __builtin_ctzl(members), members));                 \
    }                                                                                 \
    SHUFFLE(type, sub_group_shuffle, (uint lane), lane)                               \
    SHUFFLE(type, sub_group_shuffle_xor, (uint mask), OWN_LANE ^ mask)                \
    SHUFFLE(type, sub_group_shuffle_up, (uint delta), OWN_LANE - delta)               \
    SHUFFLE(type, sub_group_shuffle_down, (uint delta), OWN_LANE + delta)             \
    SHUFFLE(type, sub_group_rotate, (int delta), OWN_LANE + delta)                    \
    SHUFFLE(type, sub_group_clustered_rotate, (int delta, uint cluster), (OWN_LANE & -cluster) | ((OWN_LANE + delta) & (cluster - 1)))

FOR_EACH_SCALAR(SHUFFLES)

/* Intel's relative shuffles go on into a second value. `lane` counts from the start of the first. */
#define INTEL_SHUFFLES(type)                                                             \
    SHUFFLE(type, intel_sub_group_shuffle, (uint lane), lane)                            \
    SHUFFLE(type, intel_sub_group_shuffle_xor, (uint mask), OWN_LANE ^ mask)             \
    HELPER type take_of_two(type first, type second, uint lane)                          \
    {                                                                                    \
        ulong members = ACTIVE_LANES;                                                    \
        type low = take(first, lane, members), high = take(second, lane, members);       \
        return lane < WHOLE_SIZE ? low : high;                                           \
    }                                                                                    \
    BUILTIN type intel_sub_group_shuffle_down(type current, type next, uint delta)       \
    {                                                                                    \
        return take_of_two(current, next, OWN_LANE + delta);                             \
    }                                                                                    \
    BUILTIN type intel_sub_group_shuffle_up(type previous, type current, uint delta)     \
    {                                                                                    \
        return take_of_two(previous, current, WHOLE_SIZE + OWN_LANE - delta);            \
    }

#define INTEL_VECTORS(type) \
    INTEL_SHUFFLES(type##2) INTEL_SHUFFLES(type##3) INTEL_SHUFFLES(type##4) INTEL_SHUFFLES(type##8) INTEL_SHUFFLES(type##16)

FOR_EACH_SCALAR(INTEL_SHUFFLES)
INTEL_VECTORS(int)
INTEL_VECTORS(uint)
INTEL_VECTORS(float)
