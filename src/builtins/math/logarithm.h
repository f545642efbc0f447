/* The parts of the logarithm that several functions share. Included once for each real type.
 *
 * x = 2^k (1 + f), with 1 + f between the roots of 1/2 and 2. Then log(x) = k ln 2 + f + log_tail(f). */
#include "builtins/math/coefficients.h"

/* Returns the bits of x / 2^k, less those of `lowest`, for the k that brings it between `lowest` and twice that. Where
 * the logarithm is infinite or a NaN, k is that value. */
HELPER bitsn place_in_binade(realn x, real lowest, bool ignores_sign, realn *k)
{
    realn offset = FIRST_WHOLE + EXPONENT_BIAS;
    if (RARELY(is_unusual(x))) {
        x = ignores_sign ? magnitude(x) : x;
        offset = x < SMALLEST_NORMAL ? offset + FRACTION_BITS : offset;
        offset = x == 0 ? INFINITY : offset;
        offset = x == INFINITY ? -INFINITY : offset;
        offset = x >= 0 ? offset : NAN;
        x = x < SMALLEST_NORMAL ? x * FIRST_WHOLE : x;
    }
    bitsn raised = BITS(x) + (BITS(1) - BITS(lowest));
    *k = REAL(raised >> FRACTION_BITS | BITS(FIRST_WHOLE)) - offset;
    return raised & (BITS(SMALLEST_NORMAL) - 1);
}

/* Returns f, which is always finite. */
HELPER realn split_for_log(realn x, bool ignores_sign, realn *k)
{
    return REAL(place_in_binade(x, M_SQRT1_2, ignores_sign, k) + BITS((real)M_SQRT1_2)) - 1;
}

/* log(1 + f) - f. A double would need 20 terms in f, so it takes a division and 7 terms in s = f / (2 + f). */
HELPER realn log_tail(realn f)
{
#if IS_SINGLE
    return POLYNOMIAL(log, f) * (f * f);
#else
    realn s = f / (2 + f), square = s * s;
    return s * (POLYNOMIAL(log_ratio, square) * square - f);
#endif
}
