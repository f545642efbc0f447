/* Scans by key, with an operator of the user's, or of complex numbers. One launch combines each chunk, and a second
 * scans each from the totals before it. */
#include "vec/combining/target.h"

enum { TOTALS_PER_STRETCH = 8 }; /* room for a total and an int, whatever their sizes */

static bool run_pass(const struct target *target, const char *kernel_name, struct partition parts, size_t group_size)
{
    struct launch launch = anycl__vec_begin_with(target, kernel_name);
    anycl__vec_pass_long(&launch, parts.chunk);
    anycl__vec_pass_keyed_operands(&launch);
    return anycl__vec_launch(&launch, parts.chunks, group_size);
}

void anycl__vec_scan_segments(const struct call *call)
{
    struct target target;
    if (!anycl__vec_aim(call, &target) || call->count == 0)
        return;
    size_t group_size;
    struct partition parts = anycl__vec_cut_into_chunks(call, &group_size);
    if (anycl__vec_reserve(&target, parts.chunks * TOTALS_PER_STRETCH) &&
        (parts.chunks == 1 ||
         run_pass(&target, "anycl_sum_chunks", (struct partition){parts.chunk, parts.chunks - 1}, group_size)))
        run_pass(&target, "anycl_scan_chunks", parts, group_size);
}
