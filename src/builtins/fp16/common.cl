/* The common, geometric and relational functions of halves. */
#ifndef BODY
#include "builtins/fp16/halves.h"

#define truthn BY_SHAPE(int, shortn)
#define TEST(name, parameters, condition) \
    BUILTIN truthn name parameters        \
    {                                     \
        return condition;                 \
    }
#define COMPARISON(name, condition) TEST(name, (halfn x, halfn y), condition)
#define MAGNITUDE(x) (AS(shortn, x) & (short)0x7fff)
#define INFINITE (short)0x7c00

#define SELECTION(type)                                                      \
    BUILTIN halfn select(halfn x, halfn y, type choice)                      \
    {                                                                        \
        return BY_SHAPE(choice != 0, AS(shortn, choice) < (short)0) ? y : x; \
    }

#define BODY "builtins/fp16/common.cl"
#include "builtins/each_width.h"
#else

UNARY(degrees)
UNARY(radians)
UNARY(sign)
BINARY(max)
BINARY(min)
BINARY(step)
TERNARY(clamp)
TERNARY(mix)
TERNARY(smoothstep)

#if WIDTH > 1
SPREAD(max, (halfn x, half y), x, (halfn)y)
SPREAD(min, (halfn x, half y), x, (halfn)y)
SPREAD(step, (half edge, halfn x), (halfn)edge, x)
SPREAD(clamp, (halfn x, half low, half high), x, (halfn)low, (halfn)high)
SPREAD(mix, (halfn x, halfn y, half part), x, y, (halfn)part)
SPREAD(smoothstep, (half start, half end, halfn x), (halfn)start, (halfn)end, x)
#endif

#if WIDTH == 3 || WIDTH == 4
BINARY(cross)
#endif

#if WIDTH <= 4
UNARY(normalize)

BUILTIN float dot(floatn, floatn);
BUILTIN half dot(halfn x, halfn y)
{
    return dot(WIDE(x), WIDE(y));
}

/* No square of a half overflows or underflows as a float. */
BUILTIN half length(halfn x)
{
    return sqrt(dot(WIDE(x), WIDE(x)));
}

BUILTIN half distance(halfn x, halfn y)
{
    floatn difference = WIDE(x) - WIDE(y);
    return sqrt(dot(difference, difference));
}
#endif

COMPARISON(isequal, x == y)
COMPARISON(isnotequal, x != y)
COMPARISON(isgreater, x > y)
COMPARISON(isgreaterequal, x >= y)
COMPARISON(isless, x < y)
COMPARISON(islessequal, x <= y)
COMPARISON(islessgreater, (x < y) | (x > y))
COMPARISON(isordered, (x == x) & (y == y))
COMPARISON(isunordered, (x != x) | (y != y))

TEST(isfinite, (halfn x), MAGNITUDE(x) < INFINITE)
TEST(isinf, (halfn x), MAGNITUDE(x) == INFINITE)
TEST(isnan, (halfn x), MAGNITUDE(x) > INFINITE)
TEST(isnormal, (halfn x), (MAGNITUDE(x) >= (short)0x400) & (MAGNITUDE(x) < INFINITE))
TEST(signbit, (halfn x), AS(shortn, x) < (short)0)

SELECTION(shortn)
SELECTION(ushortn)

BUILTIN halfn bitselect(halfn x, halfn y, halfn choice)
{
    return FROM_BITS((HALF_BITS(x) & ~HALF_BITS(choice)) | (HALF_BITS(y) & HALF_BITS(choice)));
}

#endif
