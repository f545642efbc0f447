/* gdb's interface for JIT compilers: a list in a variable of an agreed name, and a function in which gdb stops. */
#ifndef ANYCL_OS_LINUX_SYMBOL_LIST_H
#define ANYCL_OS_LINUX_SYMBOL_LIST_H

#include "os/debugger.h"

struct jit_descriptor {
    uint32_t version, action;
    struct os_symbol_file *changed, *first;
};

struct os_symbol_list {
    struct jit_descriptor *descriptor;
    void (*notify)(void);
};

/* Those of another JIT compiler that is linked into the same executable or library, or NULLs. */
extern const struct os_symbol_list anycl__neighbours_list;

#endif
