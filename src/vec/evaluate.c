/* ANYCL_EVAL. */
#include "vec/call.h"

enum { GPU_GROUPS_PER_UNIT = 8, GPU_ELEMENTS_PER_ITEM = 4 };

/* A GPU takes longer to start a group than a short expression takes to run, so once it is full each work-item takes a
 * few elements. More would balance uneven work less well. */
static size_t count_groups(const anycl_ctx *ctx, size_t rows)
{
    size_t enough = (size_t)ctx->compute_units * GPU_GROUPS_PER_UNIT;
    if (ctx->family == FAMILY_CPU || rows <= enough)
        return rows;
    return rows < enough * GPU_ELEMENTS_PER_ITEM ? enough : divide_up(rows, GPU_ELEMENTS_PER_ITEM);
}

void anycl__vec_evaluate(const struct call *call)
{
    size_t group_size = call->program->group_size;
    if (call->count == 0)
        return;
    struct launch launch = anycl__vec_begin(call, "anycl_evaluate");
    anycl__vec_pass_operands(&launch);
    if (anycl__vec_all_uses(call->uses) & USE_ACCUMULATED)
        anycl__vec_launch(&launch, 1, 1);
    else if (call->traits & TRAIT_STRIDED)
        anycl__vec_launch_items(&launch, call->count);
    else if (call->traits & TRAIT_GRID)
        anycl__vec_launch_plane(&launch, call->grid.columns, call->grid.layers * call->grid.rows);
    else
        anycl__vec_launch(&launch, count_groups(call->place.ctx, divide_up(call->count, group_size)), group_size);
}
