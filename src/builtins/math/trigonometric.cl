/* sin, cos, tan and their relatives in half turns.
 *
 * |x| = k pi / 2 + r, and k chooses between the polynomials for sin(r) and cos(r). Each function computes both, and
 * mends large arguments last, so the sine and cosine of one angle share nearly all their work. */
#ifndef BODY
#include "builtins/math/coefficients.h"
#include "builtins/math/slow_paths.h"

#define BODY "builtins/math/trigonometric.cl"
#include "builtins/each_real.h"
#else
#include "builtins/math/quadrants.h"

HELPER maskn is_large_angle(realn a)
{
    return a > (__anycl_has_fma() ? BY_PRECISION(0x1p20f, 0x1p40) : BY_PRECISION(0x1p17f, 0x1p20));
}

/* Returns r, and k in the low bits of `quadrant`. */
HELPER realn reduce_angle(realn a, bitsn *quadrant)
{
    realn shifted = a * (real)M_2_PI + ROUNDING_SHIFT, k = shifted - ROUNDING_SHIFT;
    *quadrant = BITS(shifted);
    if (__anycl_has_fma())
        return FUSED(k, -HALF_PI_PART3, FUSED(k, -HALF_PI_PART2, FUSED(k, -HALF_PI_PART1, a)));
#if IS_SINGLE
    doublen wide_k = CONVERT(doublen, k);
    double high = 0x1.921fb544p0, low = M_PI_2 - high + 0x1.1a62633145c07p-54;
    return CONVERT(floatn, CONVERT(doublen, a) - wide_k * high - wide_k * low);
#else
    return a - k * SHORT_HALF_PI_PART1 - k * SHORT_HALF_PI_PART2 - k * SHORT_HALF_PI_PART3 - k * SHORT_HALF_PI_PART4;
#endif
}

/* The same for an angle of a pi, which needs no slow path since the reduction is exact. */
HELPER realn reduce_half_turns(realn a, bitsn *quadrant)
{
    if (RARELY(a > FIRST_WHOLE / 8))
        a -= 2 * rint(0.5f * a);
    realn shifted = 2 * a + ROUNDING_SHIFT, rest = 2 * a - (shifted - ROUNDING_SHIFT);
    *quadrant = BITS(shifted);
    return rest * HALF_PI_PART1 + rest * HALF_PI_PART2;
}

HELPER realn tangent_in_quadrant(realn r, bitsn quadrant)
{
    realn square = r * r, below = POLYNOMIAL(tan_below, square);
    realn above = POLYNOMIAL_TAIL(tan_above, square) * (square * r) + r;
    maskn odd = (quadrant & 1) != 0;
    return (odd ? -below : above) / (odd ? above : below);
}

HELPER realn turned_sine(realn a, uint quarter_turns)
{
    bitsn quadrant;
    realn r = reduce_angle(a, &quadrant), result = sine_in_quadrant(r, quadrant + quarter_turns);
    if (RARELY(is_large_angle(a))) {
        realn slow = 0;
        FOR_EACH_LANE (i)
            LANE(slow, i) = __sine_of_large(LANE(a, i), quarter_turns);
        result = is_large_angle(a) ? slow : result;
    }
    return result;
}

BUILTIN realn sin(realn x)
{
    return times_sign_of(turned_sine(magnitude(x), 0), x);
}

BUILTIN realn cos(realn x)
{
    return turned_sine(magnitude(x), 1);
}

BUILTIN realn sincos(realn x, realn *cosine)
{
    *cosine = cos(x);
    return sin(x);
}

BUILTIN realn tan(realn x)
{
    bitsn quadrant;
    realn a = magnitude(x), r = reduce_angle(a, &quadrant), result = tangent_in_quadrant(r, quadrant);
    if (RARELY(is_large_angle(a))) {
        realn slow = 0;
        FOR_EACH_LANE (i)
            LANE(slow, i) = __tangent_of_large(LANE(a, i));
        result = is_large_angle(a) ? slow : result;
    }
    return times_sign_of(result, x);
}

/* Adding 0 makes a zero positive, which gives all three functions the signs that the specification lists. */
HELPER realn turned_sinpi(realn a, uint quarter_turns)
{
    bitsn quadrant;
    realn r = reduce_half_turns(a, &quadrant);
    return sine_in_quadrant(r, quadrant + quarter_turns) + 0.0f;
}

BUILTIN realn sinpi(realn x)
{
    return times_sign_of(turned_sinpi(magnitude(x), 0), x);
}

BUILTIN realn cospi(realn x)
{
    return turned_sinpi(magnitude(x), 1);
}

BUILTIN realn tanpi(realn x)
{
    return sinpi(x) / cospi(x);
}

#if WIDTH == 1 && !IS_SINGLE
/* The 64 bits of 2 / pi that start `position` bits into two_over_pi_words. */
static ulong two_over_pi_bits(uint position)
{
    constant ulong *words = two_over_pi_words + position / 64;
    return words[0] << position % 64 | words[1] >> 1 >> (63 - position % 64);
}

/* Payne and Hanek's reduction. With a = m 2^e, the bits of 2 / pi above 2^(1 - e) add only whole turns, and the next
 * 192 give the quadrant and more of the fraction than any double can cancel. */
static double reduce_large_angle(double a, ulong *quadrant)
{
    if (!(a > 0x1p10) | (a == INFINITY))
        return reduce_angle(a, quadrant);
    ulong m = (BITS(a) & (BITS(SMALLEST_NORMAL) - 1)) | BITS(SMALLEST_NORMAL);
    uint position = (BITS(a) >> FRACTION_BITS) - (EXPONENT_BIAS + FRACTION_BITS) + 62;
    ulong top = two_over_pi_bits(position), middle = two_over_pi_bits(position + 64);
    ulong carried = mul_hi(m, two_over_pi_bits(position + 128));
    ulong low = m * middle + carried, high = m * top + mul_hi(m, middle) + (low < carried);

    *quadrant = (high + (1UL << 61)) >> 62;
    long fraction = (long)(high - (*quadrant << 62)); /* of a quarter turn, in units of 2^-62 */
    double leading = (double)(fraction >> 10) * 0x1p-52;
    double middle_part = (double)(long)((fraction & 0x3ff) << 42 | low >> 22) * 0x1p-104;
    double sum = leading + middle_part;
    double rest = sum_error(leading, middle_part, sum) + (double)(long)(low & 0x3fffff) * 0x1p-126;
    double product = sum * HALF_PI_PART1;
    return product + (product_error(sum, HALF_PI_PART1, product) + sum * HALF_PI_PART2 + rest * HALF_PI_PART1);
}

COLD double __sine_of_large(double a, uint quarter_turns)
{
    ulong quadrant;
    double r = reduce_large_angle(a, &quadrant);
    return sine_in_quadrant(r, quadrant + quarter_turns);
}

BUILTIN float __sine_of_large(float a, uint quarter_turns)
{
    return __sine_of_large((double)a, quarter_turns);
}

COLD double __tangent_of_large(double a)
{
    ulong quadrant;
    double r = reduce_large_angle(a, &quadrant);
    return tangent_in_quadrant(r, quadrant);
}
#endif

#endif
