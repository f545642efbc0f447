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

/* With f = 2 s / (1 - s), log2(1 + f) = (2 s + 2/3 s^3 + ...) / ln 2. Returns the high part of log2 |x|. The low part
 * may be a hundredth of that. */
HELPER realn long_log2(realn x, realn *low)
{
    const real linear = 2 * LOG2_E_PART1, linear_low = 2 * LOG2_E_PART2;
    realn k, f = split_for_log(x, true, &k);
    realn inverse = 1 / (2 + f), s = f * inverse, square = s * s;
    realn s_low = residual(-s, f, f - 2 * s) * inverse;
    realn first = s * linear + k, first_low = residual(s, (realn)linear, k - first);
#if IS_SINGLE
    *low = s * (POLYNOMIAL(log2_ratio, square) * square + linear_low) + (s_low * linear + first_low);
    return first;
#else
    realn cube = square * s, cube_low = product_error(s, s, square) * s + product_error(square, s, cube);
    realn high = cube * LOG2_CUBIC_PART1 + first, high_low = residual(cube, (realn)LOG2_CUBIC_PART1, first - high);
    realn lost = s_low * (square * linear + linear) + (cube_low * LOG2_CUBIC_PART1 + (s * linear_low + first_low));
    *low = cube * (POLYNOMIAL(log2_ratio_rest, square) * square + LOG2_CUBIC_PART2) + (lost + high_low);
    return high;
#endif
}

/* |x|^(y + y_low), for a finite x that is not 0. It is a NaN if y is one, or if |x| is 1 and y is infinite. */
HELPER realn ordinary_power(realn x, realn y, realn y_low)
{
    realn low, high = long_log2(x, &low), logarithm = high + low, rough = y * logarithm;
    realn bounded = bound_for_exp2(rough), shifted = bounded + EXPONENT_SHIFT;
    realn r = y * low + residual(y, high, EXPONENT_SHIFT - shifted) + (y_low == 0 ? -0.0f : y_low * logarithm);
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
    return x == 1 ? 1 : result;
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
