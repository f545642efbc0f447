/* What the work-group functions of the target opencl-c share with its back end. */
#ifndef ANYCL_BUILTINS_OPENCL_C_SLOTS_H
#define ANYCL_BUILTINS_OPENCL_C_SLOTS_H

/* __anycl_collective_slots() gives this many longs of local memory. */
#define COLLECTIVE_SLOTS 256

#endif
