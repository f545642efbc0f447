/* The text of `anycl build --report`. Each function does nothing unless a report was asked for. */
#ifndef ANYCL_COMPILER_CPU_STRATEGY_REPORT_H
#define ANYCL_COMPILER_CPU_STRATEGY_REPORT_H

#include "compiler/cpu/regions/build.h"

void report_kernel(struct backend *backend, const struct item *item, unsigned dimension);

/* Begins a line, which one of the other two ends. */
void report_region(struct backend *backend, const struct kernel_build *build, unsigned index);
void report_vector_region(struct backend *backend, const struct shapes *shapes, unsigned width);

/* `obstacle` is NULL if vectors only looked slower. `place` may be NULL. */
void report_scalar_region(struct backend *backend, const char *obstacle, LLVMValueRef place);

#endif
