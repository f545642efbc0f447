/* The instruction sets that images are made for, and what the vectoriser may count on in each. */
#ifndef ANYCL_COMPILER_CPU_TARGET_H
#define ANYCL_COMPILER_CPU_TARGET_H

#include <stdbool.h>

struct cpu_target {
    const char *name, *triple, *cpu, *tuning, *features;
    unsigned vector_bits, register_count;
    bool has_fma, has_rounding, multiplies_even_lanes, has_streaming_stores;
    bool converts_halves;    /* to and from floats, in one instruction */
    bool saturates;          /* its conversions to integers do */
    bool has_gathers;        /* and masked loads, of 32 and 64 bits */
    bool has_mask_registers; /* and with them cheap masked loads and stores of any width */
};

/* NULL if there is none of that name. */
const struct cpu_target *find_cpu_target(const char *name);

#endif
