/* The maths functions of halves. */
#ifndef BODY
#include "builtins/fp16/halves.h"

#define WITH_INTEGER(name)               \
    BUILTIN floatn name(floatn, intn);   \
    BUILTIN halfn name(halfn x, intn n)  \
    {                                    \
        return NARROW(name(WIDE(x), n)); \
    }

/* The second result has the type `wide` for floats, and `type` for halves. */
#define SECOND_RESULT_IN(space, name, wide, type, finish, parameters, ...) \
    BUILTIN halfn name(LIST parameters, space type *second)                \
    {                                                                      \
        wide result;                                                       \
        floatn first = name(__VA_ARGS__, &result);                         \
        *second = CONVERT(type, result);                                   \
        return NARROW(finish(first));                                      \
    }
#define SECOND_RESULT(name, wide_parameters, wide, ...) \
    BUILTIN floatn name(LIST wide_parameters, wide *);  \
    SECOND_RESULT_IN(generic, name, wide, __VA_ARGS__)  \
    SECOND_RESULT_IN(global, name, wide, __VA_ARGS__)   \
    SECOND_RESULT_IN(local, name, wide, __VA_ARGS__)
#define BELOW_ONE(x) (x > 0x1.ffcp-1f ? 0x1.ffcp-1f : x)

#define BODY "builtins/fp16/math.cl"
#include "builtins/each_width.h"
#else

UNARY(acos)
UNARY(acosh)
UNARY(acospi)
UNARY(asin)
UNARY(asinh)
UNARY(asinpi)
UNARY(atan)
UNARY(atanh)
UNARY(atanpi)
UNARY(cbrt)
UNARY(ceil)
UNARY(cos)
UNARY(cosh)
UNARY(cospi)
UNARY(erf)
UNARY(erfc)
UNARY(exp)
UNARY(exp2)
UNARY(exp10)
UNARY(expm1)
UNARY(floor)
UNARY(lgamma)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
UNARY(logb)
UNARY(rint)
UNARY(round)
UNARY(rsqrt)
UNARY(sin)
UNARY(sinh)
UNARY(sinpi)
UNARY(tan)
UNARY(tanh)
UNARY(tanpi)
UNARY(tgamma)
UNARY(trunc)

BINARY(atan2)
BINARY(atan2pi)
BINARY(fdim)
BINARY(fmax)
BINARY(fmin)
BINARY(fmod)
BINARY(hypot)
BINARY(maxmag)
BINARY(minmag)
BINARY(pow)
BINARY(powr)
BINARY(remainder)

WITH_INTEGER(ldexp)
WITH_INTEGER(pown)
WITH_INTEGER(rootn)

SECOND_RESULT(fract, (floatn), floatn, halfn, BELOW_ONE, (halfn x), WIDE(x))
SECOND_RESULT(modf, (floatn), floatn, halfn, , (halfn x), WIDE(x))
SECOND_RESULT(sincos, (floatn), floatn, halfn, , (halfn x), WIDE(x))
SECOND_RESULT(frexp, (floatn), intn, intn, , (halfn x), WIDE(x))
SECOND_RESULT(lgamma_r, (floatn), intn, intn, , (halfn x), WIDE(x))
SECOND_RESULT(remquo, (floatn, floatn), intn, intn, , (halfn x, halfn y), WIDE(x), WIDE(y))

BUILTIN intn ilogb(floatn);
BUILTIN intn ilogb(halfn x)
{
    return ilogb(WIDE(x));
}

/* A GPU's sqrt of floats is not correctly rounded, which that of halves must be. */
BUILTIN halfn sqrt(halfn x)
{
    return NARROW(__builtin_elementwise_sqrt(WIDE(x)));
}

BUILTIN halfn fabs(halfn x)
{
    return __builtin_elementwise_abs(x);
}

BUILTIN halfn copysign(halfn x, halfn sign)
{
    return __builtin_elementwise_copysign(x, sign);
}

BUILTIN halfn mad(halfn a, halfn b, halfn c)
{
    return a * b + c;
}

/* The sum is rounded to odd, as in math/fused.cl. */
BUILTIN halfn __emulated_fma(halfn a, halfn b, halfn c)
{
    floatn product = WIDE(a) * WIDE(b), addend = WIDE(c), sum = product + addend;
    floatn addend_part = sum - product, error = product - (sum - addend_part) + (addend - addend_part);
    intn bits = AS(intn, sum), toward_zero = error * sum < 0 ? bits - 1 : bits;
    return NARROW(AS(floatn, (error < 0) | (error > 0) ? toward_zero | 1 : bits));
}

BUILTIN halfn fma(halfn a, halfn b, halfn c)
{
    return __emulated_fma(a, b, c);
}

BUILTIN halfn nan(ushortn code)
{
    return FROM_BITS(code | (ushort)0x7e00);
}

BUILTIN halfn nextafter(halfn x, halfn y)
{
    ushortn bits = HALF_BITS(x), outward = bits + (ushort)1, inward = bits - (ushort)1;
    halfn next = FROM_BITS((x < y) == (x > (half)0) ? outward : inward), least = copysign((halfn)0x1p-24h, y);
    halfn unordered = x + y;
    return (x != x) | (y != y) ? unordered : x == y ? y : x == (half)0 ? least : next;
}

#if WIDTH > 1
SPREAD(fmax, (halfn x, half y), x, (halfn)y)
SPREAD(fmin, (halfn x, half y), x, (halfn)y)
SPREAD(ldexp, (halfn x, int n), x, (intn)n)
#endif

#endif
