/* exp, exp2, exp10, expm1, and the error functions, which are built on them. */
#ifndef BODY
/* With this factor for k, a huge x leaves a positive remainder, whose polynomial is positive too. */
#define SLIGHTLY_LESS(factor) ((real)((factor) * (1 - 3 * EPSILON)))

#define BODY "builtins/math/exponential.cl"
#include "builtins/each_real.h"
#else
#include "builtins/math/exponential.h"

BUILTIN realn exp(realn x)
{
    x = bound_exponent(x, M_LOG2E);
    realn shifted = x * SLIGHTLY_LESS(M_LOG2E) + EXPONENT_SHIFT;
    return times_power_of_two(reduced_exp(remainder_by_ln2(x, shifted)), shifted);
}

BUILTIN realn exp2(realn x)
{
    if (USES_SCALING) {
        realn k = rint(x);
        return scaled(reduced_exp2(x - k), k);
    }
    x = bound_exponent(x, 1);
    realn shifted = x + EXPONENT_SHIFT;
    realn r = x - (shifted - EXPONENT_SHIFT);
    return times_power_of_two(reduced_exp2(r), shifted);
}

BUILTIN realn exp10(realn x)
{
    x = bound_exponent(x, M_LN10 / M_LN2);
    realn shifted = x * SLIGHTLY_LESS(M_LN10 / M_LN2) + EXPONENT_SHIFT;
    realn k = shifted - EXPONENT_SHIFT;
    realn exact = k * MINUS_LOG10_2_PART1 + x;
    realn r = k * MINUS_LOG10_2_PART2 + exact;
    return times_power_of_two(NESTED(exp10, r) * r + 1, shifted);
}

/* Works on half of the result, as 2^k may overflow where the result does not. */
BUILTIN realn expm1(realn x)
{
    realn bounded = at_least(at_most(x, EXP_HIGHEST), -40);
    realn shifted = shifted_multiple_of_ln2(bounded), half_scale = power_of_two(shifted, -1);
    realn result = 2 * (reduced_expm1(remainder_by_ln2(bounded, shifted)) * half_scale + (half_scale - 0.5f));
    return magnitude(x) < EPSILON / 4 ? x : result;
}

/* A float takes 1 - e^(-a P(a)), which stays accurate as it nears 1. A double has digits to spare there, and a ratio
 * takes a third fewer steps. Either serves the whole range, so no lane waits for another's case. */
BUILTIN realn erf(realn x)
{
#if IS_SINGLE
    realn a = at_most(magnitude(x), 4);
    return with_sign_of(bounded_expm1(-a * POLYNOMIAL(erf, a)), x);
#else
    realn a = magnitude(x), result = at_most(a * RATIO(erf, x * x), 1);
    return with_sign_of(a > 5.9 ? 1 : result, x);
#endif
}

BUILTIN realn erfc(realn x)
{
    realn a = at_most(magnitude(x), BY_PRECISION(13, 37)), square = a * a;
    realn tail = bounded_exp_of_sum(-square, -product_error(a, a, square)) * RATIO(erfc, a);
    return x < 0 ? 2 - tail : tail;
}

#endif
