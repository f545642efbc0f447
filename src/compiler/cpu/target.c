/* The table of CPU targets. */
#include "compiler/cpu/target.h"

#include "compiler/support/memory.h"

#include <string.h>

#define X86_64 .triple = "x86_64-unknown-linux-gnu", .multiplies_even_lanes = true, .has_streaming_stores = true

/* Of the processors with AVX2, only Haswell lacks the prefetch for writing, and there it does nothing. */
static const struct cpu_target targets[] = {
    {"x86-64-v1", X86_64, .cpu = "x86-64", .tuning = "generic", .features = "", .vector_bits = 128,
     .register_count = 16},
    {"x86-64-v2", X86_64, .cpu = "x86-64-v2", .tuning = "generic", .features = "", .vector_bits = 128,
     .register_count = 16, .has_rounding = true},
    {"x86-64-v3", X86_64, .cpu = "x86-64-v3", .tuning = "x86-64-v3", .features = "+prfchw,+fast-gather",
     .vector_bits = 256, .register_count = 16, .has_fma = true, .has_rounding = true, .has_gathers = true,
     .converts_halves = true},
    {"x86-64-v4", X86_64, .cpu = "x86-64-v4", .tuning = "x86-64-v4", .features = "+prfchw,+fast-gather,-prefer-256-bit",
     .vector_bits = 512, .register_count = 32, .has_fma = true, .has_rounding = true, .has_gathers = true,
     .has_mask_registers = true, .converts_halves = true},
    {"aarch64", .triple = "aarch64-unknown-linux-gnu", .cpu = "generic", .tuning = "generic",
     .features = "+neon,+reserve-x18,-outline-atomics", .vector_bits = 128, .register_count = 32, .has_fma = true,
     .has_rounding = true, .saturates = true, .converts_halves = true},
};

const struct cpu_target *find_cpu_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}
