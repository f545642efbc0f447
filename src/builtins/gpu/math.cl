/* The float functions that GPUs have instructions for. All others are those of the CPU device. */
#ifndef BODY
#include "builtins/gpu/primitives.h"
#include "builtins/overloads.h"

HELPER float choose_sqrt(float x)
{
    if (HAS_OPTION(GPU_CORRECT_DIVIDE_SQRT))
        return __builtin_elementwise_sqrt(x);
    return HAS_OPTION(GPU_FLUSH_DENORMALS) ? __anycl_flushing_sqrt(x) : __anycl_quick_sqrt(x);
}

HELPER float choose_rsqrt(float x)
{
    return HAS_OPTION(GPU_FLUSH_DENORMALS) ? __anycl_flushing_rsqrt(x) : __anycl_quick_rsqrt(x);
}

HELPER float full_exp2(float x)
{
    bool is_tiny = x < FLT_MIN_EXP - 1 && !HAS_OPTION(GPU_FLUSH_DENORMALS);
    float power = __anycl_flushing_exp2(is_tiny ? x + 64 : x);
    return is_tiny ? power * 0x1p-64f : power;
}

/* e^x = 2^k 2^r. Adding `shift` leaves the biased k in the low bits. Where k meets its bounds, r takes up the rest,
 * and the result overflows or underflows as it should. The bounds are put on k's place between them, since a GPU
 * clamps to [0, 1] for nothing. */
HELPER float full_exp(float x)
{
    const float shift = 0x1.8p23f + 127, log2e_rest = M_LOG2E - M_LOG2E_F;
    float place = clamp(fma(x, M_LOG2E_F / 253, 126.0f / 253), 0.0f, 1.0f), shifted = fma(place, 253, shift - 126);
    float r = fma(x, log2e_rest, fma(x, M_LOG2E_F, shift - shifted));
    return __anycl_flushing_exp2(r) * as_float(as_uint(shifted) << 23);
}

#define EACH_LANE(name, function)                   \
    BUILTIN floatn name(floatn x)                   \
    {                                               \
        FOR_EACH_LANE(i)                            \
            LANE(x, i) = function(LANE(x, i));      \
        return x;                                   \
    }

#define NATIVE(name, parameters, formula) \
    BUILTIN floatn native_##name parameters \
    {                                       \
        return formula;                     \
    }

#define BODY "builtins/gpu/math.cl"
#include "builtins/each_width.h"
#else

EACH_LANE(sqrt, choose_sqrt)
EACH_LANE(rsqrt, choose_rsqrt)
EACH_LANE(exp, full_exp)
EACH_LANE(exp2, full_exp2)

EACH_LANE(native_sqrt, __anycl_flushing_sqrt)
EACH_LANE(native_rsqrt, __anycl_flushing_rsqrt)
EACH_LANE(native_recip, __anycl_flushing_recip)
EACH_LANE(native_exp2, __anycl_flushing_exp2)
EACH_LANE(native_log2, __anycl_flushing_log2)
EACH_LANE(native_sin, __anycl_flushing_sin)
EACH_LANE(native_cos, __anycl_flushing_cos)

NATIVE(divide, (floatn x, floatn y), x * native_recip(y))
NATIVE(exp, (floatn x), native_exp2(x * M_LOG2E_F))
NATIVE(exp10, (floatn x), native_exp2(x * (float)(M_LN10 / M_LN2)))
NATIVE(log, (floatn x), native_log2(x) * M_LN2_F)
NATIVE(log10, (floatn x), native_log2(x) * (float)(M_LN2 / M_LN10))
NATIVE(powr, (floatn x, floatn y), native_exp2(y * native_log2(x)))
NATIVE(tan, (floatn x), native_divide(native_sin(x), native_cos(x)))

/* On a GPU, -cl-fast-relaxed-math gains from these too. */
EACH_LANE(__relaxed_log, native_log)
EACH_LANE(__relaxed_log2, native_log2)

BUILTIN doublen rsqrt(doublen x)
{
    FOR_EACH_LANE(i)
        LANE(x, i) = __anycl_quick_double_rsqrt(LANE(x, i));
    return x;
}

#endif
