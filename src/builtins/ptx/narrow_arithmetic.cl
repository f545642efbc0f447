/* Instructions for bytes and halves, in the image for GPUs that have them. */
#ifndef BODY
#include "builtins/fp16/halves.h"
#include "builtins/gpu/options.h"

#define DOT_IF(condition, types) \
    if (condition)               \
    __asm("dp4a." types " %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b))

int __plain_dot_bytes(uint a, uint b, bool a_is_signed, bool b_is_signed);

int __dot_bytes(uint a, uint b, bool a_is_signed, bool b_is_signed)
{
    if (!HAS_OPTION(GPU_NARROW_ARITHMETIC))
        return __plain_dot_bytes(a, b, a_is_signed, b_is_signed);
    int sum = 0;
    DOT_IF(a_is_signed && b_is_signed, "s32.s32");
    DOT_IF(a_is_signed && !b_is_signed, "s32.u32");
    DOT_IF(!a_is_signed && b_is_signed, "u32.s32");
    DOT_IF(!a_is_signed && !b_is_signed, "u32.u32");
    return sum;
}

#define BODY "builtins/ptx/narrow_arithmetic.cl"
#include "builtins/each_width.h"
#else

BUILTIN halfn __emulated_fma(halfn a, halfn b, halfn c);

BUILTIN halfn fma(halfn a, halfn b, halfn c)
{
    return HAS_OPTION(GPU_NARROW_ARITHMETIC) ? __builtin_elementwise_fma(a, b, c) : __emulated_fma(a, b, c);
}

#endif
