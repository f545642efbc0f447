/* The plain form of a region with sub-groups: each work-item runs in steps, from one meeting of its sub-group to the
 * next. It meets the others at each sub-group call, and at the end of each turn of a loop around one.
 *
 * The meetings are numbered in the order of the code. Those work-items of a sub-group that wait at its lowest number
 * are the active lanes there, which joins them again after branches and loops just as the vectoriser's schedule does.
 */
#ifndef ANYCL_COMPILER_CPU_REGIONS_STEPS_H
#define ANYCL_COMPILER_CPU_REGIONS_STEPS_H

#include "compiler/cpu/regions/build.h"

/* What each work-item has in the context memory, as 32-bit integers. */
enum step_slot {
    SLOT_MEETING,
    SLOT_OFFERED,
    SLOT_WANTED, /* the number of a lane, or one of those below */
    SLOT_RECEIVED,
    SLOT_COUNT
};

enum { MEETING_START = 0, MEETING_END = INT32_MAX, WANTS_FIRST = -1, WANTS_BALLOT = -2 };

/* Of the work-item with that ITEM_INDEX, in a function with an item function's parameters. */
LLVMValueRef build_step_slot(struct backend *backend, const struct region *region, LLVMValueRef index,
                             enum step_slot slot);

/* Replaces the region's function by one that runs the next step, and takes its ids as copy_without_rows does. */
void split_into_steps(struct backend *backend, struct kernel_build *build, struct region *region);

#endif
