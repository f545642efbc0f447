/* Reads the names under which clang declares built-in functions for SPIR. */
#ifndef ANYCL_COMPILER_GPU_MANGLING_H
#define ANYCL_COMPILER_GPU_MANGLING_H

#include "bundle/containers/buffer.h"

/* No built-in has more, printf aside. */
enum { MAX_BUILTIN_ARGUMENTS = 6 };

enum number_kind { NUMBER_FLOAT, NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_KIND_COUNT };

/* A scalar or vector type as a mangled name spells it. LLVM's own types have no sign, and its pointers no type. */
struct number_type {
    enum number_kind kind;
    unsigned bits, width;
};

struct mangled_name {
    struct bytes plain;
    /* Of each parameter, or of what it points to. Any other type, such as an image or an enum, counts as a float. */
    struct number_type types[MAX_BUILTIN_ARGUMENTS];
};

/* The symbol starts with "_Z". */
struct mangled_name read_mangled_name(const char *symbol);

#endif
