/* Lets the host's C compiler read a large kernel's source, which then serves as its own reference. This covers the
 * scalar part of OpenCL C, and float4 as a plain struct. Include it last, just before the source.
 *
 * Work-items run one after another, so the reference of a kernel with barriers must call its helpers instead. */
#ifndef ANYCL_BENCH_AS_C_H
#define ANYCL_BENCH_AS_C_H

#include "suite.h"

#include <string.h>
#include <tgmath.h>

typedef uint8_t uchar;
typedef uint16_t ushort;
typedef uint32_t uint;
typedef uint64_t ulong;
typedef int int_id;
typedef uint uint_id;

typedef struct {
    float x, y, z, w;
} float4;

static struct range current_range;
static size_t current_item;

/* Runs the next statement once for each work-item. */
#define FOR_EACH_ITEM(range) \
    for (current_range = (range), current_item = 0; current_item < item_count(); current_item++)

static inline size_t item_count(void)
{
    return current_range.global[0] * (current_range.dimensions > 1 ? current_range.global[1] : 1);
}

static inline size_t get_global_id(uint dimension)
{
    return dimension ? current_item / current_range.global[0] : current_item % current_range.global[0];
}

static inline size_t get_local_id(uint dimension)
{
    return get_global_id(dimension) % current_range.local[dimension];
}

static inline int min(int a, int b)
{
    return a < b ? a : b;
}

static inline int max(int a, int b)
{
    return a > b ? a : b;
}

static inline float clamp_float(float value, float low, float high)
{
    return fmin(fmax(value, low), high);
}

static inline uint rotate(uint value, uint count)
{
    return value << count | value >> (-count & 31);
}

static inline uint clz(uint value)
{
    return value ? (uint)__builtin_clz(value) : 32;
}

static inline int atomic_add(int *target, int value)
{
    *target += value;
    return *target - value;
}

#define clamp(value, low, high) _Generic(value, float: clamp_float, default: clamp_int)(value, low, high)
#define mix(a, b, share) ((a) + ((b) - (a)) * (share))
#define rsqrt(value) (1 / sqrt(value))
#define barrier(flags) ((void)0)
#define M_PI_F 3.14159265f

#define kernel static inline
#define constant const
#define global
#define local

#endif
