/* Conversions to and from halves. An integer that a float does not hold lies far beyond the largest half, so going
 * through a float never rounds twice. */
#ifndef BODY
#include "builtins/fp16/halves.h"
#include "builtins/half.h"

#define CONVERSION(type, suffix) JOIN3(convert_, JOIN(type, N), suffix)
#define EACH_ROUNDING(define, ...)        \
    define(, TO_NEAREST, __VA_ARGS__)     \
    define(_rte, TO_NEAREST, __VA_ARGS__) \
    define(_rtz, TO_ZERO, __VA_ARGS__)    \
    define(_rtp, UPWARD, __VA_ARGS__)     \
    define(_rtn, DOWNWARD, __VA_ARGS__)

#define TO_INTEGER(mode, rounding, type, saturation)                    \
    BUILTIN JOIN(type, N) CONVERSION(type, saturation##mode)(floatn);   \
    BUILTIN JOIN(type, N) CONVERSION(type, saturation##mode)(halfn x)   \
    {                                                                   \
        return CONVERSION(type, saturation##mode)(WIDE(x));             \
    }

#define EXACT(mode, rounding, type)                       \
    BUILTIN JOIN(type, N) CONVERSION(type, mode)(halfn x) \
    {                                                     \
        return CONVERT(JOIN(type, N), x);                 \
    }

#define TO_HALF(mode, rounding, type, real)                                                              \
    BUILTIN halfn CONVERSION(half, mode)(JOIN(type, N) x)                                                \
    {                                                                                                    \
        return FROM_BITS(__to_half(CONVERT(JOIN(real, N), x), rounding));                                \
    }

#define INTEGER(type)                      \
    EACH_ROUNDING(TO_INTEGER, type, )      \
    EACH_ROUNDING(TO_INTEGER, type, _sat)  \
    EACH_ROUNDING(TO_HALF, type, float)

#define REAL(type)                                              \
    BUILTIN ushortn __to_half(JOIN(type, N), enum rounding);    \
    EACH_ROUNDING(EXACT, type)                                  \
    EACH_ROUNDING(TO_HALF, type, type)

#define BODY "builtins/fp16/conversions.cl"
#include "builtins/each_width.h"
#else

EACH_ROUNDING(EXACT, half)
REAL(float)
REAL(double)
INTEGER(char)
INTEGER(uchar)
INTEGER(short)
INTEGER(ushort)
INTEGER(int)
INTEGER(uint)
INTEGER(long)
INTEGER(ulong)

#endif
