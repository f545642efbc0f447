/* What each target defines for sub-groups. All their functions are written in these terms.
 *
 * A sub-group is a run of a group's work-items in the order of their linear local ids, and a lane is a place in it. A
 * mask has a bit for each lane. `members` is always the mask of the lanes that make the call. */
#ifndef ANYCL_BUILTINS_SUB_GROUP_PRIMITIVES_H
#define ANYCL_BUILTINS_SUB_GROUP_PRIMITIVES_H

#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define PRIMITIVE_EXCHANGE __attribute__((convergent))

PRIMITIVE_QUERY uint __anycl_sub_group_size(void); /* of a whole one: a constant power of two */
PRIMITIVE_QUERY uint __anycl_sub_group_lane(void);
PRIMITIVE_QUERY uint __anycl_sub_group_id(void);

/* The lanes that make this call. The second is for functions that the whole sub-group must call together. It may also
 * name lanes beyond the end of a short sub-group, which a ballot leaves out. */
PRIMITIVE_EXCHANGE ulong __anycl_active_lanes(void);
PRIMITIVE_EXCHANGE ulong __anycl_all_lanes(void);

PRIMITIVE_EXCHANGE ulong __anycl_ballot(int predicate, ulong members);
PRIMITIVE_EXCHANGE uint __anycl_take_lane(uint value, uint lane, ulong members);

/* Returns a value that all active lanes have, which may then be kept once for them all. */
PRIMITIVE_EXCHANGE uint __anycl_agreed(uint value);

/* Also orders the lanes' loads and stores among them. */
PRIMITIVE_EXCHANGE void __anycl_sub_group_barrier(void);

HELPER uint group_size(void)
{
    return (uint)__anycl_local_size(0) * (uint)__anycl_local_size(1) * (uint)__anycl_local_size(2);
}

#endif
