/* Selection. The chunks are counted first, so that an output that is too short stays as it was. */
#include "vec/combining/target.h"

#include <stdlib.h>

static bool count_kept(const struct call *call, cl_mem counts, struct partition parts, size_t group_size, size_t *kept)
{
    struct launch launch = anycl__vec_begin(call, "anycl_count_kept");
    anycl__vec_pass_buffer(&launch, counts);
    anycl__vec_pass_long(&launch, parts.chunk);
    anycl__vec_pass_operands(&launch);
    cl_ulong *numbers = anycl__vec_allocate(&call->place, parts.chunks, sizeof *numbers);
    bool counted = numbers && anycl__vec_launch(&launch, parts.chunks, group_size) &&
                   anycl__vec_fetch(call, counts, parts.chunks * sizeof *numbers, numbers);
    for (size_t chunk = 0; counted && chunk < parts.chunks; chunk++)
        *kept += (size_t)numbers[chunk];
    free(numbers);
    return counted;
}

void anycl__vec_select(const struct call *call)
{
    if (call->count == 0)
        return;
    const struct view *output = view_of(call, OUTPUT_OPERAND);
    size_t group_size, kept = 0;
    struct partition parts = anycl__vec_cut_into_chunks(call, &group_size);
    cl_mem counts = anycl__vec_scratch(&call->place, SCRATCH_TOTALS, parts.chunks * sizeof(cl_ulong));
    if (!counts || !count_kept(call, counts, parts, group_size, &kept))
        return;
    if (kept > output->count) {
        anycl__vec_fail(&call->place, "%zu elements meet the condition, and %s has room for %zu", kept,
                        anycl__vec_name(call, OUTPUT_OPERAND).text, output->count);
        return;
    }
    struct launch launch = anycl__vec_begin(call, "anycl_move_kept");
    anycl__vec_pass_buffer(&launch, counts);
    anycl__vec_pass_long(&launch, parts.chunk);
    anycl__vec_pass_view(&launch, output);
    anycl__vec_pass_operands(&launch);
    if (anycl__vec_launch(&launch, parts.chunks, group_size))
        *(size_t *)call->result = kept;
}
