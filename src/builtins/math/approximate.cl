/* The native_ and half_ functions, which may trade accuracy for speed. Most gain too little by that, and are the
 * ordinary ones. The rest stay within about 2^-21 over the arguments that programs give them. */
#ifndef BODY
#define BODY "builtins/math/approximate.cl"
#include "builtins/each_real.h"
#else
#if IS_SINGLE
#include "builtins/math/exponential.h"
#include "builtins/math/logarithm.h"

/* At the limits the scale is 0 or infinite, so results below the normal range are flushed. */
BUILTIN floatn native_exp2(floatn x)
{
    if (USES_SCALING) {
        floatn r = x;
        FOR_EACH_LANE (i)
            LANE(r, i) = __anycl_fraction(LANE(x, i));
        floatn power = scaled(POLYNOMIAL(native_exp2, r) * r + 1, x);
        return x < -126 ? 0 : power;
    }
    x = at_least(at_most(x, 128), -127);
    floatn k = floor(x), r = x - k;
    return (POLYNOMIAL(native_exp2, r) * r + 1) * REAL(BITS(k + (ROUNDING_SHIFT + EXPONENT_BIAS)) << FRACTION_BITS);
}

BUILTIN floatn native_exp(floatn x)
{
    return native_exp2(x * M_LOG2E_F);
}

BUILTIN floatn native_exp10(floatn x)
{
    return native_exp2(x * (float)(M_LN10 / M_LN2));
}

/* log2(x) times a constant, which is folded into the terms. With FMA, the split is shorter from 2^-64 up. */
HELPER floatn multiple_of_log2(floatn x, float factor)
{
    uintn above = BITS(x) - BITS(M_SQRT1_2_F * 0x1p-64f), binades = above & -BITS(SMALLEST_NORMAL);
    floatn f = REAL(BITS(x) - binades) * 0x1p64f - 1;
    floatn whole = CONVERT(floatn, AS(intn, binades)) * (factor / FIRST_WHOLE) - 64 * factor;
    if (!__anycl_has_fma() || RARELY(above >= BITS(INFINITY) - BITS(M_SQRT1_2_F * 0x1p-64f))) {
        f = split_for_log(x, false, &whole);
        whole *= factor;
    }
    floatn sum = native_log2_float[7] * factor;
#pragma unroll
    for (int i = 6; i >= 0; i--)
        sum = sum * f + native_log2_float[i] * factor;
    return sum * f + whole;
}

BUILTIN floatn native_log2(floatn x)
{
    return multiple_of_log2(x, 1);
}

BUILTIN floatn native_log(floatn x)
{
    return multiple_of_log2(x, M_LN2_F);
}

BUILTIN floatn native_log10(floatn x)
{
    return multiple_of_log2(x, M_LN2 / M_LN10);
}

BUILTIN floatn native_powr(floatn x, floatn y)
{
    return native_exp2(y * native_log2(x));
}

/* x = k pi + r. Returns r, and the parity of k as a sign. An angle too large for this still gives a bounded result. */
HELPER floatn reduce_by_pi(floatn x, floatn *sign)
{
    const float pi_high = 3.140625f, pi_low = M_PI - pi_high;
    floatn shifted = x * M_1_PI_F + ROUNDING_SHIFT, k = shifted - ROUNDING_SHIFT;
    *sign = REAL(BITS(shifted) << SIGN_SHIFT);
    return at_least(at_most(x - k * pi_high - k * pi_low, 1.625f), -1.625f);
}

BUILTIN floatn native_sin(floatn x)
{
    floatn sign, r = reduce_by_pi(x, &sign), square = r * r;
    return times_sign_of(POLYNOMIAL(native_sin, square) * (square * r) + r, sign);
}

BUILTIN floatn native_cos(floatn x)
{
    floatn sign, r = reduce_by_pi(x, &sign), square = r * r;
    return times_sign_of(POLYNOMIAL(native_cos, square) * square + 1, sign);
}

BUILTIN floatn native_tan(floatn x)
{
    return native_sin(x) / native_cos(x);
}

BUILTIN floatn native_divide(floatn x, floatn y)
{
    return x / y;
}

BUILTIN floatn native_recip(floatn x)
{
    return 1 / x;
}

BUILTIN floatn half_powr(floatn x, floatn y)
{
    return powr(x, y);
}

BUILTIN floatn half_divide(floatn x, floatn y)
{
    return x / y;
}

ALIAS(native_sqrt, sqrt)
ALIAS(native_rsqrt, rsqrt)
ALIAS(half_exp, native_exp)
ALIAS(half_exp2, native_exp2)
ALIAS(half_exp10, native_exp10)
ALIAS(half_log, native_log)
ALIAS(half_log2, native_log2)
ALIAS(half_log10, native_log10)
ALIAS(half_sin, sin)
ALIAS(half_cos, cos)
ALIAS(half_tan, tan)
ALIAS(half_sqrt, sqrt)
ALIAS(half_rsqrt, rsqrt)
ALIAS(half_recip, native_recip)

#endif
#endif
