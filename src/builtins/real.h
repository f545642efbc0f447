/* What code for floats and doubles of any width is written with. Included once for each such type.
 *
 * Conditions are joined with & and |, and the arms of ?: are kept cheap, so that no branch arises by accident.
 * clang may fuse a product and a sum within one expression, and never across two. */
#ifndef ANYCL_BUILTINS_REAL_H
#define ANYCL_BUILTINS_REAL_H

#define real BY_PRECISION(float, double)
#define realn JOIN(real, N)
#define bitsn JOIN(BY_PRECISION(uint, ulong), N)
#define maskn JOIN(BY_PRECISION(int, long), N) /* holds a comparison, in which any value but 0 is true */
#define IS_SINGLE BY_PRECISION(1, 0)

#define FRACTION_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SIGN_SHIFT BY_PRECISION(31, 63)
#define SIGN_BIT BY_PRECISION(0x80000000U, 0x8000000000000000UL)
#define SMALLEST_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)
#define EPSILON BY_PRECISION(FLT_EPSILON, DBL_EPSILON)
#define FIRST_WHOLE BY_PRECISION(0x1p23f, 0x1p52) /* from here on, every value is an integer */
/* Adding this rounds a value to an integer, which then stands in the low bits of the sum. */
#define ROUNDING_SHIFT (1.5f * FIRST_WHOLE)

#define BITS(value) AS(bitsn, (realn)(value))
#define REAL(bits) AS(realn, (bitsn)(bits))
#define FUSED(a, b, c) __builtin_elementwise_fma((realn)(a), (realn)(b), (realn)(c))
#define RARELY(condition) __builtin_expect(any_lane((maskn)(condition)), 0)

#define ALIAS(name, function)   \
    BUILTIN realn name(realn x) \
    {                           \
        return function(x);     \
    }

/* The polynomial, or the ratio of two, that has this name in math/coefficients.h. */
#define POLYNOMIAL(name, x) polynomial(x, TERMS(name), true)
#define NESTED(name, x) BY_PRECISION(POLYNOMIAL(name, x), nested_polynomial(x, TERMS(name)))
#define RATIO(name, x) (polynomial(x, TERMS(name##_above), false) / polynomial(x, TERMS(name##_below), false))
#define POLYNOMIAL_TAIL(name, x) polynomial(x, 1 + TERMS(name) - 1, true) /* (P(x) - P(0)) / x */
#define TERMS(name) JOIN(name##_, real), sizeof JOIN(name##_, real) / sizeof(real)

#endif

HELPER bool any_lane(maskn mask)
{
#if WIDTH == 1
    return mask;
#elif WIDTH == 3
    return mask.x | mask.y | mask.z;
#else
    return any_lane(mask.lo | mask.hi);
#endif
}

HELPER realn magnitude(realn x)
{
    return __builtin_elementwise_abs(x);
}

HELPER realn with_sign_of(realn x, realn sign)
{
    return __builtin_elementwise_copysign(x, sign);
}

HELPER realn times_sign_of(realn x, realn sign)
{
    return REAL(BITS(x) ^ (BITS(sign) & SIGN_BIT));
}

HELPER realn square_root(realn x)
{
    return __builtin_elementwise_sqrt(x);
}

/* These two let a NaN in `x` through. */
HELPER realn at_most(realn x, real limit)
{
    return x > limit ? limit : x;
}

HELPER realn at_least(realn x, real limit)
{
    return x < limit ? limit : x;
}

/* Whether x is anything but positive, normal and finite. */
HELPER maskn is_unusual(realn x)
{
    return BITS(x) - BITS(SMALLEST_NORMAL) >= BITS(INFINITY) - BITS(SMALLEST_NORMAL);
}

/* A long polynomial with nothing to run beside it takes terms in pairs, which halves its chain of dependent steps. */
HELPER realn polynomial(realn x, constant real *terms, int count, bool is_alone)
{
    int singles = count < 8 || !is_alone ? count - 1 : 2 + (count + 1) % 2;
    realn sum = terms[count - 1], square = x * x;
#pragma unroll
    for (int i = count - 3; i >= singles; i -= 2)
        sum = sum * square + (x * terms[i + 1] + terms[i]);
#pragma unroll
    for (int i = singles - 1; i >= 0; i--)
        sum = sum * x + terms[i];
    return sum;
}

/* Ten terms in eight products, as a polynomial in a quadratic that coefficients.gp chooses. An eleventh comes first. */
HELPER realn nested_polynomial(realn x, constant real *terms, int count)
{
    constant real *c = terms + count - 10;
    realn base = (x + c[9]) * x + c[8];
    realn sum = ((x * c[7] + c[6]) * base + c[5]) * base + c[4];
    sum = (sum * base + (x * c[3] + c[2])) * base + (x * c[1] + c[0]);
    return count == 10 ? sum : sum * x + terms[0];
}

/* The leading half of the digits. The product of two such values is exact. */
HELPER realn leading_half(realn x)
{
    return REAL(BITS(x) & BY_PRECISION(0xfffff000U, 0xfffffffff8000000UL));
}

/* What rounding took from `product`, which is a * b. */
HELPER realn product_error(realn a, realn b, realn product)
{
    if (__anycl_has_fma())
        return FUSED(a, b, -product);
    realn a_high = leading_half(a), a_low = a - a_high, b_high = leading_half(b), b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* a * b + c with the accuracy of one rounding, where c nearly cancels the product. */
HELPER realn residual(realn a, realn b, realn c)
{
    realn product = a * b, rough = product + c;
    return __anycl_has_fma() ? FUSED(a, b, c) : rough + product_error(a, b, product);
}

/* What rounding took from `sum`, which is large + small. `large` is 0 or has the greater exponent. */
HELPER realn sum_error(realn large, realn small, realn sum)
{
    return large - sum + small;
}
