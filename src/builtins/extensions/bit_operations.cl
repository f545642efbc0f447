/* cl_khr_extended_bit_ops. A field ends where its type does, and an offset beyond the type wraps around as a shift's. */
#ifndef BODY
#define BITS_IN(word) (8 * (uint)sizeof(word))
#define ONES(word, count) (word)(count < BITS_IN(word) ? (1UL << count) - 1 : ~0UL)
#define PLACE(word, offset) (word)(offset % BITS_IN(word))

/* SPIR-V has the instruction only with an extension. */
#ifdef __SPIRV__
#define REVERSE(word, x)                                                   \
    _Pragma("unroll") for (uint step = 1; step < BITS_IN(word); step *= 2) \
    {                                                                      \
        word low = (word)(~0UL / ((1UL << step) + 1));                     \
        x = (x & low) << (word)step | (x >> (word)step & low);             \
    }
#else
#define REVERSE(word, x) x = __builtin_elementwise_bitreverse(x);
#endif

#define OPERATIONS(type, signed_type, words, word)                                               \
    BUILTIN type bitfield_insert(type base, type insert, uint offset, uint count)                \
    {                                                                                            \
        word place = PLACE(word, offset), field = ONES(word, count) << place;                    \
        words moved = AS(words, insert) << place;                                                \
        return AS(type, (words)((AS(words, base) & (word)~field) | (moved & field)));            \
    }                                                                                            \
    BUILTIN words bitfield_extract_unsigned(type base, uint offset, uint count)                  \
    {                                                                                            \
        return AS(words, base) >> PLACE(word, offset) & ONES(word, count);                       \
    }                                                                                            \
    BUILTIN signed_type bitfield_extract_signed(type base, uint offset, uint count)              \
    {                                                                                            \
        word ones = ONES(word, count), sign = ones ^ ones >> 1;                                  \
        return AS(signed_type, (words)((bitfield_extract_unsigned(base, offset, count) ^ sign) - sign)); \
    }                                                                                            \
    BUILTIN type bit_reverse(type base)                                                          \
    {                                                                                            \
        words x = AS(words, base);                                                               \
        REVERSE(word, x)                                                                         \
        return AS(type, x);                                                                      \
    }

#define WITH_EITHER_SIGN(name)                                           \
    OPERATIONS(JOIN(name, N), JOIN(name, N), JOIN(u##name, N), u##name) \
    OPERATIONS(JOIN(u##name, N), JOIN(name, N), JOIN(u##name, N), u##name)

#define BODY "builtins/extensions/bit_operations.cl"
#include "builtins/each_width.h"
#else

WITH_EITHER_SIGN(char)
WITH_EITHER_SIGN(short)
WITH_EITHER_SIGN(int)
WITH_EITHER_SIGN(long)

#endif
