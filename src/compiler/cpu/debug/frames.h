/* For a debugger, all the variables of an item function lie in one private array, its frame. That survives barriers as
 * any such array does. No function calls itself, so a variable has one place however often its function is inlined. */
#ifndef ANYCL_COMPILER_CPU_DEBUG_FRAMES_H
#define ANYCL_COMPILER_CPU_DEBUG_FRAMES_H

#include "compiler/cpu/backend.h"

/* On a volatile load from a frame, which shows where that is for the work-item that runs: the frame's number. */
#define FRAME_METADATA "anycl.frame"

/* A frame starts with these, each as three 64-bit integers. X(name, parameter) */
#define WORK_ITEM_FIELDS(X)        \
    X("global_id", ITEM_GLOBAL_ID) \
    X("local_id", ITEM_LOCAL_ID)   \
    X("group_id", ITEM_GROUP_ID) X("global_size", ITEM_GLOBAL_SIZE) X("local_size", ITEM_LOCAL_SIZE)

struct frame_variable {
    LLVMMetadataRef description;
    uint64_t offset;
    bool is_reference; /* the frame holds its address */
    const struct frame_variable *next;
};

struct frame {
    struct map variables; /* from a subprogram to the first of its own */
};

#endif
