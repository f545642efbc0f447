/* cbrt, hypot, and the lengths and directions of vectors. */
#ifndef BODY
#define BODY "builtins/math/roots.cl"
#include "builtins/each_real.h"
#else

/* Within 4% of a^(-1/3): the bits of a number are nearly a linear function of its logarithm. */
HELPER realn guess_inverse_cube_root(realn a)
{
    intn top = CONVERT(intn, BITS(a) >> BY_PRECISION(0, 32));
    intn third = CONVERT(intn, CONVERT(floatn, top) * (1.0f / 3));
    return REAL(CONVERT(bitsn, BY_PRECISION(0x54a21d2a, 0x553ef0fe) - third) << BY_PRECISION(0, 32));
}

BUILTIN realn cbrt(realn x)
{
    realn a = magnitude(x), scale = with_sign_of((realn)1, x);
    maskn extreme = BITS(a) - BITS(0x1p-80f) > BITS(0x1p80f) - BITS(0x1p-80f);
    if (RARELY(extreme)) {
        maskn small = a < 1;
        a *= extreme ? (small ? (realn)0x1p60f : 0x1p-60f) : 1;
        scale *= extreme ? (small ? (realn)0x1p-20f : 0x1p20f) : 1;
        scale = is_unusual(a) ? x : scale;
        a = is_unusual(a) ? 1 : a;
    }
    realn y = guess_inverse_cube_root(a);
    /* With a y^3 = 1 - error, the root is y (1 - error)^(-1/3). */
    realn error = 1 - a * y * (y * y);
    y += y * error * ((error * (real)(14.0 / 81) + (real)(2.0 / 9)) * error + (real)(1.0 / 3));
#if !IS_SINGLE
    error = 1 - a * y * (y * y);
    y += y * error * (error * (2.0 / 9) + 1.0 / 3);
#endif
    realn root = a * (y * y);
    root += (a - root * root * root) * (y * y * (real)(1.0 / 3));
    return root * scale;
}

/* Whether a sum of squares has overflowed, or may have lost digits to underflow. */
HELPER maskn needs_scaling(realn sum)
{
    return BITS(sum) - BITS(SMALLEST_NORMAL / EPSILON) >= BITS(INFINITY) - BITS(SMALLEST_NORMAL / EPSILON);
}

/* The power of two by which to multiply the operands of such a sum, and its inverse. */
HELPER realn scale_for(realn sum)
{
    realn scale = sum < 1 ? (realn)BY_PRECISION(0x1p90f, 0x1p600) : BY_PRECISION(0x1p-90f, 0x1p-600);
    return needs_scaling(sum) ? scale : 1;
}

HELPER realn inverse_of_scale(realn scale)
{
    return REAL(2 * BITS(1) - BITS(scale));
}

/* The root of a sum that needs no scaling. A double's is quicker from a good estimate: with sum y^2 = 1 - error, it is
 * sum y (1 - error)^(-1/2). The series' third term is raised to stand for the fourth too. */
HELPER realn ordinary_root(realn sum)
{
#if !IS_SINGLE
    if (WIDTH <= 4 && __anycl_estimate_bits() >= 14) {
        realn y = sum;
        FOR_EACH_LANE (i)
            LANE(y, i) = __anycl_rsqrt_estimate_double(LANE(sum, i));
        realn root = sum * y, error = 1 - root * y;
        return (sum - root * root) * y * ((0.3125 * error + 0.3750000034) * error + 0.5) + root;
    }
#endif
    return square_root(sum);
}

BUILTIN realn hypot(realn x, realn y)
{
    realn sum = x * x + y * y, root = ordinary_root(sum);
    if (RARELY(needs_scaling(sum))) {
        realn scale = scale_for(sum), a = x * scale, b = y * scale, scaled = a * a + b * b;
        scaled = (magnitude(x) == INFINITY) | (magnitude(y) == INFINITY) ? INFINITY : scaled;
        root = needs_scaling(sum) ? square_root(scaled) * inverse_of_scale(scale) : root;
    }
    return root;
}

#if WIDTH == 1
BUILTIN realn length(realn p)
{
    return magnitude(p);
}

BUILTIN realn normalize(realn p)
{
    return magnitude(p) > 0 ? with_sign_of((real)1, p) : p;
}
#elif WIDTH <= 4
BUILTIN real length(realn p)
{
    real sum = dot(p, p), inverse = 1;
    if (__builtin_expect(needs_scaling(sum), 0)) {
        real scale = scale_for(sum);
        sum = dot(p * scale, p * scale);
        inverse = inverse_of_scale(scale);
    }
    return square_root(sum) * inverse;
}

/* Scaling down comes last, since a small element would not survive it. */
BUILTIN realn normalize(realn p)
{
    real sum = dot(p, p);
    if (__builtin_expect(needs_scaling(sum), 0)) {
        maskn infinite = magnitude(p) == INFINITY;
        p = any_lane(infinite) ? (infinite ? with_sign_of((realn)1, p) : 0 * p) : p;
        real scale = scale_for(dot(p, p)), scaled_sum = dot(p * scale, p * scale);
        return p * max(scale, (real)1) * rsqrt(scaled_sum == 0 ? 1 : scaled_sum) * min(scale, (real)1);
    }
    return p * rsqrt(sum);
}
#endif

#if WIDTH <= 4
BUILTIN real distance(realn p, realn q)
{
    return length(p - q);
}
#endif

#if WIDTH <= 4 && IS_SINGLE
BUILTIN float fast_length(floatn p)
{
    return half_sqrt(dot(p, p));
}

BUILTIN float fast_distance(floatn p, floatn q)
{
    return fast_length(p - q);
}

BUILTIN floatn fast_normalize(floatn p)
{
    float sum = dot(p, p), inverse = native_rsqrt(sum);
    return p * (sum < FLT_MIN ? 1 : inverse);
}
#endif

#endif
