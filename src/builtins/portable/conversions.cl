/* Conversions from floats and doubles to integers. All saturate and turn a NaN into 0, as casts do, so `_sat` changes
 * nothing. libclc's turn a NaN into the largest integer, and need rounding instructions. */
#ifndef BODY
#define CONVERSION(type, suffix) JOIN3(convert_, JOIN(type, N), suffix)

#define TEXT(word) #word
#define LANES(scalar) BY_SHAPE("", "v" EXPANDED_TEXT(WIDTH)) scalar
#define EXPANDED_TEXT(word) TEXT(word)

#define ROUNDED(type, mode, rounding)                           \
    BUILTIN JOIN(type, N) CONVERSION(type, mode)(realn x)       \
    {                                                           \
        return saturated_##type(rounding(x));                   \
    }                                                           \
    BUILTIN JOIN(type, N) CONVERSION(type, _sat##mode)(realn x) \
    {                                                           \
        return saturated_##type(rounding(x));                   \
    }

#define TO_INTEGER(type, sign, bits)                                                              \
    BUILTIN JOIN(type, N) saturated_##type(realn)                                                 \
        __asm("llvm.fpto" #sign "i.sat." LANES("i" #bits) "." LANES(BY_PRECISION("f32", "f64"))); \
    ROUNDED(type, , )                                                                             \
    ROUNDED(type, _rtz, )                                                                         \
    ROUNDED(type, _rte, rint)                                                                     \
    ROUNDED(type, _rtp, ceil)                                                                     \
    ROUNDED(type, _rtn, floor)

#define BODY "builtins/portable/conversions.cl"
#include "builtins/each_real.h"
#else

TO_INTEGER(char, s, 8)
TO_INTEGER(uchar, u, 8)
TO_INTEGER(short, s, 16)
TO_INTEGER(ushort, u, 16)
TO_INTEGER(int, s, 32)
TO_INTEGER(uint, u, 32)
TO_INTEGER(long, s, 64)
TO_INTEGER(ulong, u, 64)

#endif
