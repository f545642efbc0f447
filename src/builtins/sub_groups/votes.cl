/* Votes and ballots. */
#include "builtins/sub_groups/lanes.h"

HELPER uint4 as_ballot(ulong mask)
{
    return (uint4)((uint)mask, (uint)(mask >> 32), 0, 0);
}

HELPER ulong as_mask(uint4 ballot)
{
    return ((ulong)ballot.y << 32 | ballot.x) & whole_mask();
}

#define VOTES(prefix, members)                        \
    BUILTIN int prefix##all(int predicate)            \
    {                                                 \
        return !__anycl_ballot(!predicate, members);  \
    }                                                 \
    BUILTIN int prefix##any(int predicate)            \
    {                                                 \
        return !!__anycl_ballot(predicate, members);  \
    }

VOTES(sub_group_, ALL_LANES)
VOTES(sub_group_non_uniform_, ACTIVE_LANES)

#define ALL_EQUAL(type)                                                                       \
    BUILTIN int sub_group_non_uniform_all_equal(type value)                                   \
    {                                                                                         \
        ulong members = ACTIVE_LANES;                                                         \
        return !__anycl_ballot(value != take(value, __builtin_ctzl(members), members), members); \
    }

FOR_EACH_SCALAR(ALL_EQUAL)

BUILTIN int sub_group_elect(void)
{
    return OWN_LANE == __builtin_ctzl(ACTIVE_LANES);
}

BUILTIN uint4 sub_group_ballot(int predicate)
{
    return as_ballot(__anycl_ballot(predicate, ACTIVE_LANES));
}

BUILTIN int sub_group_ballot_bit_extract(uint4 value, uint index)
{
    return (index < 32 ? value.x : value.y) >> index & 1;
}

BUILTIN int sub_group_inverse_ballot(uint4 value)
{
    return sub_group_ballot_bit_extract(value, OWN_LANE);
}

BUILTIN uint sub_group_ballot_bit_count(uint4 value)
{
    return popcount(as_mask(value));
}

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 value)
{
    return popcount(as_mask(value) & lanes_through(OWN_LANE));
}

BUILTIN uint sub_group_ballot_exclusive_scan(uint4 value)
{
    return popcount(as_mask(value) & lanes_through(OWN_LANE) >> 1);
}

BUILTIN uint sub_group_ballot_find_lsb(uint4 value)
{
    return as_mask(value) ? __builtin_ctzl(as_mask(value)) : -1;
}

BUILTIN uint sub_group_ballot_find_msb(uint4 value)
{
    return 63 - clz(as_mask(value));
}

#define MASK(relation, mask)                            \
    BUILTIN uint4 get_sub_group_##relation##_mask(void) \
    {                                                   \
        return as_ballot((mask) & whole_mask());        \
    }

MASK(eq, 1UL << OWN_LANE)
MASK(le, lanes_through(OWN_LANE))
MASK(lt, lanes_through(OWN_LANE) >> 1)
MASK(gt, ~lanes_through(OWN_LANE))
MASK(ge, ~(lanes_through(OWN_LANE) >> 1))
