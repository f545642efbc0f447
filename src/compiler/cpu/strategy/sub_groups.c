/* A kernel with sub-groups has one build, since each of its variants must run exactly one sub-group. */
#include "compiler/cpu/lower/sub_groups/sub_groups.h"
#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/regions/steps.h"
#include "compiler/cpu/strategy/candidate.h"
#include "compiler/cpu/strategy/report.h"
#include "compiler/cpu/vector/vector.h"

static unsigned sub_group_width(const struct backend *backend, unsigned size)
{
    unsigned width = backend->plan->vector_bits / 32;
    return width > size ? size : width < size / MOST_PARTS ? size / MOST_PARTS : width;
}

static const struct cfg *prepare(struct backend *backend, LLVMValueRef function)
{
    const struct cfg *cfg = prepare_region(backend, function);
    if (!outline_retry_loops(backend, cfg->function))
        return cfg;
    normalize_control_flow(backend, cfg->function);
    return cfg_build(cfg->function, backend->pool);
}

/* The fast variant runs along a row. The general one is from copy_without_rows. */
static const struct shapes *analyse(struct backend *backend, const struct item *item, const struct cfg *cfg,
                                    bool is_fast)
{
    unsigned count = LLVMCountParams(cfg->function);
    const struct shape *along_row = parameter_shapes(backend, cfg->function, 0);
    struct shape *parameters = pool_allocate(backend->pool, count, sizeof *parameters);
    for (unsigned i = 0; i < count; i++)
        parameters[i] =
            is_fast || i == ITEM_INDEX || i == ITEM_LANE ? along_row[i] : (struct shape){.kind = SHAPE_LINEAR};
    parameters[ITEM_LANE].is_brief = true;
    struct shape_request request = {parameters, item->sub_group_size, is_fast ? SPECULATE_GIVE_UP : SPECULATE_LIKELY,
                                    .without_guards = !is_on(backend, USE_GUARDS), .is_sub_group = true};
    return find_shapes(cfg, &request, backend->pool);
}

/* Like analyse, after the simplifications that other kernels' regions get. */
static const struct shapes *simplify(struct backend *backend, const struct item *item, const struct cfg *cfg,
                                     bool is_fast)
{
    const struct shapes *shapes = analyse(backend, item, cfg, is_fast);
    if (flatten_branches(backend, shapes)) {
        normalize_control_flow(backend, cfg->function);
        shapes = analyse(backend, item, cfg_build(cfg->function, backend->pool), is_fast);
    }
    return narrow_lanes(backend, shapes) ? analyse(backend, item, shapes->cfg, is_fast) : shapes;
}

static bool widen(struct backend *backend, const struct item *item, struct region *region)
{
    const struct cfg *along_row = prepare(backend, region->function);
    LLVMValueRef place;
    const char *obstacle = find_obstacle(along_row, backend->pool, &place);
    if (obstacle) {
        report_scalar_region(backend, obstacle, place);
        return false;
    }
    unsigned width = sub_group_width(backend, item->sub_group_size);
    const struct shapes *general =
        simplify(backend, item, prepare(backend, copy_without_rows(backend, region->function)), false);
    const struct shapes *fast = is_on(backend, USE_UNMASKED_VARIANTS) ? simplify(backend, item, along_row, true) : NULL;
    report_vector_region(backend, fast ? fast : general, width);
    if (fast)
        region->variants[region->variant_count++] = widen_region(backend, item, fast, width);
    region->variants[region->variant_count++] = widen_region(backend, item, general, width);
    return true;
}

struct kernel_build build_sub_groups(struct backend *backend, const struct item *item)
{
    struct kernel_build build = {item, .interleaves = backend->plan != NULL};
    split_at_barriers(backend, &build);
    if (backend->plan)
        report_kernel(backend, item, 0);
    /* One region runs at a time, so all their steps share one part of the context memory. */
    uint64_t kept_size = build.context_size, most_size = kept_size;
    for (unsigned i = 0; i < build.region_count && !backend->failed; i++) {
        if (backend->plan)
            report_region(backend, &build, i);
        if (backend->plan && widen(backend, item, &build.regions[i]))
            continue;
        build.context_size = kept_size;
        split_into_steps(backend, &build, &build.regions[i]);
        most_size = build.context_size > most_size ? build.context_size : most_size;
    }
    build.context_size = most_size;
    return build;
}
