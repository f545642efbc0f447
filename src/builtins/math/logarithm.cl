/* log, log2, log10 and log1p. */
#ifndef BODY
#define BODY "builtins/math/logarithm.cl"
#include "builtins/each_real.h"
#else
#include "builtins/math/logarithm.h"

BUILTIN realn log(realn x)
{
    realn k, f = split_for_log(x, false, &k);
    return k * (real)M_LN2 + (f + log_tail(f));
}

BUILTIN realn log2(realn x)
{
    realn k, f = split_for_log(x, false, &k);
    return f * LOG2_E_PART1 + log_tail(f) * LOG2_E_PART1 + k;
}

/* The smaller parts are added first, so that powers of ten give whole numbers. */
BUILTIN realn log10(realn x)
{
    realn k, f = split_for_log(x, false, &k);
    realn small = log_tail(f) * LOG10_E_PART1 + (f * LOG10_E_PART2 + k * LOG10_2_PART2);
    return k * LOG10_2_PART1 + (f * LOG10_E_PART1 + small);
}

/* log(1 + x) = log(sum) + lost / sum, where `lost` is what rounding took from the sum. */
BUILTIN realn log1p(realn x)
{
    realn sum = 1 + x, k, f = split_for_log(sum, false, &k);
    realn quotient = (x - (sum - 1)) / sum, correction = is_unusual(sum) ? 0 : quotient;
    realn result = k * LN2_PART1 + (f + (log_tail(f) + (k * LN2_PART2 + correction)));
    return with_sign_of(result, x);
}

#endif
