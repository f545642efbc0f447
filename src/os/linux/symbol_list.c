/* A file apart, since debugger.c has these names for its own. */
#include "os/linux/symbol_list.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are gdb's */
extern struct jit_descriptor __jit_debug_descriptor __attribute__((weak, visibility("hidden")));
extern void __jit_debug_register_code(void) __attribute__((weak, visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

const struct os_symbol_list anycl__neighbours_list = {&__jit_debug_descriptor, __jit_debug_register_code};
