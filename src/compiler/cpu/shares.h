/* A program of many kernels is cut into shares, each of which goes through the back end in a process of its own. */
#ifndef ANYCL_COMPILER_CPU_SHARES_H
#define ANYCL_COMPILER_CPU_SHARES_H

#include "compiler/cpu/backend.h"

/* Kernels that follow one another in backend->kernels. */
struct share {
    unsigned first, count;
    double size;
};

/* Links the shares that plan_shares chose into one image. `compile` finds a back end with one share's kernels alone,
 * and appends its object file. */
void generate_in_shares(struct backend *backend, void (*compile)(struct backend *backend, struct buffer *object),
                        struct buffer *image);

#endif
