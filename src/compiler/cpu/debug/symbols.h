/* The names that debuggers and profilers show for an image's functions. */
#ifndef ANYCL_COMPILER_CPU_DEBUG_SYMBOLS_H
#define ANYCL_COMPILER_CPU_DEBUG_SYMBOLS_H

#include "compiler/cpu/backend.h"

const char *shown_name(struct backend *backend, LLVMValueRef function);

#endif
