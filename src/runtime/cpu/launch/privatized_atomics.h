/* Each thread of a launch can update copies of its own of some buffers (see struct abi_privatized_atomic), with no
 * atomic operation, and add that to the buffer when it has finished. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_PRIVATIZED_ATOMICS_H
#define ANYCL_RUNTIME_CPU_LAUNCH_PRIVATIZED_ATOMICS_H

#include "runtime/cpu/launch/kernel.h"

enum { MAX_PRIVATIZED_ATOMICS = 8 };

struct privatized_sizes {
    uint32_t sizes[MAX_PRIVATIZED_ATOMICS];
    uint64_t total;       /* that a thread needs for its copies and its argument block, or 0 if it is to have none */
    bool has_host_memory; /* the host may use atomic operations of its own on that */
};

/* For a kernel whose arguments are set, and are distinct buffers. Copies are made only if their elements are few
 * beside a thread's `item_count`. */
void anycl__privatized_measure(cl_kernel kernel, const struct abi_kernel *code, uint64_t item_count,
                               struct privatized_sizes *sizes);

/* Makes the copies in `memory`, and returns the launch as this thread is to run it. */
struct abi_launch anycl__privatized_begin(const struct abi_kernel *kernel, const struct privatized_sizes *sizes,
                                          const struct abi_launch *launch, char *memory);

/* Adds the copies to the buffers. It must come between anycl__atomics_begin and anycl__atomics_end. */
void anycl__privatized_end(const struct abi_kernel *kernel, const struct privatized_sizes *sizes,
                           const struct abi_launch *launch, const struct abi_launch *own);

#endif
