/* pow, powr, pown and rootn, as 2^(y log2 x). The exponential magnifies the error of its argument up to 745 times, so
 * the logarithm is kept as the sum of a high and a low part. */
#ifndef BODY
#define IS_ODD(n) (CONVERT(maskn, (n) & 1) != 0)

#define BODY "builtins/math/power.cl"
#include "builtins/each_real.h"
#else
#include "builtins/math/exponential.h"
#include "builtins/math/logarithm.h"
#include "builtins/math/small_power.h"

/* With m = c (1 + s) / (1 - s), log2(m) = log2(c) + (2 s + 2/3 s^3 + ...) / ln 2. Returns the high part of log2 |x|.
 * The low part may be a hundredth of that, and `rough` is their sum to 17 bits or more. */
HELPER realn long_log2(realn x, realn *low, realn *rough)
{
    const real linear = 2 * LOG2_E_PART1, linear_low = 2 * LOG2_E_PART2;
#if IS_SINGLE
    realn k, f = split_for_log(x, true, &k);
    realn inverse = 1 / (2 + f), s = f * inverse, square = s * s;
    realn s_low = residual(-s, f, f - 2 * s) * inverse;
    realn high = s * linear + k, high_low = residual(s, (realn)linear, k - high);
    *low = s * (POLYNOMIAL(log2_ratio, square) * square + linear_low) + (s_low * linear + high_low);
    *rough = high + *low;
#else
    /* c is 1, or 3/2 from m = 1.225 on. That keeps |s| near 0.1 at most, so only the first term needs two parts. */
    const double lowest = 0.8625;
    realn k;
    bitsn place = place_in_binade(x, lowest, true, &k);
    realn m = REAL(place + BITS(lowest)), twice_c = REAL(place & BITS(SMALLEST_NORMAL) / 2 | BITS(2));
    realn f = m - 0.5 * twice_c, s = f / (m + 0.5 * twice_c), square = s * s, cube = square * s;
    realn is_upper = twice_c - 2, start = is_upper * LOG2_3_HALVES_PART1 + k;
    realn high = s * linear + start, high_low = residual(s, (realn)linear, start - high);
    /* What the division left is worth linear / (2 c (1 + s)) times itself. */
    realn left = residual(-s, f, residual(-s, twice_c, f)), worth = is_upper * (-linear / 6) + linear / 2;
    realn lost = left * (worth * (square - s) + worth) + (s * linear_low + (is_upper * LOG2_3_HALVES_PART2 + high_low));
    *low = cube * POLYNOMIAL(log2_ratio, square) + lost;
    *rough = cube * 0.967 + high; /* the polynomial is nearly constant */
#endif
    return high;
}

/* |x|^(y + y_low), for a finite x that is not 0. It is a NaN if y is one, or if |x| is 1 and y is infinite. */
HELPER realn ordinary_power(realn x, realn y, realn y_low)
{
    realn low, logarithm, high = long_log2(x, &low, &logarithm), rough = y * logarithm;
    realn bounded = bound_exponent(rough, 1), shifted = bounded + EXPONENT_SHIFT;
    realn k = USES_SCALING ? rint(rough) : shifted - EXPONENT_SHIFT;
    realn r = y * low + residual(y, high, -k) + (y_low == 0 ? -0.0f : y_low * logarithm);
    /* Far out of range r may be anything. Without the top bit of its exponent it lies between -2 and 2. */
    if (USES_SCALING)
        return scaled(reduced_exp2(REAL(BITS(r) & ~BITS(2))), k);
    return times_power_of_two(reduced_exp2((bounded < rough) | (bounded > rough) ? 0 : r), shifted);
}

/* Mends `result`, which is ordinary_power(x, y), where x is 0 or not finite. */
HELPER realn power_at_limits(realn x, realn y, realn result)
{
    realn a = magnitude(x), limit = (a < 1) == (y < 0) ? (realn)INFINITY : 0;
    result = (a == 0) | (a == INFINITY) ? limit : result;
    return (x != x) | (y != y) ? NAN : result;
}

BUILTIN realn pow(realn x, realn y)
{
    if (is_small_exponent(y))
        return small_power(x, y);
    y = x == 1 ? 0 : y;
    realn result = ordinary_power(x, y, (realn)0);
    if (RARELY(is_unusual(x))) {
        realn half_y = 0.5f * y;
        maskn whole = rint(y) == y, odd = whole & (rint(half_y) != half_y);
        result = power_at_limits(x, y, result);
        result = (magnitude(x) == 1) & (y == y) ? 1 : result;
        result = odd ? with_sign_of(result, x) : result;
        result = (x < 0) & (x > -INFINITY) & !whole ? NAN : result;
        result = y == 0 ? 1 : result;
    }
    return result;
}

BUILTIN realn powr(realn x, realn y)
{
    realn result = ordinary_power(x, y, (realn)0);
    if (RARELY(is_unusual(x))) {
        maskn undefined = (x < 0) | ((y == 0) & ((x == 0) | (x == INFINITY)));
        result = undefined ? NAN : power_at_limits(x, y, result);
    }
    return result;
}

/* What a float loses of n. */
HELPER realn low_part_of(intn n, realn high)
{
    return BY_PRECISION(CONVERT(realn, n & ~0xff) - high + CONVERT(realn, n & 0xff), 0);
}

BUILTIN realn pown(realn x, intn n)
{
    realn y = CONVERT(realn, n);
    if (is_small_exponent(y))
        return small_power(x, y);
    realn result = ordinary_power(x, y, low_part_of(n, y));
    if (RARELY(is_unusual(magnitude(x))))
        result = y == 0 ? 1 : power_at_limits(x, y, result);
    return IS_ODD(n) ? with_sign_of(result, x) : result;
}

BUILTIN realn rootn(realn x, intn n)
{
    realn degree = CONVERT(realn, n), y = 1 / degree, one = y * degree;
    realn y_low = (1 - one - product_error(y, degree, one)) * y;
    realn result = ordinary_power(x, y, y_low);
    if (RARELY(is_unusual(x) | (degree == 0))) {
        result = power_at_limits(x, y, result);
        result = IS_ODD(n) ? with_sign_of(result, x) : x < 0 ? NAN : result;
        result = degree == 0 ? NAN : result;
    }
    return result;
}

#endif
