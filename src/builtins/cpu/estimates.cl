/* The reciprocal square roots, from the processor's estimate. A root and a division both wait for one slow
 * unit, which on Intel's processors with AVX-512 takes five times as long as a step of Newton's method. */
#ifndef BODY
#define BODY "builtins/cpu/estimates.cl"
#include "builtins/each_real.h"
#elif IS_SINGLE

HELPER floatn estimate_rsqrt(floatn x)
{
    FOR_EACH_LANE (i)
        LANE(x, i) = __anycl_rsqrt_estimate(LANE(x, i));
    return x;
}

/* Where the estimate is 0 or infinite, the error is a NaN or infinite. Any positive one then keeps the estimate. */
HELPER floatn refined_rsqrt(floatn x)
{
    floatn estimate = estimate_rsqrt(x), error = 1 - x * estimate * estimate;
    error = error > -0.5f ? error : 1;
    return 0.5f * estimate * error + estimate;
}

BUILTIN floatn rsqrt(floatn x)
{
    return __anycl_estimate_bits() >= 14 ? refined_rsqrt(x) : 1 / square_root(x);
}

/* The same step in fewer operations, with one more rounding. The factor is near -2, and a sum of bits halves and
 * negates it. That sum also turns x86's NaN for 0 times infinity, which is negative, into a positive number. So an
 * estimate of 0 or infinity stays. */
BUILTIN floatn native_rsqrt(floatn x)
{
    if (__anycl_estimate_bits() < 11)
        return 1 / square_root(x);
    floatn estimate = estimate_rsqrt(x), factor = x * estimate * estimate - 3;
    if (__anycl_estimate_bits() < 14)
        factor = factor < -1 ? factor : -1; /* it is infinite for a subnormal */
    return estimate * REAL(BITS(factor) + (SIGN_BIT - BITS(SMALLEST_NORMAL)));
}

BUILTIN floatn half_rsqrt(floatn x)
{
    return __anycl_estimate_bits() >= 11 ? estimate_rsqrt(x) : 1 / square_root(x);
}

#else

/* With x y^2 = 1 - error, the root is y (1 - error)^(-1/2). Three terms of that series make 14 bits into 53. */
BUILTIN doublen rsqrt(doublen x)
{
    if (__anycl_estimate_bits() < 14)
        return 1 / square_root(x);
    doublen estimate = x;
    FOR_EACH_LANE (i)
        LANE(estimate, i) = __anycl_rsqrt_estimate_double(LANE(x, i));
    doublen error = 1 - x * estimate * estimate;
    error = error > -0.5 ? error : 1;
    return ((0.3125 * error + 0.375) * error + 0.5) * (estimate * error) + estimate;
}

#endif
