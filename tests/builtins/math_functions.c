#include "builtins/math_functions.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#define DEGREE (M_PIl / 180)
#define WITHIN(low, high, value) (x >= (low) && x <= (high) ? (value) : UNDEFINED)
#define FINITE(value) (isfinite(x) && isfinite(y) ? (value) : UNDEFINED)

/* Folding first keeps the digits that pi's rounding would cost near a zero. */
static long double sin_pi(long double x)
{
    long double rest = remainderl(x, 2), folded = fabsl(rest) > 0.5L ? copysignl(1, rest) - rest : rest;
    return folded == 0 ? copysignl(0, x) : sinl(M_PIl * folded);
}

static long double cos_pi(long double x)
{
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static long double power_of_positive(long double x, long double y)
{
    bool undefined = x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? NAN : powl(fabsl(x), y);
}

/* A second step corrects for the rounding of 1 / n. */
static long double root(long double x, int n)
{
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    long double a = fabsl(x), guess = powl(a, 1.0L / n);
    if (isnormal(guess))
        guess *= expl(logl(a / powl(guess, n)) / n);
    return n % 2 ? copysignl(guess, x) : guess;
}

static long double fraction(long double x, enum type type)
{
    long double highest = 1 - (type == FLOAT ? FLT_EPSILON : DBL_EPSILON) / 2;
    return isnan(x) ? x : x == 0 || isinf(x) ? copysignl(0, x) : fminl(x - floorl(x), highest);
}

static int exponent_of(long double x)
{
    return x != 0 && isfinite(x) ? ilogbl(x) + 1 : 0;
}

/* The low 7 bits, where C's remquo promises only 3. */
static long double quotient_bits(long double x, long double y)
{
    if (isnan(remainderl(x, y)))
        return UNDEFINED;
    long double a = fmodl(fabsl(x), 128 * fabsl(y));
    int bits = (int)rintl((a - remainderl(a, fabsl(y))) / fabsl(y)) & 127;
    return !signbit(x) == !signbit(y) ? bits : -bits;
}

static long double gamma_sign(long double x)
{
    if (!isfinite(x))
        return UNDEFINED;
    return x > 0 ? 1 : x == floorl(x) ? 0 : fmodl(floorl(x), 2) != 0 ? -1 : 1;
}

static long double length_of(long double x, long double y, long double z)
{
    return sqrtl(x * x + y * y + z * z);
}

static long double first_direction(long double x, long double y, long double z)
{
    if (isnan(x) || isnan(y) || isnan(z))
        return NAN;
    if (isinf(x) || isinf(y) || isinf(z))
        return copysignl(!!isinf(x), x) / length_of(!!isinf(x), !!isinf(y), !!isinf(z));
    return x == 0 ? x : x / length_of(x, y, z);
}

static long double smooth(long double t)
{
    t = fminl(fmaxl(t, 0), 1);
    return isnan(t) ? UNDEFINED : t * t * (3 - 2 * t);
}

static long double normal_or_undefined(long double value)
{
    return fabsl(value) > 2 * FLT_MIN && fabsl(value) < FLT_MAX / 2 ? value : UNDEFINED;
}

/* X(name, text, exact value, float limit, double limit, flags). The specification gives lgamma no limit. */
#define STANDARD(X)                                                                                            \
    X(acos, "acos(x)", acosl(x), 4, 4, 0)                                                                      \
    X(acosh, "acosh(x)", acoshl(x), 4, 4, 0)                                                                   \
    X(acospi, "acospi(x)", acosl(x) / M_PIl, 5, 5, 0)                                                          \
    X(asin, "asin(x)", asinl(x), 4, 4, 0)                                                                      \
    X(asinh, "asinh(x)", asinhl(x), 4, 4, 0)                                                                   \
    X(asinpi, "asinpi(x)", asinl(x) / M_PIl, 5, 5, 0)                                                          \
    X(atan, "atan(x)", atanl(x), 5, 5, 0)                                                                      \
    X(atan2, "atan2(x, y)", atan2l(x, y), 6, 6, 0)                                                             \
    X(atanh, "atanh(x)", atanhl(x), 5, 5, 0)                                                                   \
    X(atanpi, "atanpi(x)", atanl(x) / M_PIl, 5, 5, 0)                                                          \
    X(atan2pi, "atan2pi(x, y)", atan2l(x, y) / M_PIl, 6, 6, 0)                                                 \
    X(cbrt, "cbrt(x)", cbrtl(x), 2, 2, 0)                                                                      \
    X(ceil, "ceil(x)", ceill(x), 0, 0, 0)                                                                      \
    X(copysign, "copysign(x, y)", isnan(y) ? UNDEFINED : copysignl(x, y), 0, 0, 0)                             \
    X(cos, "cos(x)", cosl(x), 4, 4, 0)                                                                         \
    X(cosh, "cosh(x)", coshl(x), 4, 4, 0)                                                                      \
    X(cospi, "cospi(x)", cos_pi(x), 4, 4, 0)                                                                   \
    X(erf, "erf(x)", erfl(x), 16, 16, 0)                                                                       \
    X(erfc, "erfc(x)", erfcl(x), 16, 16, 0)                                                                    \
    X(exp, "exp(x)", expl(x), 3, 3, 0)                                                                         \
    X(exp2, "exp2(x)", exp2l(x), 3, 3, 0)                                                                      \
    X(exp10, "exp10(x)", powl(10, x), 3, 3, 0)                                                                 \
    X(expm1, "expm1(x)", expm1l(x), 3, 3, 0)                                                                   \
    X(fdim, "fdim(x, y)", type == FLOAT ? fdimf(x, y) : fdim(x, y), 0, 0, 0)                                   \
    X(floor, "floor(x)", floorl(x), 0, 0, 0)                                                                   \
    X(fma, "fma(x, y, z)", type == FLOAT ? fmaf(x, y, z) : fma(x, y, z), 0, 0, 0)                              \
    X(fmax, "fmax(x, y)", fmaxl(x, y), 0, 0, ANY_ZERO)                                                         \
    X(fmin, "fmin(x, y)", fminl(x, y), 0, 0, ANY_ZERO)                                                         \
    X(fmod, "fmod(x, y)", fmodl(x, y), 0, 0, 0)                                                                \
    X(fract, "fract(x, &other)", fraction(x, type), 0.5, 0.5, 0)                                               \
    X(fract_whole, "fract(x, &other), other", floorl(x), 0, 0, 0)                                              \
    X(frexp, "frexp(x, &whole)", ldexpl(x, -exponent_of(x)), 0, 0, 0)                                          \
    X(frexp_exponent, "frexp(x, &whole), whole", exponent_of(x), 0, 0, INT_RESULT)                             \
    X(hypot, "hypot(x, y)", hypotl(x, y), 4, 4, 0)                                                             \
    X(hypot_of_one, "hypot(x, 0 * sign(x))", fabsl(x), 0, 0, 0)                                                \
    X(ilogb, "ilogb(x)", x == 0 ? INT_MIN : isfinite(x) ? ilogbl(x) : INT_MAX, 0, 0, INT_RESULT)               \
    X(ldexp, "ldexp(x, n)", type == FLOAT ? ldexpf(x, n) : ldexp(x, n), 0, 0, 0)                               \
    X(lgamma, "lgamma(x)", lgammal(x), 16, 16, ABSOLUTE)                                                       \
    X(lgamma_sign, "lgamma_r(x, &whole), whole", gamma_sign(x), 0, 0, INT_RESULT)                              \
    X(log, "log(x)", logl(x), 3, 3, 0)                                                                         \
    X(log2, "log2(x)", log2l(x), 3, 3, 0)                                                                      \
    X(log10, "log10(x)", log10l(x), 3, 3, 0)                                                                   \
    X(log1p, "log1p(x)", log1pl(x), 2, 2, 0)                                                                   \
    X(logb, "logb(x)", logbl(x), 0, 0, 0)                                                                      \
    X(maxmag, "maxmag(x, y)", fabsl(x) > fabsl(y) ? x : fabsl(y) > fabsl(x) ? y : fmaxl(x, y), 0, 0, ANY_ZERO) \
    X(minmag, "minmag(x, y)", fabsl(x) < fabsl(y) ? x : fabsl(y) < fabsl(x) ? y : fminl(x, y), 0, 0, ANY_ZERO) \
    X(modf, "modf(x, &other)", modfl(x, &y), 0, 0, 0)                                                          \
    X(modf_whole, "modf(x, &other), other", truncl(x), 0, 0, 0)                                                \
    X(nextafter, "nextafter(x, y)", type == FLOAT ? nextafterf(x, y) : nextafter(x, y), 0, 0, 0)               \
    X(pow, "pow(x, y)", powl(x, y), 16, 16, 0)                                                                 \
    X(pown, "pown(x, n)", powl(x, n), 16, 16, 0)                                                               \
    X(powr, "powr(x, y)", power_of_positive(x, y), 16, 16, 0)                                                  \
    X(remainder, "remainder(x, y)", remainderl(x, y), 0, 0, 0)                                                 \
    X(quotient, "remquo(x, y, &whole), whole", quotient_bits(x, y), 0, 0, INT_RESULT)                          \
    X(rint, "rint(x)", rintl(x), 0, 0, 0)                                                                      \
    X(rootn, "rootn(x, n)", root(x, n), 16, 16, 0)                                                             \
    X(round, "round(x)", roundl(x), 0, 0, 0)                                                                   \
    X(rsqrt, "rsqrt(x)", 1 / sqrtl(x), 2, 2, 0)                                                                \
    X(sin, "sin(x)", sinl(x), 4, 4, 0)                                                                         \
    X(sincos, "sincos(x, &other), other", cosl(x), 4, 4, 0)                                                    \
    X(sinh, "sinh(x)", sinhl(x), 4, 4, 0)                                                                      \
    X(sinpi, "sinpi(x)", sin_pi(x), 4, 4, 0)                                                                   \
    X(sqrt, "sqrt(x)", type == FLOAT ? sqrtf(x) : sqrt(x), 0, 0, 0)                                            \
    X(tan, "tan(x)", tanl(x), 5, 5, 0)                                                                         \
    X(tanh, "tanh(x)", tanhl(x), 5, 5, 0)                                                                      \
    X(tanpi, "tanpi(x)", sin_pi(x) / cos_pi(x), 6, 6, 0)                                                       \
    X(tgamma, "tgamma(x)", tgammal(x), 16, 16, 0)                                                              \
    X(trunc, "trunc(x)", truncl(x), 0, 0, 0)                                                                   \
    X(clamp, "clamp(x, y, z)", y > z ? UNDEFINED : fminl(fmaxl(x, y), z), 0, 0, ANY_ZERO)                      \
    X(degrees, "degrees(x)", x / DEGREE, 2, 2, 0)                                                              \
    X(radians, "radians(x)", DEGREE *x, 2, 2, 0)                                                               \
    X(max, "max(x, y)", FINITE(x < y ? y : x), 0, 0, 0)                                                        \
    X(min, "min(x, y)", FINITE(y < x ? y : x), 0, 0, 0)                                                        \
    X(sign, "sign(x)", isnan(x) ? 0 : x == 0 ? x : copysignl(1, x), 0, 0, ANY_ZERO)                            \
    X(step, "step(x, y)", !(y < x), 0, 0, 0)                                                                   \
    X(smoothstep, "smoothstep((T)-2, (T)6, x)", FINITE(smooth((x + 2) / 8)), 4, 4, ABSOLUTE | ANY_ZERO)        \
    X(length, "length((VECTOR(3))(x, y, z))", length_of(x, y, z), 4.25, 8.5, SCALAR_ONLY)                      \
    X(distance, "distance((VECTOR(2))(x, y), 0)", length_of(x, y, 0), 6.5, 13, SCALAR_ONLY)                    \
    X(normalize, "normalize((VECTOR(4))(x, y, z, 0)).x", first_direction(x, y, z), 6, 12, SCALAR_ONLY)

/* The specification leaves native functions open, so their limits are our own. */
#define APPROXIMATE(X)                                                                                          \
    X(native_sin, "native_sin(x)", WITHIN(-1000, 1000, sinl(x)), 2, 0, ABSOLUTE | ANY_ZERO)                     \
    X(native_cos, "native_cos(x)", WITHIN(-1000, 1000, cosl(x)), 2, 0, ABSOLUTE)                                \
    X(bounded_sin, "floor(fabs(native_sin(x)) * 0.999f)", FINITE(0), 0, 0, 0)                                   \
    X(native_tan, "native_tan(x)", WITHIN(-1, 1, tanl(x)), 8, 0, ANY_ZERO)                                      \
    X(native_exp2, "native_exp2(x)", x < -126 ? 0 : exp2l(x), 3, 0, 0)                                          \
    X(native_exp, "native_exp(x)", WITHIN(-4, 4, expl(x)), 8, 0, 0)                                             \
    X(native_log, "native_log(x)", logl(x), 8, 0, 0)                                                            \
    X(native_log2, "native_log2(x)", log2l(x), 8, 0, 0)                                                         \
    X(native_log10, "native_log10(x)", log10l(x), 8, 0, 0)                                                      \
    X(native_powr, "native_powr(x, y)", x > 0 ? normal_or_undefined(FINITE(powl(x, y))) : UNDEFINED, 512, 0, 0) \
    X(native_rsqrt, "native_rsqrt(x)", x != 0 && fabsl(x) < FLT_MIN ? UNDEFINED : 1 / sqrtl(x), 8, 0, 0)        \
    X(half_rsqrt, "half_rsqrt(x)", x != 0 && fabsl(x) < FLT_MIN ? UNDEFINED : 1 / sqrtl(x), 8192, 0, 0)         \
    X(half_exp, "half_exp(x)", normal_or_undefined(expl(x)), 8192, 0, 0)                                        \
    X(half_exp10, "half_exp10(x)", normal_or_undefined(powl(10, x)), 8192, 0, 0)                                \
    X(fast_length, "fast_length((float3)(x, y, z))",                                                            \
      normal_or_undefined(x *x + y * y + z * z) == UNDEFINED ? UNDEFINED : length_of(x, y, z), 8192, 0, SCALAR_ONLY)

#define RELAXED(X)                                                                                  \
    X(relaxed_sin, "sin(x)", WITHIN(-M_PI, M_PI, sinl(x)), 4096, 0, ABSOLUTE | ANY_ZERO)            \
    X(relaxed_cos, "sincos(x, &other), other", WITHIN(-M_PI, M_PI, cosl(x)), 4096, 0, ABSOLUTE)     \
    X(relaxed_exp, "exp(x)", WITHIN(-0.5, 0.5, expl(x)), 3, 0, 0)                                   \
    X(relaxed_log, "log(x)", WITHIN(FLT_MIN, FLT_MAX, logl(x)), 3, 0, ANY_ZERO)                     \
    X(relaxed_floor, "floor(x) + rint(x)", WITHIN(-1e6, 1e6, floorl(x) + rintl(x)), 0, 0, ANY_ZERO) \
    X(relaxed_pow, "pow(x, y)", normal_or_undefined(FINITE(powl(x, y))), 8192, 0, 0)

#define REFERENCE(name, text, value, ...)                                                               \
    static long double exact_##name(long double x, long double y, long double z, int n, enum type type) \
    {                                                                                                   \
        (void)x, (void)y, (void)z, (void)n, (void)type;                                                 \
        return value;                                                                                   \
    }
#define ENTRY(name, text, value, ...) {text, exact_##name, __VA_ARGS__},

STANDARD(REFERENCE)
APPROXIMATE(REFERENCE)
RELAXED(REFERENCE)

const struct math_function standard_functions[] = {STANDARD(ENTRY){0}};
const struct math_function approximate_functions[] = {APPROXIMATE(ENTRY){0}};
const struct math_function relaxed_functions[] = {RELAXED(ENTRY){0}};
