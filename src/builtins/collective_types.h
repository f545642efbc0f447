/* The types of the work-group functions, as X(type, type in which sums wrap, minimum, maximum, lowest, highest). */
#ifndef ANYCL_BUILTINS_COLLECTIVE_TYPES_H
#define ANYCL_BUILTINS_COLLECTIVE_TYPES_H

#include "builtins/overloads.h"

#define COLLECTIVE_TYPES(X)                          \
    X(int, uint, min, max, INT_MIN, INT_MAX)         \
    X(uint, uint, min, max, 0, UINT_MAX)             \
    X(long, ulong, min, max, LONG_MIN, LONG_MAX)     \
    X(ulong, ulong, min, max, 0, ULONG_MAX)          \
    X(float, float, fmin, fmax, -INFINITY, INFINITY) \
    X(double, double, fmin, fmax, -INFINITY, INFINITY)

#define DEFINE_PLUS(type, sum_type, ...)  \
    HELPER type plus(type a, type b)      \
    {                                     \
        return (sum_type)a + (sum_type)b; \
    }

COLLECTIVE_TYPES(DEFINE_PLUS)

#endif
