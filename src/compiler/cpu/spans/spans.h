/* Where a launch's rows are too short to fill a vector, a spanning build lays several of them end to end. It is an
 * alternative like any other, made from an item whose ITEM_LOCAL_ID in dimension 0 is the position in that long row.
 * Its other parameters are those of the work-item that would be there if the first short row simply went on. */
#ifndef ANYCL_COMPILER_CPU_SPANS_SPANS_H
#define ANYCL_COMPILER_CPU_SPANS_SPANS_H

#include "compiler/cpu/kernel.h"

/* ids.c: makes an item function, whose span has just been set, work out its ids from the position. */
void derive_spanned_ids(struct backend *backend, const struct item *item);

/* spans.c: the flags ABI_KERNEL_MAY_SPAN and ABI_KERNEL_SPANS, as far as they apply to the build. */
unsigned span_flags(struct backend *backend, const struct kernel *kernel, const struct kernel_build *build);

#endif
