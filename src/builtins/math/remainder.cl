/* fmod, remainder and remquo, which are exact. */
#ifndef BODY
#include "builtins/math/slow_paths.h"

#define BODY "builtins/math/remainder.cl"
#include "builtins/each_real.h"
#else

/* fmod(a, b) and the quotient, of which only the low 7 bits are certain, for an a and b that are not negative. With
 * FMA, a rest from 0 to below b is right however large the quotient is. */
HELPER realn divide_exactly(realn a, realn b, bool needs_quotient, realn *quotient)
{
    realn whole = trunc(a / b), high = leading_half(b);
    realn rest = __anycl_has_fma() ? FUSED(-whole, b, a) : a - whole * high - whole * (b - high);
    real limit = __anycl_has_fma() ? FIRST_WHOLE : BY_PRECISION(0x1p11f, 0x1p25);
    maskn is_long = !(whole < limit), unsure = BITS(rest) >= BITS(b);
    if (RARELY(needs_quotient || !__anycl_has_fma() ? unsure | is_long : unsure)) {
        maskn hard = is_long | !(magnitude(rest) < b);
        /* The division may have rounded up to the next integer. */
        whole = rest < 0 ? whole - 1 : whole;
        rest = rest < 0 ? rest + b : rest;
        if (RARELY(hard)) {
            FOR_EACH_LANE (i) {
                double2 slow = __long_division(LANE(a, i), LANE(b, i));
                LANE(rest, i) = slow.x;
                LANE(whole, i) = slow.y;
            }
        }
    }
    *quotient = whole;
    return rest;
}

BUILTIN realn fmod(realn x, realn y)
{
    realn quotient;
    return with_sign_of(divide_exactly(magnitude(x), magnitude(y), false, &quotient), x);
}

BUILTIN realn remquo(realn x, realn y, intn *quotient)
{
    realn b = magnitude(y), whole, rest = divide_exactly(magnitude(x), b, true, &whole), beyond = b - rest;
    bitsn count = BITS(whole + FIRST_WHOLE);
    maskn round_up = (rest > beyond) | ((rest == beyond) & ((count & 1) != 0));
    intn low_bits = CONVERT(intn, (round_up ? count + 1 : count) & 0x7f);
    *quotient = CONVERT(intn, AS(maskn, BITS(x) ^ BITS(y)) < 0) ? -low_bits : low_bits;
    return times_sign_of(round_up ? -beyond : rest, x);
}

BUILTIN realn remainder(realn x, realn y)
{
    intn quotient;
    return remquo(x, y, &quotient);
}

#if WIDTH == 1 && !IS_SINGLE
COLD double2 __long_division(double a, double b)
{
    if (!((a < INFINITY) & (b > 0)))
        return (double2)(NAN, 0);
    if (a < b)
        return (double2)(a, 0);
    int a_exponent, b_exponent;
    ulong rest = (long)(frexp(a, &a_exponent) * 0x1p53), divisor = (long)(frexp(b, &b_exponent) * 0x1p53);
    ulong quotient = rest / divisor;
    rest %= divisor;
    /* The divisor has 53 bits, so a step may bring down 11 more. */
    for (int left = a_exponent - b_exponent; left > 0; left -= 11) {
        int step = min(left, 11);
        quotient = (quotient << step) + (rest << step) / divisor;
        rest = (rest << step) % divisor;
    }
    return (double2)(ldexp((double)(long)rest, b_exponent - 53), (int)(quotient & 0x7f));
}
#endif

#endif
