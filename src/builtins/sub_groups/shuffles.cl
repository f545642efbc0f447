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
