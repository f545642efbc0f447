/* Each thread of a launch can count in a copy of its own of the kernel's tallies (see struct abi_tally), with no atomic
 * operation, and add that to the buffer when it has finished. */
#ifndef ANYCL_RUNTIME_CPU_TALLIES_H
#define ANYCL_RUNTIME_CPU_TALLIES_H

#include "runtime/cpu/kernel.h"

enum { MAX_TALLIES = 8 };

struct tally_sizes {
    uint32_t sizes[MAX_TALLIES];
    uint64_t total; /* that a thread needs for its copies and its argument block, or 0 if it is to have none */
};

/* For a kernel whose arguments are set, and are distinct buffers. Copies are made only if their elements are few
 * beside a thread's `item_count`. */
void anycl__tallies_measure(cl_kernel kernel, uint64_t item_count, struct tally_sizes *sizes);

/* Makes the copies in `memory`, and returns the launch as this thread is to run it. */
struct abi_launch anycl__tallies_begin(const struct abi_kernel *kernel, const struct tally_sizes *sizes,
                                       const struct abi_launch *launch, char *memory);
void anycl__tallies_end(const struct abi_kernel *kernel, const struct tally_sizes *sizes,
                        const struct abi_launch *launch, const struct abi_launch *own);

#endif
