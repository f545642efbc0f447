/* A kernel that uses sub-groups runs one sub-group at a time. In its item function ITEM_INDEX is the linear local id,
 * and ITEM_LANE the place in the sub-group. The primitives by which lanes exchange values stay calls until then. */
#ifndef ANYCL_COMPILER_CPU_LOWER_SUB_GROUPS_SUB_GROUPS_H
#define ANYCL_COMPILER_CPU_LOWER_SUB_GROUPS_SUB_GROUPS_H

#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/item.h"

static inline bool is_sub_group_size(unsigned size)
{
    return size >= ABI_LEAST_SUB_GROUP_SIZE && size <= ABI_MOST_SUB_GROUP_SIZE && !(size & (size - 1));
}

/* A copy of a region's function for sub-groups that may span several rows. It is given the ids of the group's first
 * work-item, and finds its own from ITEM_INDEX. */
LLVMValueRef copy_without_rows(struct backend *backend, LLVMValueRef region);

#endif
