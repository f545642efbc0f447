/* The parts of the exponential that several functions share. Included once for each real type.
 *
 * x = k ln 2 + r, and e^x = 2^k e^r. The integer k stays in the low bits of a `shifted` value, because few processors
 * convert between doubles and longs in vector registers. */
#ifndef ANYCL_BUILTINS_MATH_EXPONENTIAL_H
#define ANYCL_BUILTINS_MATH_EXPONENTIAL_H
#include "builtins/math/coefficients.h"

#define EXPONENT_SHIFT (ROUNDING_SHIFT + 2 * EXPONENT_BIAS)
/* Beyond these the result is 0 or infinite. The lower lies far below the subnormals, which some processors are slow to
 * make, and which a whole vector would otherwise pass through whenever one lane underflows. */
#define EXP_LOWEST BY_PRECISION(-170.0f, -1400.0)
#define EXP_HIGHEST BY_PRECISION(89.0f, 710.0)
/* A primitive takes one lane at a time, which costs too much where a long vector stays whole. */
#define USES_SCALING (WIDTH <= 4 && __anycl_has_scaling())

#endif

HELPER realn shifted_multiple_of_ln2(realn x)
{
    return x * LOG2_E_PART1 + EXPONENT_SHIFT;
}

/* The parts have opposite signs, so an infinite k leaves a NaN, which scaling turns into infinity. */
HELPER realn remainder_by_ln2(realn x, realn shifted)
{
    realn k = shifted - EXPONENT_SHIFT;
    realn exact = k * MINUS_LN2_PART1 + x;
    return k * MINUS_LN2_PART2 + exact;
}

/* 2^(k + offset), which must be normal. */
HELPER realn power_of_two(realn shifted, int offset)
{
    return REAL((BITS(shifted) + (bitsn)(offset - EXPONENT_BIAS)) << FRACTION_BITS);
}

/* x 2^floor(k), where USES_SCALING. */
HELPER realn scaled(realn x, realn k)
{
    FOR_EACH_LANE (i)
        LANE(x, i) = BY_PRECISION(__anycl_scale, __anycl_scale_double)(LANE(x, i), LANE(k, i));
    return x;
}

/* x 2^k, for an x near 1. Two factors reach the subnormals and infinity, and only the second product rounds. */
HELPER realn times_power_of_two(realn x, realn shifted)
{
    if (USES_SCALING)
        return scaled(x, shifted - EXPONENT_SHIFT);
    bitsn first = BITS(shifted) >> 1, second = BITS(shifted) - first;
    return x * REAL(first << FRACTION_BITS) * REAL(second << FRACTION_BITS);
}

HELPER realn reduced_exp(realn r)
{
    return (NESTED(exp, r) * r + 1) * r + 1;
}

/* Scaling overflows by itself, so it needs no upper bound. */
HELPER realn bound_exponent(realn x, real log2_base)
{
    x = USES_SCALING ? x : at_most(x, (EXPONENT_BIAS + 2) / log2_base);
    return at_least(x, EXP_LOWEST * (real)M_LOG2E / log2_base);
}

HELPER realn reduced_exp2(realn r)
{
    return NESTED(exp2, r) * r + 1;
}

HELPER realn reduced_expm1(realn r)
{
    return POLYNOMIAL(expm1, r) * (r * r) + r;
}

/* e^(high + low), where `low` is a small correction, and `high` lies from EXP_LOWEST to EXP_HIGHEST. */
HELPER realn bounded_exp_of_sum(realn high, realn low)
{
    realn shifted = shifted_multiple_of_ln2(high);
    return times_power_of_two(reduced_exp(remainder_by_ln2(high, shifted) + low), shifted);
}

/* e^x - 1 for |x| up to 80. The sign of a zero is lost. */
HELPER realn bounded_expm1(realn x)
{
    realn shifted = shifted_multiple_of_ln2(x), scale = power_of_two(shifted, 0);
    return reduced_expm1(remainder_by_ln2(x, shifted)) * scale + (scale - 1);
}
