/* Sub-groups on a CPU, where the back end always knows which lanes are active. */
#include "builtins/sub_group_primitives.h"

/* The back end replaces these, the queries, __anycl_agreed and the barrier. An inactive lane gives 0. */
PRIMITIVE_EXCHANGE uint __anycl_lane_ballot(int predicate);
PRIMITIVE_EXCHANGE uint __anycl_lane_shuffle(uint value, uint lane);

ulong __anycl_active_lanes(void)
{
    return __anycl_lane_ballot(1);
}

ulong __anycl_all_lanes(void)
{
    return __anycl_lane_ballot(1);
}

ulong __anycl_ballot(int predicate, ulong members)
{
    return __anycl_lane_ballot(predicate);
}

uint __anycl_take_lane(uint value, uint lane, ulong members)
{
    return __anycl_lane_shuffle(value, lane);
}
