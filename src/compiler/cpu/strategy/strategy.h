/* Decides how a kernel is to run, and builds it so. */
#ifndef ANYCL_COMPILER_CPU_STRATEGY_STRATEGY_H
#define ANYCL_COMPILER_CPU_STRATEGY_STRATEGY_H

#include "compiler/cpu/regions/build.h"

enum { MOST_BUILDS = 4 };

/* Makes the kernel's builds, each with its run function and the likeliest first, and returns their number. */
unsigned build_kernel(struct backend *backend, const struct item *item, struct kernel_build builds[MOST_BUILDS]);

#endif
