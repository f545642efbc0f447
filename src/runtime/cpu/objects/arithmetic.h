/* Sizes and counts, without overflow. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_ARITHMETIC_H
#define ANYCL_RUNTIME_CPU_OBJECTS_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* `low` wins where the bounds cross. */
static inline uint64_t clamped(uint64_t value, uint64_t low, uint64_t high)
{
    return larger(low, smaller(value, high));
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

static inline void *align_pointer(void *pointer, uint64_t power_of_two)
{
    return (char *)pointer + (align_up((uintptr_t)pointer, power_of_two) - (uintptr_t)pointer);
}

static inline bool is_power_of_two(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* These two stick at UINT64_MAX, which fails whatever limit the result is checked against. */
static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t volume(const uint64_t sizes[3])
{
    return saturating_multiply(saturating_multiply(sizes[0], sizes[1]), sizes[2]);
}

/* Whether `size` bytes from `offset` on lie within `limit` bytes. */
static inline bool fits_within(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

#endif
