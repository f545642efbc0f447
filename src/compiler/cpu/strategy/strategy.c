/* A kernel gets the build that looks best. Where the estimates are close, or depend on what only a launch shows, it
 * gets further ones for the runtime to time. */
#include "compiler/cpu/strategy/strategy.h"

#include "compiler/cpu/strategy/candidate.h"

#include "compiler/cpu/loops/loops.h"

enum {
    /* In instructions of the first build's vector code: */
    LARGEST_DOUBLED = 2500,
    LARGEST_WIDENED_TWICE = 6000,
    USUAL_TILE = 16 /* work-items in a row of a group that has several */
};

/* Estimates within this factor of one another are not trusted. */
static const double doubt = 2.5;

/* No variant has more than MOST_LANES, so a longer row counts as that. */
static unsigned usual_row(const struct item *item, unsigned dimension)
{
    if (item->is_group_independent)
        return MOST_LANES;
    if (item->required_size[0])
        return item->required_size[dimension] < MOST_LANES ? item->required_size[dimension] : MOST_LANES;
    return is_tiled(item) ? USUAL_TILE : MOST_LANES;
}

/* The dimension that suits the vectors best, and another if the kernel has one. Dimension 0 is among them. */
struct judgement {
    struct candidate best, other;
    bool has_choices;
};

/* A kernel that tells its group's work-items apart by dimension 1 alone is launched with groups of one column. */
static bool is_written_for_columns(const struct item *item)
{
    return !item->required_size[0] && !LLVMGetFirstUse(LLVMGetParam(item->function, ITEM_LOCAL_ID)) &&
           LLVMGetFirstUse(LLVMGetParam(item->function, ITEM_LOCAL_ID + 1));
}

static struct judgement judge_item(struct backend *backend, const struct item *item)
{
    struct judgement judgement = {judge_rows(backend, item, 0, usual_row(item, 0)),
                                  .has_choices = count_instructions(item->function) <= LARGEST_WITH_CHOICES};
    for (unsigned dimension = 1; judgement.has_choices && dimension < 3; dimension++) {
        if (!uses_dimension(item->function, dimension))
            continue;
        struct candidate next = judge_rows(backend, item, dimension, usual_row(item, dimension));
        if (!judgement.other.regions || next.best_cost * CLEAR_GAIN < judgement.other.best_cost)
            judgement.other = next;
    }
    if (!judgement.other.regions)
        return judgement;
    /* Groups are mostly at least as long in dimension 0 as in any other. */
    if ((judgement.other.build.dimension == 1 && is_written_for_columns(item)) ||
        judgement.other.best_cost * (item->is_group_independent ? CLEAR_GAIN : 2) < judgement.best.best_cost)
        return (struct judgement){judgement.other, judgement.best, true};
    return judgement;
}

static unsigned widened_size(const struct kernel_build *build)
{
    unsigned size = 0;
    for (unsigned i = 0; i < build->region_count; i++)
        for (unsigned v = 0; v < build->regions[i].variant_count; v++)
            size += count_instructions(build->regions[i].variants[v].function);
    return size;
}

static unsigned build_choices(struct backend *backend, const struct judgement *judgement, struct kernel_build *builds)
{
    const struct candidate *best = &judgement->best, *other = &judgement->other;
    const struct item *item = best->build.item;
    unsigned count = 0, widened = count_widened(best, 1);
    builds[count++] = build_likeliest(backend, best, true);
    if (!judgement->has_choices)
        return count;
    /* Only a launch shows whether the groups are wide enough to fill a vector. */
    bool may_be_narrow = !item->is_group_independent && !item->required_size[0];
    bool is_small = widened_size(builds) <= LARGEST_WIDENED_TWICE;
    if (is_small && widened && may_be_narrow && is_tiled(item)) {
        struct candidate narrow = judge_rows(backend, item, best->build.dimension, USUAL_TILE / 2);
        builds[count++] = build_vector(backend, &narrow, 1, false);
        may_be_narrow = !item->has_barriers;
    }
    /* Nor is it known how long a loop runs, how alike its lanes are, or whether a few work-items do all the work. */
    bool may_be_long = has_loops(item->function) && !item->has_barriers;
    if (widened && (may_be_narrow || may_be_long || best->scalar_cost < doubt * best->best_cost))
        builds[count++] = build_scalar(backend, item, 0);
    if (best->scalar_cost < doubt * best->best_cost && count < MOST_BUILDS &&
        build_lockstep(backend, item, &builds[count]))
        count++;
    /* Neighbours along the other dimension may share more of what a long loop reads. */
    if (count < MOST_BUILDS && !widened && other->regions && has_loops(item->function) && item->is_group_independent)
        builds[count++] =
            build_scalar(backend, item, other->build.dimension ? other->build.dimension : best->build.dimension);
    if (!is_small)
        return count;
    if (count < MOST_BUILDS && count_widened(best, doubt) > widened)
        builds[count++] = build_vector(backend, best, doubt, false);
    /* Of three dimensions, the first is often a few channels. */
    double allowance = uses_dimension(item->function, 2) ? doubt : 1;
    if (count < MOST_BUILDS && other->regions && count_widened(other, 1) &&
        (best->build.dimension || other->best_cost < allowance * best->best_cost))
        builds[count++] = build_vector(backend, other, 1, false);
    struct candidate wider = *best;
    if (count < MOST_BUILDS && widened_size(builds) <= LARGEST_DOUBLED && double_parts(backend, &wider))
        builds[count++] = build_vector(backend, &wider, 1, false);
    return count;
}

unsigned build_kernel(struct backend *backend, const struct item *item, struct kernel_build builds[MOST_BUILDS])
{
    if (!backend->plan) {
        builds[0] = build_scalar(backend, item, 0);
        return 1;
    }
    struct judgement plain = judge_item(backend, item);
    const struct item *distinct = item->with_distinct_buffers;
    if (!plain.has_choices || !distinct || distinct->is_group_independent != item->is_group_independent)
        return build_choices(backend, &plain, builds);
    struct judgement better = judge_item(backend, distinct);
    if (better.best.best_cost * CLEAR_GAIN > plain.best.best_cost)
        return build_choices(backend, &plain, builds);
    struct kernel_build fallback = build_likeliest(backend, &plain.best, false);
    unsigned count = build_choices(backend, &better, builds);
    for (unsigned i = 0; i < count; i++)
        add_fallback(backend, &builds[i], &fallback);
    return count;
}
