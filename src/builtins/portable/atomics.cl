/* The atomic functions of OpenCL C 2.0. An order is nearly always a literal, so the choice among orders folds away.
 * Every operation has the widest scope. */
#include "builtins/atomics.h"

#define FETCH(name, space, type, operand_type)                                                            \
    WITH_ORDER(type, atomic_fetch_##name, (OBJECT(space, type), operand_type operand), (object, operand), \
               return __atomic_fetch_##name(PLAIN(space, type), operand, order))

#define COMPARE_EXCHANGE(name, space, expected_space, type, bits)                                           \
    BUILTIN bool name##_explicit(OBJECT(space, type), expected_space type *expected, type desired,          \
                                 memory_order success, memory_order failure)                                \
    {                                                                                                       \
        bits wanted = AS(bits, *expected);                                                                  \
        bits found = __exchange_if_equal(PLAIN(space, bits), wanted, AS(bits, desired), success | failure); \
        if (found != wanted)                                                                                \
            *expected = AS(type, found);                                                                    \
        return found == wanted;                                                                             \
    }                                                                                                       \
    BUILTIN bool name##_explicit(OBJECT(space, type), expected_space type *expected, type desired,          \
                                 memory_order success, memory_order failure, memory_scope scope)            \
    {                                                                                                       \
        return name##_explicit(object, expected, desired, success, failure);                                \
    }                                                                                                       \
    BUILTIN bool name(OBJECT(space, type), expected_space type *expected, type desired)                     \
    {                                                                                                       \
        return name##_explicit(object, expected, desired, memory_order_seq_cst, memory_order_seq_cst);      \
    }
#define COMPARE_EXCHANGES(...)                                    \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, __VA_ARGS__) \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, __VA_ARGS__)

/* For other triples, a private pointer is a generic one. */
#ifdef __SPIRV__
#define PRIVATE_COMPARE_EXCHANGES(space, type, bits) COMPARE_EXCHANGES(space, private, type, bits)
#else
#define PRIVATE_COMPARE_EXCHANGES(space, type, bits)
#endif

/* Returns what it found. Any order but the relaxed one is taken as the strongest. */
#define EXCHANGE_IF_EQUAL(space, bits)                                                                          \
    BUILTIN bits __exchange_if_equal(space bits *object, bits expected, bits desired, int orders)               \
    {                                                                                                           \
        if (orders == memory_order_relaxed)                                                                     \
            __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        else                                                                                                    \
            __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        return expected;                                                                                        \
    }

/* `bits` is the unsigned integer of the type's size. */
#define FOR_ANY_TYPE(space, type, bits)                                                          \
    BUILTIN void atomic_init(OBJECT(space, type), type value)                                    \
    {                                                                                            \
        *PLAIN(space, type) = value;                                                             \
    }                                                                                            \
    WITH_ORDER(type, atomic_load, (OBJECT(space, type)), (object),                               \
               return AS(type, __atomic_load_n(PLAIN(space, bits), order)))                      \
    WITH_ORDER(void, atomic_store, (OBJECT(space, type), type value), (object, value),           \
               __atomic_store_n(PLAIN(space, bits), AS(bits, value), order))                     \
    WITH_ORDER(type, atomic_exchange, (OBJECT(space, type), type value), (object, value),        \
               return AS(type, __atomic_exchange_n(PLAIN(space, bits), AS(bits, value), order))) \
    COMPARE_EXCHANGES(space, generic, type, bits)                                                \
    PRIVATE_COMPARE_EXCHANGES(space, type, bits)                                                 \
    COMPARE_EXCHANGES(space, global, type, bits)                                                 \
    COMPARE_EXCHANGES(space, local, type, bits)

#define FOR_INTEGER(space, type, bits) \
    FOR_ANY_TYPE(space, type, bits)    \
    FETCH(add, space, type, type)      \
    FETCH(sub, space, type, type)      \
    FETCH(or, space, type, type)       \
    FETCH(xor, space, type, type)      \
    FETCH(and, space, type, type)      \
    FETCH(min, space, type, type)      \
    FETCH(max, space, type, type)

#define IN_SPACE(space)                                                         \
    EXCHANGE_IF_EQUAL(space, uint)                                              \
    EXCHANGE_IF_EQUAL(space, ulong)                                             \
    FOR_INTEGER(space, int, uint)                                               \
    FOR_INTEGER(space, uint, uint)                                              \
    FOR_INTEGER(space, long, ulong)                                             \
    FOR_INTEGER(space, ulong, ulong)                                            \
    FOR_ANY_TYPE(space, float, uint)                                            \
    FOR_ANY_TYPE(space, double, ulong)                                          \
    FETCH(add, space, ulong, ptrdiff_t)                                         \
    FETCH(sub, space, ulong, ptrdiff_t)                                         \
    WITH_ORDER(bool, atomic_flag_test_and_set, (OBJECT(space, flag)), (object), \
               return atomic_exchange_explicit(object, 1, order))               \
    WITH_ORDER(void, atomic_flag_clear, (OBJECT(space, flag)), (object), atomic_store_explicit(object, 0, order))

IN_SPACE(generic)
IN_SPACE(global)
IN_SPACE(local)
