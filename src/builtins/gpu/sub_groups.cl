/* The primitives of sub-groups that need no instruction of a vendor's. */
#include "builtins/gpu/sub_groups.h"

uint __anycl_sub_group_size(void)
{
    return GPU_SUB_GROUP_SIZE;
}

uint __anycl_sub_group_id(void)
{
    return linear_local_id() / GPU_SUB_GROUP_SIZE;
}

uint __anycl_agreed(uint value)
{
    return value;
}
