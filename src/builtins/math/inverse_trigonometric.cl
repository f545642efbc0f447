/* asin, acos, atan, atan2, and the same in half turns. */
#ifndef BODY
#include "builtins/math/coefficients.h"

#define BODY "builtins/math/inverse_trigonometric.cl"
#include "builtins/each_real.h"
#else

/* asin(a) for a up to 1/2. Above that, acos(a) / 2, which is asin(sqrt((1 - a) / 2)). */
HELPER realn folded_asin(realn a)
{
    realn far = 0.5f - 0.5f * a, near = a * a, far_root = square_root(far);
    realn square = a > 0.5f ? far : near, root = a > 0.5f ? far_root : a;
    return POLYNOMIAL(asin, square) * (square * root) + root;
}

BUILTIN realn asin(realn x)
{
    realn a = magnitude(x), angle = folded_asin(a), unfolded = HALF_PI_PART1 - 2 * angle + HALF_PI_PART2;
    return with_sign_of(a > 0.5f ? unfolded : angle, x);
}

BUILTIN realn acos(realn x)
{
    realn a = magnitude(x), angle = with_sign_of(folded_asin(a), x);
    realn near = HALF_PI_PART1 - (angle - HALF_PI_PART2), start = x < 0 ? (realn)(real)M_PI : 0;
    realn far = 2 * angle + start;
    return a > 0.5f ? far : near;
}

/* atan(ratio) for a ratio up to 1, or its complement where `steep`. */
HELPER realn folded_atan(realn ratio, maskn steep)
{
    realn square = ratio * ratio, angle = POLYNOMIAL(atan, square) * (square * ratio) + ratio;
    return steep ? HALF_PI_PART1 - (angle - HALF_PI_PART2) : angle;
}

/* A double starts from the nearest multiple of pi / 4, which halves its terms. */
BUILTIN realn atan(realn x)
{
    realn a = magnitude(x);
#if IS_SINGLE
    realn inverse = 1 / a;
    return with_sign_of(folded_atan(a > 1 ? inverse : a, (maskn)(a > 1)), x);
#else
    maskn steep = a > M_SQRT2 + 1;
    realn tangent = a > M_SQRT2 - 1 ? (realn)1 : 0, rise = a - tangent, run = a * tangent + 1;
    realn ratio = (steep ? -1 : rise) / (steep ? a : run), square = ratio * ratio;
    realn rest = NESTED(short_atan, square) * (square * ratio) + ratio;
    return with_sign_of((steep ? 2 : tangent) * M_PI_4 + rest, x);
#endif
}

BUILTIN realn atan2(realn y, realn x)
{
    realn rise = magnitude(y), run = magnitude(x);
    maskn steep = rise > run;
    realn quotient = (steep ? run : rise) / (steep ? rise : run), diagonal = run == 0 ? (realn)0 : 1;
    realn angle = folded_atan(rise == run ? diagonal : quotient, steep);
    return with_sign_of(AS(maskn, x) < 0 ? (real)M_PI - angle : angle, y);
}

/* A division, unlike a product, turns the rounded multiples of pi / 4 into exact ones of 1/4. */
BUILTIN realn asinpi(realn x)
{
    return asin(x) / (real)M_PI;
}

BUILTIN realn acospi(realn x)
{
    return acos(x) / (real)M_PI;
}

BUILTIN realn atanpi(realn x)
{
    return atan(x) / (real)M_PI;
}

BUILTIN realn atan2pi(realn y, realn x)
{
    return atan2(y, x) / (real)M_PI;
}

#endif
