/* Where the estimates are close, or depend on what only a launch shows, a kernel gets further builds for the runtime to
 * time. Each pass here adds one if it sees a reason, in the order of passes.def, until there are MOST_BUILDS. */
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/candidate.h"
#include "compiler/cpu/strategy/cost.h"
#include "compiler/cpu/vector/memory/plan.h"
#include "compiler/cpu/vector/vector.h"

/* In instructions of the first build's vector code. */
enum { LARGEST_WITH_OTHER_PARTS = 2500, LARGEST_WIDENED_TWICE = 6000 };

bool may_have_alternative(const struct kernel *kernel)
{
    return kernel->best && kernel->build_count < MOST_BUILDS && kernel->item->span.kind == NO_SPAN &&
           kernel->best->build.item->code_size <= LARGEST_WITH_SCALAR_CHOICES;
}

static bool has_choices(const struct kernel *kernel)
{
    return kernel->best->build.item->code_size <= LARGEST_WITH_CHOICES;
}

static void add_build(struct kernel *kernel, struct kernel_build build)
{
    kernel->builds[kernel->build_count++] = build;
}

static unsigned widened_size(const struct kernel *kernel)
{
    const struct kernel_build *build = &kernel->builds[0];
    unsigned size = 0;
    for (unsigned i = 0; i < build->region_count; i++)
        for (unsigned v = 0; v < build->regions[i].variant_count; v++)
            size += count_instructions(build->regions[i].variants[v].function);
    return size;
}

static bool is_small(const struct kernel *kernel)
{
    return has_choices(kernel) && widened_size(kernel) <= LARGEST_WIDENED_TWICE;
}

static bool is_scalar_close(const struct candidate *best)
{
    return total_scalar_cost(best) < DOUBT * best_cost(best);
}

/* Only a launch shows whether the groups are wide enough to fill a vector. */
static bool may_be_narrow(const struct item *item)
{
    return !item->is_group_independent && !item->required_size[0];
}

static bool wants_narrow_build(const struct kernel *kernel)
{
    const struct item *item = kernel->best->build.item;
    return is_small(kernel) && count_widened(kernel->best, 1) && may_be_narrow(item) && is_tiled(item);
}

void add_narrow_build(struct backend *backend, struct kernel *kernel)
{
    if (wants_narrow_build(kernel))
        add_build(kernel, build_vector(backend, fit_to_rows(backend, kernel->best, USUAL_TILE / 2), 1, false));
}

void add_scalar_build(struct backend *backend, struct kernel *kernel)
{
    const struct item *item = kernel->best->build.item;
    bool may_be_single = may_be_narrow(item) && !(wants_narrow_build(kernel) && item->has_barriers);
    /* Nor is it known how long a loop runs, how alike its lanes are, or whether a few work-items do all the work. */
    bool may_be_long = item->has_loops && !item->has_barriers;
    bool may_be_few = has_choices(kernel) ? may_be_single || may_be_long : item->is_lone;
    if (widened_size(kernel) > 0 && (may_be_few || is_scalar_close(kernel->best)))
        add_build(kernel, build_scalar(backend, item, 0));
}

void add_lockstep_build(struct backend *backend, struct kernel *kernel)
{
    struct kernel_build build = {.item = kernel->best->build.item};
    bool has_variant = false;
    if (!build.item->has_loops || !(build.item->is_lone || is_scalar_close(kernel->best)))
        return;
    split_at_barriers(backend, &build);
    for (unsigned i = 0; i < build.region_count; i++)
        has_variant |= add_lockstep_variant(backend, &build.regions[i], build.item->is_lone);
    if (has_variant)
        add_build(kernel, build);
}

/* Neighbours along the other dimension may share more of what a long loop reads. */
void add_crosswise_scalar_build(struct backend *backend, struct kernel *kernel)
{
    const struct candidate *best = kernel->best, *other = kernel->crosswise;
    const struct item *item = best->build.item;
    if (other && !count_widened(best, 1) && item->has_loops && item->is_group_independent)
        add_build(kernel,
                  build_scalar(backend, item, other->build.dimension ? other->build.dimension : best->build.dimension));
}

void add_doubtful_build(struct backend *backend, struct kernel *kernel)
{
    unsigned widened = widened_size(kernel) > 0 ? count_widened(kernel->best, 1) : 0;
    bool is_unlikely = expects_few_items(kernel->item) && kernel->item->code_size > LARGEST_WITH_THREE_VARIANTS;
    if (is_small(kernel) && !is_unlikely && count_widened(kernel->best, DOUBT) > widened)
        add_build(kernel, build_vector(backend, kernel->best, DOUBT, false));
}

void add_crosswise_build(struct backend *backend, struct kernel *kernel)
{
    const struct candidate *best = kernel->best, *other = kernel->crosswise;
    /* Of three dimensions, the first is often a few channels. */
    double allowance = uses_dimension(best->build.item->function, 2) ? DOUBT : 1;
    if (is_small(kernel) && other && count_widened(other, 1) &&
        (best->build.dimension || best_cost(other) < allowance * best_cost(best)))
        add_build(kernel, build_vector(backend, other, 1, false));
}

/* Without mask registers, only loads under a mask use the instruction. */
static bool usually_gathers(struct backend *backend, const struct region_choice *choice)
{
    const struct shapes *shapes = choice->shapes;
    struct map plans = plan_accesses(backend, shapes, choice->width, backend->pool);
    FOR_EACH_IN_FUNCTION (access, shapes->cfg->function) {
        const struct access_plan *plan = map_get(&plans, access);
        if (!plan || plan->usual != ACCESS_ANYWHERE || plan->record.used_count * plan->record.unit > sizeof(uint64_t))
            continue;
        const struct node *node = node_of(shapes->schedule, cfg_block_of(shapes->cfg, access));
        if (node->reached &&
            (backend->plan->has_mask_registers || (LLVMIsALoadInst(access) && !is_convergent(shapes->schedule, node))))
            return true;
    }
    return false;
}

/* What a gather instruction costs depends on the processor and even on its microcode, which no level tells. This build
 * moves each lane on its own instead, whenever all of them are active. */
void add_gatherless_build(struct backend *backend, struct kernel *kernel)
{
    const struct candidate *best = kernel->best;
    bool gathers = false;
    if (!backend->plan->has_gathers || widened_size(kernel) == 0 || !is_small(kernel))
        return;
    for (const struct region_choice *choice = best->regions; choice < best->regions + best->build.region_count;
         choice++)
        gathers = gathers || (is_worth_widening(choice, 1) && usually_gathers(backend, choice));
    if (!gathers)
        return;
    backend->avoids_gathers = true;
    add_build(kernel, build_vector(backend, best, 1, false));
    backend->avoids_gathers = false;
}

/* Regions with loops get twice as many vectors in flight. */
void add_doubled_build(struct backend *backend, struct kernel *kernel)
{
    struct candidate *wider = copy_candidate(backend, kernel->best);
    bool changes = false;
    for (struct region_choice *choice = wider->regions; choice < wider->regions + wider->build.region_count; choice++) {
        if (choice->wider && is_worth_widening(choice, 1)) {
            choice->shapes = choice->wider;
            changes = true;
        }
    }
    if (changes && !expects_few_items(kernel->item) && widened_size(kernel) <= LARGEST_WITH_OTHER_PARTS)
        add_build(kernel, build_vector(backend, wider, 1, false));
}

static bool spills_much(struct backend *backend, const struct region_choice *choice, unsigned parts)
{
    const double most_per_register = 1.5;
    return parts * peak_registers(backend, choice->single, choice->width) >
           most_per_register * backend->plan->register_count;
}

/* Regions whose vectors overflow the registers get half as many in flight. */
void add_halved_build(struct backend *backend, struct kernel *kernel)
{
    if (widened_size(kernel) == 0 || widened_size(kernel) > LARGEST_WITH_OTHER_PARTS)
        return;
    struct candidate *narrower = copy_candidate(backend, kernel->best);
    bool changes = false;
    for (unsigned i = 0; i < narrower->build.region_count; i++) {
        struct region_choice *choice = &narrower->regions[i];
        unsigned lanes = kernel->builds->regions[i].variants[0].lanes / 2;
        if (!lanes || lanes < choice->width || !spills_much(backend, choice, 2 * lanes / choice->width))
            continue;
        choice->shapes =
            lanes == choice->width ? choice->single : analyse_region(backend, choice, lanes, SPECULATE_GIVE_UP);
        changes = true;
    }
    if (changes)
        add_build(kernel, build_vector(backend, narrower, 1, false));
}
