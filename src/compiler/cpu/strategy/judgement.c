/* The passes that prepare a candidate's regions for widening, and estimate what each would cost. */
#include "compiler/analysis/parameters.h"
#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/strategy/candidate.h"
#include "compiler/cpu/strategy/cost.h"
#include "compiler/cpu/vector/memory/pattern.h"

#include <math.h>

/* In bytes for each work-item. Beyond the first, one vector's worth fills the nearest caches. */
enum { LARGE_PRIVATE = 32 * 1024, LARGEST_PRIVATE = 1024 * 1024 };

/* A region whose OpenCL vectors have so many components on average, and come apart into so many instructions. */
enum { WIDE_COMPONENTS = 4, LARGEST_TAKEN_APART = 6000 };

/* A bound on the local id falls within one step of the widest variant. That must be a small share of a usual group. */
enum { MOST_GUARDED_LANES = 32 };

static uint64_t private_size(const struct region_choice *choice)
{
    return choice->candidate->build.scratch_size + choice->candidate->build.context_size;
}

/* The rows of a range are mostly stored one after another, and those of a group far apart. */
static unsigned likely_row_pitch(const struct span *span)
{
    enum { PICTURE_WIDTH = 1024 };
    return span->kind == SPAN_ROWS_OF_RANGE ? span->size[0] : span->kind == SPAN_ROWS_OF_GROUP ? PICTURE_WIDTH : 0;
}

const struct shapes *analyse_region(struct backend *backend, const struct region_choice *choice, unsigned lanes,
                                    enum speculation speculation)
{
    const struct item *item = choice->candidate->build.item;
    struct shape_request request = {
        parameter_shapes(backend, choice->cfg->function, choice->candidate->build.dimension),
        lanes,
        speculation,
        .without_guards = !is_on(backend, USE_GUARDS),
        .guards_bounds = is_on(backend, USE_GUARDED_BOUNDS) && choice->width && lanes > choice->width &&
                         lanes <= MOST_GUARDED_LANES && item->span.kind == NO_SPAN && !is_tiled(item),
        .row_pitch = likely_row_pitch(&item->span),
        .position_count = item->span.kind == SPAN_ROWS_OF_GROUP ? item->required_size[0] : 0};
    return find_shapes(choice->cfg, &request, backend->pool);
}

void split_candidate(struct backend *backend, struct candidate *candidate)
{
    split_at_barriers(backend, &candidate->build);
    candidate->regions = pool_allocate(backend->pool, candidate->build.region_count, sizeof *candidate->regions);
    for (unsigned i = 0; i < candidate->build.region_count; i++) {
        const struct region *region = &candidate->build.regions[i];
        candidate->regions[i] =
            (struct region_choice){candidate, region, .scalar_cost = scalar_cost(backend, region->function)};
    }
}

void scalarize_region(struct backend *backend, struct region_choice *choice)
{
    choice->cfg = prepare_region(backend, choice->region->function);
}

void outline_region_retries(struct backend *backend, struct region_choice *choice)
{
    if (!outline_retry_loops(backend, choice->cfg->function))
        return;
    normalize_control_flow(backend, choice->cfg->function);
    choice->cfg = cfg_build(choice->cfg->function, backend->pool);
}

static const char *find_limit(const struct region_choice *choice)
{
    if (choice->candidate->build.scratch_size > LARGEST_PRIVATE)
        return "its private arrays are too large";
    unsigned size = choice->cfg->instruction_count;
    if (size > LARGEST_TAKEN_APART && size > WIDE_COMPONENTS * count_instructions(choice->region->function))
        return "its own vectors fill the registers";
    return choice->candidate->row == 1 ? "its groups are one work-item wide" : NULL;
}

static unsigned word_lanes(const struct backend *backend)
{
    return backend->plan->vector_bits / 32;
}

void find_obstacles(struct backend *backend, struct region_choice *choice)
{
    choice->obstacle = find_obstacle(choice->cfg, backend->pool, &choice->obstacle_place);
    if (!choice->obstacle)
        choice->obstacle = find_limit(choice);
    if (!choice->obstacle)
        choice->single = analyse_region(backend, choice, word_lanes(backend), SPECULATE_GIVE_UP);
}

void flatten_region_branches(struct backend *backend, struct region_choice *choice)
{
    if (!flatten_branches(backend, choice->single))
        return;
    normalize_control_flow(backend, choice->cfg->function);
    choice->cfg = cfg_build(choice->cfg->function, backend->pool);
    choice->single = analyse_region(backend, choice, word_lanes(backend), SPECULATE_GIVE_UP);
}

void join_region_edge_steps(struct backend *backend, struct region_choice *choice)
{
    if (join_edge_steps(backend, choice->single))
        choice->single = analyse_region(backend, choice, word_lanes(backend), SPECULATE_GIVE_UP);
}

void narrow_region_lanes(struct backend *backend, struct region_choice *choice)
{
    if (narrow_lanes(backend, choice->single))
        choice->single = analyse_region(backend, choice, word_lanes(backend), SPECULATE_GIVE_UP);
}

static void judge_one_part(struct backend *backend, struct region_choice *choice)
{
    if (choice->single->cfg != choice->cfg || choice->single->request.lanes != choice->width)
        choice->single = analyse_region(backend, choice, choice->width, SPECULATE_GIVE_UP);
    choice->shapes = choice->single;
    choice->unrolled_cost = vector_cost(backend, choice->single, choice->width);
}

static void fit_width_to_row(struct region_choice *choice)
{
    while (choice->width > 2 && choice->width / 2 >= choice->candidate->row)
        choice->width /= 2;
}

void choose_region_width(struct backend *backend, struct region_choice *choice)
{
    choice->width = choose_width(backend, choice->single);
    fit_width_to_row(choice);
    judge_one_part(backend, choice);
    choice->vector_cost = choice->unrolled_cost;
}

void unroll_region_row_walks(struct backend *backend, struct region_choice *choice)
{
    unsigned turns = unroll_row_walks(backend, choice->single, choice->width, &choice->cfg);
    if (turns == 1)
        return;
    /* The unrolled loop has been added to the old one, which now only finishes its work. */
    double before = choice->vector_cost;
    judge_one_part(backend, choice);
    choice->vector_cost = fmax(choice->unrolled_cost - before, before) / turns;
}

void order_region_for_registers(struct backend *backend, struct region_choice *choice)
{
    choice->is_one_part_enough = order_for_registers(backend, choice->single);
}

static bool calls_subroutines(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function)
        if (called_subroutine(call))
            return true;
    return false;
}

/* Lanes that straddle a multiple of a divisor fail its guard. A parameter may be as small as the side of a 3D grid. */
static unsigned lanes_within_rows(const struct region_choice *choice)
{
    enum { LANES_IN_SHORT_ROW = 16 };
    unsigned row = choice->candidate->row;
    FOR_EACH_IN_FUNCTION (division, choice->cfg->function)
        if (is_division(division) && shape_of(choice->single, division).guard == GUARD_SAME_QUOTIENT &&
            is_parametric(LLVMGetOperand(division, 1), NULL))
            return row < LANES_IN_SHORT_ROW ? row : LANES_IN_SHORT_ROW;
    return row;
}

/* A guess such as "id / 16 is uniform" holds only for so many lanes, so fewer parts may be much cheaper. */
void choose_region_parts(struct backend *backend, struct region_choice *choice)
{
    unsigned row = lanes_within_rows(choice), width = choice->width;
    if (calls_subroutines(choice->cfg->function) || private_size(choice) > LARGE_PRIVATE)
        return;
    unsigned parts = choice->is_one_part_enough ? 1 : choose_parts(backend, choice->single, width);
    for (; parts > 1; parts /= 2) {
        choice->shapes =
            width * parts <= row ? analyse_region(backend, choice, width * parts, SPECULATE_GIVE_UP) : NULL;
        if (choice->shapes && vector_cost(backend, choice->shapes, width) <= choice->unrolled_cost * CLEAR_GAIN)
            break;
    }
    choice->shapes = parts == 1 ? choice->single : choice->shapes;
    bool may_double = 2 * parts <= MOST_PARTS && 2 * parts * width <= row && choice->cfg->loop_count &&
                      choice->cfg->instruction_count <= LARGEST_WITH_THREE_VARIANTS;
    choice->wider = may_double ? analyse_region(backend, choice, 2 * parts * width, SPECULATE_GIVE_UP) : NULL;
}

bool is_worth_widening(const struct region_choice *choice, double bias)
{
    return !choice->obstacle && choice->vector_cost < choice->scalar_cost * bias;
}

unsigned count_widened(const struct candidate *candidate, double bias)
{
    unsigned count = 0;
    for (unsigned i = 0; i < candidate->build.region_count; i++)
        count += is_worth_widening(&candidate->regions[i], bias);
    return count;
}

double total_scalar_cost(const struct candidate *candidate)
{
    double total = 0;
    for (unsigned i = 0; i < candidate->build.region_count; i++)
        total += candidate->regions[i].scalar_cost;
    return total;
}

double best_cost(const struct candidate *candidate)
{
    double total = 0;
    for (const struct region_choice *choice = candidate->regions;
         choice < candidate->regions + candidate->build.region_count; choice++)
        total += is_worth_widening(choice, 1) ? choice->vector_cost : choice->scalar_cost;
    return total;
}

struct candidate *copy_candidate(struct backend *backend, const struct candidate *candidate)
{
    struct candidate *copy = pool_allocate(backend->pool, 1, sizeof *copy);
    *copy = *candidate;
    copy->regions = pool_allocate(backend->pool, copy->build.region_count, sizeof *copy->regions);
    for (unsigned i = 0; i < copy->build.region_count; i++) {
        copy->regions[i] = candidate->regions[i];
        copy->regions[i].candidate = copy;
    }
    return copy;
}

struct candidate *fit_to_rows(struct backend *backend, const struct candidate *candidate, unsigned row)
{
    struct candidate *copy = copy_candidate(backend, candidate);
    copy->row = row;
    for (struct region_choice *choice = copy->regions; choice < copy->regions + copy->build.region_count; choice++) {
        if (choice->obstacle)
            continue;
        double share = choice->unrolled_cost > 0 ? choice->vector_cost / choice->unrolled_cost : 1;
        fit_width_to_row(choice);
        judge_one_part(backend, choice);
        choice->vector_cost = choice->unrolled_cost * share;
        choose_region_parts(backend, choice);
    }
    return copy;
}
