/* Reductions and scans. A whole sub-group takes a step for each bit of a lane's number. Where lanes are missing, a step
 * would lose what they should have passed on, so the members form a list, whose links reach twice as far each step. */
#include "builtins/sub_groups/lanes.h"

/* The last of the lanes, or -1. No sub-group has over 32. */
HELPER int last_of(uint lanes)
{
    return 31 - (int)clz(lanes);
}

HELPER uint lanes_before(uint lane)
{
    return (1U << lane) - 1;
}

/* Those of the members that are in the work-item's own cluster. */
HELPER uint cluster_of(ulong members, uint cluster)
{
    return (uint)__anycl_ballot(1, members) & (uint)lanes_through(min(cluster, WHOLE_SIZE) - 1) << (OWN_LANE & -cluster);
}

#define METHODS(type, name, identity)                                                                \
    /* An inclusive scan of the `fellows`. Each links to the last one that its total lacks. */       \
    HELPER type linked_scan_##name(type value, ulong members, uint fellows)                          \
    {                                                                                                \
        int link = last_of(fellows & lanes_before(OWN_LANE));                                        \
        _Pragma("nounroll") while (__anycl_ballot(link >= 0, members)) {                             \
            type joined = join_##name(take(value, link, members), value);                            \
            int next = take(link, link, members);                                                    \
            value = link >= 0 ? joined : value;                                                      \
            link = link >= 0 ? next : link;                                                          \
        }                                                                                            \
        return value;                                                                                \
    }                                                                                                \
    HELPER type reduce_##name(type value, ulong members, uint cluster)                               \
    {                                                                                                \
        if (__anycl_ballot(1, members) != whole_mask()) {                                            \
            uint fellows = cluster_of(members, cluster);                                             \
            return take(linked_scan_##name(value, members, fellows), last_of(fellows), members);     \
        }                                                                                            \
        for (uint distance = min(cluster, WHOLE_SIZE) / 2; distance; distance /= 2)                  \
            value = join_##name(value, take(value, OWN_LANE ^ distance, members));                   \
        return value;                                                                                \
    }                                                                                                \
    HELPER type scan_##name(type value, ulong members, bool is_inclusive)                            \
    {                                                                                                \
        if (members != whole_mask()) {                                                               \
            value = linked_scan_##name(value, members, members);                                     \
            if (is_inclusive)                                                                        \
                return value;                                                                        \
            int before = last_of(members & lanes_before(OWN_LANE));                                  \
            value = take(value, before, members);                                                    \
            return before >= 0 ? value : (type)(identity);                                           \
        }                                                                                            \
        for (uint distance = 1; distance < WHOLE_SIZE; distance *= 2) {                              \
            type joined = join_##name(take(value, OWN_LANE - distance, members), value);             \
            value = OWN_LANE >= distance ? joined : value;                                           \
        }                                                                                            \
        if (is_inclusive)                                                                            \
            return value;                                                                            \
        value = take(value, OWN_LANE - 1, members);                                                  \
        return OWN_LANE ? value : (type)(identity);                                                  \
    }

#define FUNCTIONS(type, prefix, name, members)                         \
    BUILTIN type prefix##reduce_##name(type value)                     \
    {                                                                  \
        return agreed(reduce_##name(value, members, WHOLE_SIZE));      \
    }                                                                  \
    BUILTIN type prefix##scan_inclusive_##name(type value)             \
    {                                                                  \
        return scan_##name(value, members, true);                      \
    }                                                                  \
    BUILTIN type prefix##scan_exclusive_##name(type value)             \
    {                                                                  \
        return scan_##name(value, members, false);                     \
    }

#define OPERATION(type, name, formula, identity)                              \
    HELPER type join_##name(type a, type b)                                   \
    {                                                                         \
        return formula;                                                       \
    }                                                                         \
    METHODS(type, name, identity)                                             \
    FUNCTIONS(type, sub_group_non_uniform_, name, ACTIVE_LANES)               \
    BUILTIN type sub_group_clustered_reduce_##name(type value, uint cluster)  \
    {                                                                         \
        return reduce_##name(value, ACTIVE_LANES, cluster);                   \
    }

#define CORE_OPERATION(type, name, formula, identity) \
    OPERATION(type, name, formula, identity) FUNCTIONS(type, sub_group_, name, ALL_LANES)

/* Sums and products are made in `wide`, in which they wrap. */
#define INTEGER(type, wide, lowest, highest)              \
    CORE_OPERATION(type, add, (wide)a + (wide)b, 0)       \
    CORE_OPERATION(type, min, a < b ? a : b, highest)     \
    CORE_OPERATION(type, max, a > b ? a : b, lowest)      \
    OPERATION(type, mul, (wide)a * (wide)b, 1)            \
    OPERATION(type, and, a & b, (type)-1)                 \
    OPERATION(type, or, a | b, 0)                         \
    OPERATION(type, xor, a ^ b, 0)

#define REAL(type, wide)                                          \
    CORE_OPERATION(type, add, a + b, 0)                           \
    CORE_OPERATION(type, min, fmin((wide)a, (wide)b), INFINITY)   \
    CORE_OPERATION(type, max, fmax((wide)a, (wide)b), -INFINITY)  \
    OPERATION(type, mul, a * b, 1)

INTEGER(char, uint, CHAR_MIN, CHAR_MAX)
INTEGER(uchar, uint, 0, UCHAR_MAX)
INTEGER(short, uint, SHRT_MIN, SHRT_MAX)
INTEGER(ushort, uint, 0, USHRT_MAX)
INTEGER(int, uint, INT_MIN, INT_MAX)
INTEGER(uint, uint, 0, UINT_MAX)
INTEGER(long, ulong, LONG_MIN, LONG_MAX)
INTEGER(ulong, ulong, 0, ULONG_MAX)
REAL(half, float)
REAL(float, float)
REAL(double, double)

#define LOGICAL(name)                                                                \
    BUILTIN int sub_group_non_uniform_reduce_logical_##name(int predicate)           \
    {                                                                                \
        return sub_group_non_uniform_reduce_##name(!!predicate);                     \
    }                                                                                \
    BUILTIN int sub_group_non_uniform_scan_inclusive_logical_##name(int predicate)   \
    {                                                                                \
        return sub_group_non_uniform_scan_inclusive_##name(!!predicate);             \
    }                                                                                \
    BUILTIN int sub_group_non_uniform_scan_exclusive_logical_##name(int predicate)   \
    {                                                                                \
        return sub_group_non_uniform_scan_exclusive_##name(!!predicate) & 1;         \
    }                                                                                \
    BUILTIN int sub_group_clustered_reduce_logical_##name(int predicate, uint cluster) \
    {                                                                                \
        return sub_group_clustered_reduce_##name(!!predicate, cluster);              \
    }

LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)
