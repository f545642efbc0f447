/* What the functions of halves are written with. Most compute in floats, which hold every half and every product of
 * two, and round once at the end. clang offers no overload of a name that a file declares, so each macro declares the
 * function that it calls. */
#ifndef ANYCL_BUILTINS_FP16_HALVES_H
#define ANYCL_BUILTINS_FP16_HALVES_H

#include "builtins/overloads.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define halfn JOIN(half, N)
#define WIDE(x) CONVERT(floatn, x)
#define NARROW(x) CONVERT(halfn, x)
#define HALF_BITS(x) AS(ushortn, x)
#define FROM_BITS(bits) AS(halfn, (ushortn)(bits))

#define UNARY(name)                   \
    BUILTIN floatn name(floatn);      \
    BUILTIN halfn name(halfn x)       \
    {                                 \
        return NARROW(name(WIDE(x))); \
    }

#define BINARY(name)                           \
    BUILTIN floatn name(floatn, floatn);       \
    BUILTIN halfn name(halfn x, halfn y)       \
    {                                          \
        return NARROW(name(WIDE(x), WIDE(y))); \
    }

#define TERNARY(name)                                   \
    BUILTIN floatn name(floatn, floatn, floatn);        \
    BUILTIN halfn name(halfn x, halfn y, halfn z)       \
    {                                                   \
        return NARROW(name(WIDE(x), WIDE(y), WIDE(z))); \
    }

/* A form whose scalar arguments stand for vectors. */
#define SPREAD(name, parameters, ...) \
    BUILTIN halfn name parameters     \
    {                                 \
        return name(__VA_ARGS__);     \
    }

#endif
