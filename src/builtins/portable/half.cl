/* Loads and stores of halves. The back end converts floats, rounding to nearest. No CPU level has an instruction that
 * rounds a double or takes a direction, so that is arithmetic. No step is subnormal, so flushing changes nothing. */
#ifndef BODY
#include "builtins/half.h"

#define binary16n JOIN(binary16x, WIDTH) /* `half` is a type of values only with its extension */
#define ALIGNED_WIDTH (WIDTH == 3 ? 4 : WIDTH)
#define LOAD_BITS(pointer) BY_SHAPE(*(pointer), JOIN(vload, N)(0, pointer))
#define STORE_BITS(bits, pointer) BY_SHAPE(*(pointer) = (bits), JOIN(vstore, N)(bits, 0, pointer))

#define LOAD(name, step, space)                                                    \
    BUILTIN floatn JOIN(name, N)(size_t offset, const space half *halves)          \
    {                                                                              \
        return __from_half(LOAD_BITS((const space ushort *)halves + offset * step)); \
    }
#define LOADS(space) LOAD(vload_half, WIDTH, space) LOAD(vloada_half, ALIGNED_WIDTH, space)

#define STORE(name, step, space, suffix, rounding)                                  \
    BUILTIN void JOIN3(name, N, suffix)(realn x, size_t offset, space half *halves) \
    {                                                                               \
        STORE_BITS(__to_half(x, rounding), (space ushort *)halves + offset * step); \
    }
#define ROUNDED_STORES(...) STORE(vstore_half, WIDTH, __VA_ARGS__) STORE(vstorea_half, ALIGNED_WIDTH, __VA_ARGS__)
#define STORES(space)                       \
    ROUNDED_STORES(space, , TO_NEAREST)     \
    ROUNDED_STORES(space, _rte, TO_NEAREST) \
    ROUNDED_STORES(space, _rtz, TO_ZERO)    \
    ROUNDED_STORES(space, _rtp, UPWARD)     \
    ROUNDED_STORES(space, _rtn, DOWNWARD)

#define BODY "builtins/portable/half.cl"
#include "builtins/each_real.h"
#else

#if IS_SINGLE
typedef _Float16 binary16n BY_SHAPE(, __attribute__((ext_vector_type(WIDTH))));

BUILTIN floatn __from_half(ushortn half_bits)
{
    return CONVERT(floatn, AS(binary16n, half_bits));
}

LOADS(global)
LOADS(local)
LOADS(constant)
LOADS(generic)
#endif

/* Adding `shift` rounds away all but a half's digits, and leaves those in the low bits of the sum. Every value beyond
 * the largest half rounds as 65520 does. */
BUILTIN ushortn __to_half(realn x, enum rounding rounding)
{
    if (IS_SINGLE && rounding == TO_NEAREST)
        return AS(ushortn, CONVERT(binary16n, x));
    realn a = at_most(magnitude(x), (real)65520), unit = REAL(BITS(at_least(a, (real)0x1p-14f)) & BITS(INFINITY));
    realn shift = unit * (FIRST_WHOLE / 1024), sum = a + shift, nearest = sum - shift;
    bitsn bits = ((BITS(unit) - BITS(0x1p-14f)) >> (FRACTION_BITS - 10)) + (BITS(sum) - BITS(shift));
    if (rounding != TO_NEAREST) {
        realn outward = rounding == UPWARD ? x : rounding == DOWNWARD ? -x : 0;
        bitsn toward_zero = nearest > a ? bits - 1 : bits, away = nearest < a ? bits + 1 : bits;
        bits = (outward > 0) | (magnitude(x) == INFINITY) ? away : toward_zero;
    }
    return CONVERT(ushortn, (x == x ? bits : 0x7e00) | (BITS(x) >> (SIGN_SHIFT - 15) & 0x8000));
}

STORES(global)
STORES(local)
STORES(generic)

#endif
