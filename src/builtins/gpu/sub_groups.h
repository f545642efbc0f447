/* What the GPUs' sub-groups have in common. */
#ifndef ANYCL_BUILTINS_GPU_SUB_GROUPS_H
#define ANYCL_BUILTINS_GPU_SUB_GROUPS_H

#include "builtins/sub_group_primitives.h"
#include "bundle/limits.h"

HELPER uint linear_local_id(void)
{
    uint row = (uint)__anycl_local_id(2) * (uint)__anycl_local_size(1) + (uint)__anycl_local_id(1);
    return row * (uint)__anycl_local_size(0) + (uint)__anycl_local_id(0);
}

#endif
