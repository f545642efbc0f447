/* Each region is judged on its own, and runs as vector code if that looks cheaper. */
#include "compiler/cpu/strategy/candidate.h"

#include "compiler/cpu/loops/loops.h"

#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/cost.h"
#include "compiler/cpu/strategy/report.h"
#include "compiler/cpu/vector/memory/pattern.h"

#include <math.h>

/* A region's limits in instructions, which bound the time that compiling takes. */
enum { LARGEST_WIDENED = 8000, LARGEST_WITH_TWO_VARIANTS = 1500, LARGEST_WITH_THREE_VARIANTS = 300 };

/* A variant is swollen if each part has this many times the region's instructions. */
enum { SWELLING = 3, LARGEST_SWOLLEN = 1500 };

/* Beyond this many bytes for each work-item, a vector's worth leaves the caches. */
enum { LARGEST_PRIVATE = 32 * 1024 };

struct region_choice {
    const struct cfg *cfg;
    const char *obstacle; /* or NULL */
    LLVMValueRef obstacle_place;
    unsigned width;
    const struct shapes *shapes, *single; /* of the widest fast variant, and of one with a single part */
    const struct shapes *wider; /* NULL, or those with twice the parts, if that might hide a loop's latency better */
    double scalar_cost, vector_cost;
};

static const struct shapes *analyse(struct backend *backend, const struct candidate *candidate, const struct cfg *cfg,
                                    unsigned lanes, enum speculation speculation)
{
    struct shape_request request = {parameter_shapes(backend, cfg->function, candidate->build.dimension), lanes,
                                    speculation};
    return find_shapes(cfg, &request, backend->pool);
}

static const char *find_limit(const struct candidate *candidate, const struct cfg *cfg)
{
    const struct kernel_build *build = &candidate->build;
    if (count_instructions(cfg->function) > LARGEST_WIDENED)
        return "it is too long";
    if (build->scratch_size > LARGEST_PRIVATE || build->context_size > LARGEST_PRIVATE)
        return "its private arrays are too large";
    return candidate->row == 1 ? "its groups are one work-item wide" : NULL;
}

static double estimate(struct backend *backend, const struct candidate *candidate, struct region_choice *choice,
                       unsigned parts)
{
    choice->shapes = analyse(backend, candidate, choice->cfg, choice->width * parts, SPECULATE_GIVE_UP);
    return vector_cost(backend, choice->shapes, choice->width);
}

/* A guess such as "id / 16 is uniform" holds only for so many lanes, so fewer parts may be much cheaper. */
static void choose_shapes(struct backend *backend, const struct candidate *candidate, struct region_choice *choice)
{
    double cost = choice->vector_cost = estimate(backend, candidate, choice, 1);
    unsigned turns = unroll_row_walks(backend, choice->shapes, &choice->cfg);
    if (turns > 1) {
        /* The unrolled loop has been added to the old one, which now only finishes its work. */
        double before = cost;
        cost = estimate(backend, candidate, choice, 1);
        choice->vector_cost = fmax(cost - before, before) / turns;
    }
    const struct shapes *single = choice->shapes;
    unsigned parts = order_for_registers(backend, single) ? 1 : choose_parts(backend, single, choice->width);
    while (parts > 1 &&
           (choice->width * parts > candidate->row || estimate(backend, candidate, choice, parts) > cost * CLEAR_GAIN))
        parts /= 2;
    choice->single = single;
    choice->shapes = parts == 1 ? single : choice->shapes;
    unsigned lanes = 2 * parts * choice->width;
    if (2 * parts <= MOST_PARTS && lanes <= candidate->row && choice->cfg->loop_count &&
        count_instructions(choice->cfg->function) <= LARGEST_WITH_THREE_VARIANTS)
        choice->wider = analyse(backend, candidate, choice->cfg, lanes, SPECULATE_GIVE_UP);
}

static void judge_region(struct backend *backend, const struct candidate *candidate, const struct region *region,
                         struct region_choice *choice)
{
    choice->scalar_cost = scalar_cost(backend, region->function);
    choice->cfg = prepare_region(backend, region->function);
    choice->obstacle = find_obstacle(choice->cfg, backend->pool, &choice->obstacle_place);
    if (!choice->obstacle)
        choice->obstacle = find_limit(candidate, choice->cfg);
    if (choice->obstacle)
        return;
    unsigned lanes = backend->plan->vector_bits / 32;
    const struct shapes *shapes = analyse(backend, candidate, choice->cfg, lanes, SPECULATE_GIVE_UP);
    if (join_edge_steps(backend, shapes))
        shapes = analyse(backend, candidate, choice->cfg, lanes, SPECULATE_GIVE_UP);
    choice->width = choose_width(backend, shapes);
    while (choice->width > 2 && choice->width / 2 >= candidate->row)
        choice->width /= 2;
    choose_shapes(backend, candidate, choice);
}

static bool is_worth_widening(const struct region_choice *choice, double bias)
{
    return !choice->obstacle && choice->vector_cost < choice->scalar_cost * bias;
}

struct candidate judge_rows(struct backend *backend, const struct item *item, unsigned dimension, unsigned row)
{
    struct candidate candidate = {.build = {.item = item, .dimension = dimension, .interleaves = true}, .row = row};
    split_at_barriers(backend, &candidate.build);
    candidate.regions = pool_allocate(backend->pool, candidate.build.region_count, sizeof *candidate.regions);
    for (unsigned i = 0; i < candidate.build.region_count; i++) {
        struct region_choice *choice = &candidate.regions[i];
        judge_region(backend, &candidate, &candidate.build.regions[i], choice);
        candidate.scalar_cost += choice->scalar_cost;
        candidate.best_cost += is_worth_widening(choice, 1) ? choice->vector_cost : choice->scalar_cost;
    }
    return candidate;
}

static void add_variant(struct backend *backend, const struct item *item, struct region *region,
                        const struct shapes *shapes, unsigned width)
{
    region->variants[region->variant_count++] = widen_region(backend, item, shapes, width);
}

/* Code that widening has made long consists of moves and shuffles, which have no latency for further parts to hide. */
static const struct shapes *add_widest(struct backend *backend, const struct item *item, struct region *region,
                                       const struct region_choice *choice)
{
    add_variant(backend, item, region, choice->shapes, choice->width);
    struct variant widest = region->variants[0];
    unsigned size = count_instructions(widest.function), parts = widest.lanes / choice->width;
    if (parts == 1 || size <= LARGEST_SWOLLEN || size <= SWELLING * parts * count_instructions(choice->cfg->function))
        return choice->shapes;
    LLVMDeleteFunction(region->variants[--region->variant_count].function);
    add_variant(backend, item, region, choice->single, choice->width);
    return choice->single;
}

static void widen(struct backend *backend, const struct candidate *candidate, const struct region_choice *choice,
                  struct region *region, bool reports)
{
    const struct item *item = candidate->build.item;
    unsigned width = choice->width, size = count_instructions(choice->cfg->function);
    const struct shapes *general = analyse(backend, candidate, choice->cfg, width, SPECULATE_LIKELY);
    const struct shapes *widest =
        size <= LARGEST_WITH_TWO_VARIANTS ? add_widest(backend, item, region, choice) : general;
    if (reports)
        report_vector_region(backend, widest, width);
    if (size <= LARGEST_WITH_THREE_VARIANTS && widest != choice->single && !item->is_group_independent)
        add_variant(backend, item, region, choice->single, width);
    add_variant(backend, item, region, general, width);
}

struct kernel_build build_vector(struct backend *backend, const struct candidate *candidate, double bias, bool reports)
{
    struct kernel_build build = candidate->build;
    build.regions = pool_allocate(backend->pool, build.region_count, sizeof *build.regions);
    for (unsigned i = 0; i < build.region_count; i++) {
        const struct region_choice *choice = &candidate->regions[i];
        build.regions[i] = candidate->build.regions[i];
        if (reports)
            report_region(backend, &build, i);
        if (is_worth_widening(choice, bias))
            widen(backend, candidate, choice, &build.regions[i], reports);
        else if (reports)
            report_scalar_region(backend, choice->obstacle, choice->obstacle_place);
    }
    add_group_loops(backend, &build);
    return build;
}

struct kernel_build build_scalar(struct backend *backend, const struct item *item, unsigned dimension)
{
    struct kernel_build build = {.item = item, .dimension = dimension};
    split_at_barriers(backend, &build);
    bool vectorizes = backend->plan && count_instructions(item->function) <= LARGEST_WITH_CHOICES;
    for (unsigned i = 0; vectorizes && i < build.region_count; i++)
        vectorize_inner_loops(backend, build.regions[i].function);
    add_group_loops(backend, &build);
    return build;
}

bool build_lockstep(struct backend *backend, const struct item *item, struct kernel_build *build)
{
    bool has_vectors = false, has_variant = false;
    FOR_EACH_IN_FUNCTION (instruction, item->function)
        has_vectors |= has_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind);
    if (!has_vectors || !has_loops(item->function))
        return false;
    *build = (struct kernel_build){.item = item};
    split_at_barriers(backend, build);
    for (unsigned i = 0; i < build->region_count; i++)
        has_variant |= add_lockstep_variant(backend, &build->regions[i], 0);
    if (has_variant)
        add_group_loops(backend, build);
    return has_variant;
}

unsigned count_widened(const struct candidate *candidate, double bias)
{
    unsigned count = 0;
    for (unsigned i = 0; i < candidate->build.region_count; i++)
        count += is_worth_widening(&candidate->regions[i], bias);
    return count;
}

struct kernel_build build_likeliest(struct backend *backend, const struct candidate *best, bool reports)
{
    if (reports)
        report_kernel(backend, best->build.item, best->build.dimension);
    if (count_widened(best, 1))
        return build_vector(backend, best, 1, reports);
    for (unsigned i = 0; reports && i < best->build.region_count; i++) {
        report_region(backend, &best->build, i);
        report_scalar_region(backend, best->regions[i].obstacle, best->regions[i].obstacle_place);
    }
    return build_scalar(backend, best->build.item, 0);
}

bool double_parts(struct backend *backend, struct candidate *candidate)
{
    struct region_choice *regions = pool_allocate(backend->pool, candidate->build.region_count, sizeof *regions);
    bool changes = false;
    for (unsigned i = 0; i < candidate->build.region_count; i++) {
        regions[i] = candidate->regions[i];
        if (regions[i].wider && is_worth_widening(&regions[i], 1)) {
            regions[i].shapes = regions[i].wider;
            changes = true;
        }
    }
    candidate->regions = regions;
    return changes;
}
