/* cl_ext_float_atomics. What has no instruction is a loop around a compare-and-exchange of integers. */
#include "builtins/atomics.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* `peek` reads an integer. `replace` stores one if it finds `*expected`, and otherwise leaves there what it found. */
#ifdef __SPIRV__
#define WORD_ACCESSES(space, word)                                                                                    \
    BUILTIN word atomic_load_explicit(OBJECT(space, word), memory_order order);                                       \
    BUILTIN bool atomic_compare_exchange_strong_explicit(OBJECT(space, word), private word *expected, word desired,   \
                                                         memory_order success, memory_order failure);                 \
    HELPER word peek(space word *place, memory_order order)                                                           \
    {                                                                                                                 \
        return atomic_load_explicit((space atomic_##word *)place, order);                                             \
    }                                                                                                                 \
    HELPER bool replace(space word *place, private word *expected, word desired, memory_order order)                  \
    {                                                                                                                 \
        return atomic_compare_exchange_strong_explicit((space atomic_##word *)place, expected, desired, order,        \
                                                       memory_order_relaxed);                                         \
    }

/* OpenCL's SPIR-V has no atomics of 16 bits, so these work on the word around them. */
#define IS_UPPER(place) ((size_t)place / 2 % 2)
#define WORD_AROUND(space, place) (space uint *)(place - IS_UPPER(place))
#define ACCESSES(space)                                                                                    \
    WORD_ACCESSES(space, uint)                                                                             \
    WORD_ACCESSES(space, ulong)                                                                            \
    HELPER ushort peek(space ushort *place, memory_order order)                                            \
    {                                                                                                      \
        return peek(WORD_AROUND(space, place), order) >> 16 * IS_UPPER(place);                             \
    }                                                                                                      \
    HELPER bool replace(space ushort *place, private ushort *expected, ushort desired, memory_order order) \
    {                                                                                                      \
        uint shift = 16 * IS_UPPER(place);                                                                 \
        uint other = peek(WORD_AROUND(space, place), memory_order_relaxed) & ~(0xffffU << shift);          \
        uint word = other | (uint)*expected << shift;                                                      \
        bool is_done = replace(WORD_AROUND(space, place), &word, other | (uint)desired << shift, order);   \
        *expected = word >> shift;                                                                         \
        return is_done;                                                                                    \
    }
#else
#define ACCESSES(space)                                                                                    \
    HELPER ushort peek(space ushort *place, memory_order order)                                            \
    {                                                                                                      \
        return __atomic_load_n(place, order);                                                              \
    }                                                                                                      \
    HELPER bool replace(space ushort *place, private ushort *expected, ushort desired, memory_order order) \
    {                                                                                                      \
        return __atomic_compare_exchange_n(place, expected, desired, false, order, __ATOMIC_RELAXED);      \
    }
#endif

/* `update` sees `old` and `operand`. */
#define BY_LOOP(name, space, type, word, update)                                                \
    WITH_ORDER(type, name, (OBJECT(space, type), type operand), (object, operand), {            \
        word bits = peek(PLAIN(space, word), memory_order_relaxed);                             \
        type old;                                                                               \
        do                                                                                      \
            old = AS(type, bits);                                                               \
        while (!replace(PLAIN(space, word), &bits, AS(word, (type)(update)), order));           \
        return old;                                                                             \
    })
#define ALL_BY_LOOP(space, type, word)                             \
    BY_LOOP(atomic_fetch_add, space, type, word, old + operand)    \
    BY_LOOP(atomic_fetch_sub, space, type, word, old - operand)    \
    BY_LOOP(atomic_fetch_min, space, type, word, fmin(old, operand)) \
    BY_LOOP(atomic_fetch_max, space, type, word, fmax(old, operand))

#ifdef __SPIRV__
#define UPDATES ALL_BY_LOOP
#else
#define BY_INSTRUCTION(name, space, type, operation, sign)                                        \
    WITH_ORDER(type, atomic_fetch_##name, (OBJECT(space, type), type operand), (object, operand), \
               return __atomic_fetch_##operation(PLAIN(space, type), sign operand, order))
#define UPDATES(space, type, word)           \
    BY_INSTRUCTION(add, space, type, add, +) \
    BY_INSTRUCTION(sub, space, type, add, -) \
    BY_INSTRUCTION(min, space, type, min, +) \
    BY_INSTRUCTION(max, space, type, max, +)
#endif

/* clang gives the value as an atomic_half, and its header as a half. */
#define STORE(name, space, type, order, ...)                             \
    BUILTIN void name(OBJECT(space, half), type value __VA_ARGS__)       \
    {                                                                    \
        atomic_exchange_explicit(object, *(private half *)&value, order); \
    }
#define STORES(space, type)                                                \
    STORE(atomic_store, space, type, memory_order_seq_cst, )               \
    STORE(atomic_store_explicit, space, type, order, , memory_order order) \
    STORE(atomic_store_explicit, space, type, order, , memory_order order, memory_scope scope)

#define IN_SPACE(space)                                    \
    ACCESSES(space)                                        \
    UPDATES(space, float, uint)                            \
    UPDATES(space, double, ulong)                          \
    ALL_BY_LOOP(space, half, ushort)                       \
    BY_LOOP(atomic_exchange, space, half, ushort, operand) \
    STORES(space, half)                                    \
    STORES(space, atomic_half)                             \
    WITH_ORDER(half, atomic_load, (OBJECT(space, half)), (object), return AS(half, peek(PLAIN(space, ushort), order)))

IN_SPACE(generic)
IN_SPACE(global)
IN_SPACE(local)
