/* Lists the dimensions along which a kernel's vectors might lie, and picks the best once they have been judged. */
#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/candidate.h"

/* No variant has more than MOST_LANES, so a longer row counts as that. */
static unsigned usual_row(const struct item *item, unsigned dimension)
{
    if (item->is_group_independent)
        return MOST_LANES;
    if (item->required_size[0])
        return item->required_size[dimension] < MOST_LANES ? item->required_size[dimension] : MOST_LANES;
    return is_tiled(item) ? USUAL_TILE : MOST_LANES;
}

static bool has_choices(const struct item *item)
{
    return item->code_size <= LARGEST_WITH_CHOICES;
}

static void add_candidates(struct backend *backend, struct kernel *kernel, const struct item *item)
{
    for (unsigned dimension = 0; dimension < (item->span.kind == NO_SPAN ? 3 : 1); dimension++)
        if (dimension == 0 || (has_choices(item) && !item->checks && uses_dimension(item->function, dimension)))
            POOL_APPEND(backend->pool, kernel->candidates, kernel->candidate_count,
                        (struct candidate){{item, dimension, .interleaves = true}, .row = usual_row(item, dimension)});
}

void list_candidates(struct backend *backend, struct kernel *kernel)
{
    const struct item *plain = kernel->item, *distinct = kernel->with_distinct_buffers;
    if (!backend->plan || plain->is_spare || plain->has_sub_groups || kernel->only_derives)
        return;
    add_candidates(backend, kernel, plain);
    if (distinct && has_choices(plain) && distinct->is_group_independent == plain->is_group_independent)
        add_candidates(backend, kernel, distinct);
}

/* A kernel that tells its group's work-items apart by dimension 1 alone is launched with groups of one column. */
static bool is_written_for_columns(const struct item *item)
{
    return !item->required_size[0] && !uses_parameter(item->function, ITEM_LOCAL_ID) &&
           uses_parameter(item->function, ITEM_LOCAL_ID + 1);
}

/* The dimension that suits the vectors best, and another if the kernel has one. Dimension 0 is among them. */
struct ranking {
    const struct candidate *best, *crosswise;
};

static struct ranking rank_dimensions(const struct kernel *kernel, const struct item *item)
{
    const struct candidate *first = NULL, *other = NULL;
    for (const struct candidate *next = kernel->candidates; next < kernel->candidates + kernel->candidate_count;
         next++) {
        if (next->build.item != item)
            continue;
        if (!first)
            first = next;
        else if (!other || best_cost(next) * CLEAR_GAIN < best_cost(other))
            other = next;
    }
    /* Groups are mostly at least as long in dimension 0 as in any other. */
    if (other && ((other->build.dimension == 1 && is_written_for_columns(item)) ||
                  best_cost(other) * (item->is_group_independent ? CLEAR_GAIN : 2) < best_cost(first)))
        return (struct ranking){other, first};
    return (struct ranking){first, other};
}

void choose_candidate(struct backend *backend, struct kernel *kernel)
{
    if (!backend->plan || !kernel->candidate_count)
        return;
    struct ranking plain = rank_dimensions(kernel, kernel->item),
                   distinct = rank_dimensions(kernel, kernel->with_distinct_buffers);
    bool is_better = distinct.best && best_cost(distinct.best) * CLEAR_GAIN <= best_cost(plain.best);
    kernel->best = is_better ? distinct.best : plain.best;
    kernel->crosswise = is_better ? distinct.crosswise : plain.crosswise;
    kernel->plain = is_better ? plain.best : NULL;
}
