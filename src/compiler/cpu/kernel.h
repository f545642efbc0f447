/* All that the passes have made of one kernel so far. The constructors and the destructors each count as one. */
#ifndef ANYCL_COMPILER_CPU_KERNEL_H
#define ANYCL_COMPILER_CPU_KERNEL_H

#include "compiler/cpu/regions/build.h"

enum { MOST_BUILDS = 4 };

enum kernel_role { ORDINARY_KERNEL, CONSTRUCTOR, DESTRUCTOR };

struct kernel {
    enum kernel_role role;
    bool only_derives; /* as in enum abi_kernel_flag */
    struct item *item;
    struct item *with_distinct_buffers; /* NULL, or the kernel optimised for ABI_LAUNCH_DISTINCT_BUFFERS */
    struct item **subroutines;          /* the functions that were not inlined, callees first */
    unsigned subroutine_count;
    double source_size;   /* in scalar operations, with each subroutine counted once */
    double repeated_size; /* of that, the subroutines that an earlier kernel has too */

    struct candidate *candidates; /* none in the scalar reference build */
    unsigned candidate_count;
    const struct candidate *best;
    const struct candidate *crosswise; /* NULL, or the best along another dimension */
    const struct candidate *plain;     /* NULL, or for other launches if the best needs distinct buffers */

    struct kernel_build builds[MOST_BUILDS]; /* the likeliest first */
    unsigned build_count;
    bool omits_builds;
    struct kernel_build *fallback; /* made from `plain` */
};

#endif
