/* What the atomic functions of OpenCL C 2.0 and those of extensions are written with. */
#ifndef ANYCL_BUILTINS_ATOMICS_H
#define ANYCL_BUILTINS_ATOMICS_H

#include "builtins/overloads.h"

/* Defines `name` and the forms of name_explicit. The statements after `arguments` see `order`. */
#define WITH_ORDER(result, name, parameters, arguments, ...)                                \
    BUILTIN result name##_explicit(LIST parameters, memory_order order)                     \
    {                                                                                       \
        __VA_ARGS__;                                                                        \
    }                                                                                       \
    BUILTIN result name##_explicit(LIST parameters, memory_order order, memory_scope scope) \
    {                                                                                       \
        return name##_explicit(LIST arguments, order);                                      \
    }                                                                                       \
    BUILTIN result name(LIST parameters)                                                    \
    {                                                                                       \
        return name##_explicit(LIST arguments, memory_order_seq_cst);                       \
    }

#define OBJECT(space, type) volatile space atomic_##type *object
#define PLAIN(space, type) ((space type *)object)

#endif
