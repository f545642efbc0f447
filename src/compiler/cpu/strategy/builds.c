/* Makes a build from a candidate: each region that is worth it gets its variants. */
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/candidate.h"
#include "compiler/cpu/strategy/report.h"
#include "compiler/cpu/vector/vector.h"

/* A variant is swollen if each part has this many times the region's instructions. */
enum { SWELLING = 3, LARGEST_SWOLLEN = 1500 };

/* In a large variant, what masks and failing guards must add to the instructions for it to be worth having twice. */
#define LEAST_OVERHEAD 1.03
enum { SMALLEST_WITHOUT_DOUBLE = 700 };

static void add_variant(struct backend *backend, const struct region_choice *choice, struct region *region,
                        const struct shapes *shapes)
{
    region->variants[region->variant_count++] =
        widen_region(backend, choice->candidate->build.item, shapes, choice->width);
}

/* Without the instructions that mostly come to nothing. */
static unsigned count_real_instructions(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        LLVMOpcode opcode = opcode_of(instruction);
        count += opcode != LLVMBitCast && opcode != LLVMFreeze && opcode != LLVMAlloca;
    }
    return count;
}

/* Code that widening has made long consists of moves and shuffles, which have no latency for further parts to hide. */
static const struct shapes *add_widest(struct backend *backend, const struct region_choice *choice,
                                       struct region *region)
{
    add_variant(backend, choice, region, choice->shapes);
    struct variant widest = region->variants[0];
    unsigned size = count_real_instructions(widest.function), parts = widest.lanes / choice->width;
    if (parts == 1 || size <= LARGEST_SWOLLEN || size <= SWELLING * parts * choice->cfg->instruction_count)
        return choice->shapes;
    LLVMDeleteFunction(region->variants[--region->variant_count].function);
    add_variant(backend, choice, region, choice->single);
    return choice->single;
}

/* That is so where nearly all of the region is under a mask anyway. */
static bool is_general_as_good(const struct region *region)
{
    if (region->variant_count != 2 || region->variants[0].lanes != region->variants[1].lanes)
        return false;
    unsigned size = count_real_instructions(region->variants[0].function);
    return size >= SMALLEST_WITHOUT_DOUBLE &&
           count_real_instructions(region->variants[1].function) < LEAST_OVERHEAD * size;
}

/* Whether the variant takes all that the wider ones leave, since the kernel requires rows that it divides. */
static bool covers_rows(const struct kernel_build *build, struct variant variant)
{
    const struct item *item = build->item;
    const unsigned *size = item->required_size;
    if (variant.may_give_up || !size[0] || item->is_group_independent || !item->has_uniform_groups ||
        item->span.kind != NO_SPAN)
        return false;
    /* Irregular rows are those whose ids wrap around, and several that count as one. */
    return size[build->dimension] % variant.lanes == 0 &&
           !uses_parameter(item->function, ITEM_NARROW_GLOBAL_ID + build->dimension) &&
           (size[1] * size[2] == 1 || uses_dimension(item->function, 1));
}

static struct variant add_unreachable_variant(struct backend *backend, struct variant model)
{
    LLVMValueRef function = add_function_like(backend, "unreachable", model.function, backend->i1);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    LLVMBuildUnreachable(backend->builder);
    return (struct variant){function, model.lanes, false};
}

static void widen(struct backend *backend, const struct region_choice *choice, struct region *region, bool reports)
{
    unsigned size = choice->cfg->instruction_count;
    const struct shapes *general = analyse_region(backend, choice, choice->width, SPECULATE_LIKELY);
    bool has_unmasked = (size <= LARGEST_WITH_TWO_VARIANTS || choice->shapes != choice->single) &&
                        is_on(backend, USE_UNMASKED_VARIANTS);
    const struct shapes *widest = has_unmasked ? add_widest(backend, choice, region) : general;
    if (reports)
        report_vector_region(backend, widest, choice->width);
    const struct item *item = choice->candidate->build.item;
    bool has_long_rows = item->is_group_independent || item->span.kind != NO_SPAN;
    if (has_unmasked && size <= LARGEST_WITH_THREE_VARIANTS && widest != choice->single && !has_long_rows)
        add_variant(backend, choice, region, choice->single);
    struct variant *end = &region->variants[region->variant_count];
    if (has_unmasked && is_on(backend, USE_WHOLE_ROWS) && covers_rows(&choice->candidate->build, end[-1])) {
        *end = add_unreachable_variant(backend, end[-1]);
        region->variant_count++;
        return;
    }
    add_variant(backend, choice, region, general);
    if (is_general_as_good(region)) {
        LLVMDeleteFunction(region->variants[0].function);
        region->variants[0] = region->variants[--region->variant_count];
    }
    region->peels_edges = is_on(backend, USE_PEELED_EDGES) && region->variant_count > 1 &&
                          size <= LARGEST_WITH_THREE_VARIANTS && may_peel_edges(item, region, widest);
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
            widen(backend, choice, &build.regions[i], reports);
        else if (reports)
            report_scalar_region(backend, choice->obstacle, choice->obstacle_place);
    }
    return build;
}

struct kernel_build build_scalar(struct backend *backend, const struct item *item, unsigned dimension)
{
    struct kernel_build build = {item, dimension,
                                 .vectorizes_inner_loops =
                                     backend->plan && !item->is_spare && item->code_size <= LARGEST_WITH_CHOICES};
    split_at_barriers(backend, &build);
    return build;
}

bool expects_few_items(const struct item *item)
{
    return item->is_lone && item->has_loops &&
           (item->is_tuned_for_cpus || uses_parameter(item->function, ITEM_GLOBAL_SIZE));
}

/* Vector or scalar code, whichever looks better. */
static struct kernel_build build_likeliest(struct backend *backend, const struct candidate *best, bool reports)
{
    double bias = expects_few_items(best->build.item) ? 0 : 1;
    /* A spanning build has to win a trial, and stands no chance as scalar code. */
    if (best->build.item->span.kind != NO_SPAN && !count_widened(best, bias))
        bias = DOUBT;
    if (reports)
        report_kernel(backend, best->build.item, best->build.dimension);
    struct kernel_build build = build_vector(backend, best, bias, reports);
    return count_widened(best, bias) ? build : build_scalar(backend, best->build.item, 0);
}

void add_likeliest_build(struct backend *backend, struct kernel *kernel)
{
    if (kernel->item->has_sub_groups) {
        kernel->builds[kernel->build_count++] = build_sub_groups(backend, kernel->item);
        return;
    }
    if (kernel->plain) {
        kernel->fallback = pool_allocate(backend->pool, 1, sizeof *kernel->fallback);
        *kernel->fallback = build_likeliest(backend, kernel->plain, false);
    }
    bool reports = !kernel->item->is_lone || backend->is_for_lone_items || kernel->item->has_spare;
    reports &= kernel->item->span.kind == NO_SPAN;
    kernel->builds[kernel->build_count++] =
        kernel->best ? build_likeliest(backend, kernel->best, reports) : build_scalar(backend, kernel->item, 0);
    /* The runtime gives a twin local memory for as many lanes as its builds have, and knows nothing of a fallback. */
    if (kernel->fallback && kernel->item->is_lone && uses_local_memory(kernel->item->function) &&
        count_lanes(kernel->fallback) > count_lanes(kernel->builds))
        *kernel->fallback = build_scalar(backend, kernel->item, 0);
}
