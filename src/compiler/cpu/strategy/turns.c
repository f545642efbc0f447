/* Widens the loops of a scalar build whose turns are independent, where that looks clearly cheaper. Outer loops come
 * first, and the plain copy that each keeps still has its inner ones widened. */
#include "compiler/cpu/loops/turns.h"

#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/strategy/cost.h"

enum { LARGEST_TURN = 3000, REPLAY_COST = 3 };

static const double least_gain = 1.5;

/* LLVM's vectoriser does better by a sum of integers, but takes neither a sum of floats nor OpenCL's vectors. */
static bool suits_llvm(const struct turns *turns)
{
    for (unsigned i = turns->loop->header->index; i <= turns->loop->last->index; i++) {
        if (turns->cfg->blocks[i]->loop != turns->loop)
            return false;
        FOR_EACH_INSTRUCTION (instruction, turns->cfg->blocks[i]->llvm) {
            LLVMTypeRef type = LLVMTypeOf(instruction);
            if (has_kind(type, LLVMVectorTypeKind) ||
                (map_get(&turns->is_serial, instruction) && !has_kind(type, LLVMIntegerTypeKind)))
                return false;
        }
    }
    return true;
}

/* Each takes an extraction and a store in the turn function, which the plain loop does not have. */
static unsigned count_term_slots(const struct turns *turns)
{
    unsigned count = 0;
    for (unsigned i = 0; i < turns->term_count; i++)
        count += component_count(LLVMTypeOf(turns->terms[i]));
    return count;
}

static double replay_cost(const struct turns *turns)
{
    return turns->serial_count ? REPLAY_COST + turns->serial_count + count_term_slots(turns) : 0;
}

/* Only a loop that is known to fill them gets several parts. */
static unsigned choose_turn_parts(struct backend *backend, const struct turns *turns, const struct shapes *shapes)
{
    int64_t start = 0, bound = 0, width = shapes->request.lanes;
    if (!constant_integer(incoming_from(turns->counter, turns->preheader->llvm), &start) ||
        !constant_integer(turns->bound, &bound) || start < 0 || bound < start)
        return 1;
    int64_t count = (bound - start) / turns->step + (turns->tested == turns->counter) + turns->is_inclusive;
    unsigned parts = choose_parts(backend, shapes, width);
    while (parts > 1 && parts * width > count)
        parts /= 2;
    return parts;
}

static bool widen_loop(struct backend *backend, const struct kernel_build *build, const struct turns *turns)
{
    struct turn_function turn = outline_turn(backend, turns);
    if (count_instructions(turn.function) > LARGEST_TURN || works_on_wide_vectors(turn.function))
        return false;
    double scalar = scalar_cost(backend, turn.function) + turns->serial_count - 2.0 * count_term_slots(turns);
    const struct cfg *cfg = prepare_region(backend, turn.function);
    if (find_obstacle(cfg, backend->pool, &(LLVMValueRef){0}))
        return false;
    struct shape_request request = {turn.shapes, backend->plan->vector_bits / 32, .speculation = SPECULATE_LIKELY};
    request.lanes = choose_width(backend, find_shapes(cfg, &request, backend->pool));
    const struct shapes *shapes = find_shapes(cfg, &request, backend->pool);
    if ((vector_cost(backend, shapes, request.lanes) + replay_cost(turns)) * least_gain > scalar)
        return false;
    struct item named = *build->item;
    named.name = pool_format(backend->pool, "%s.turns", named.name);
    unsigned width = request.lanes;
    request.lanes *= choose_turn_parts(backend, turns, shapes);
    shapes = request.lanes == width ? shapes : find_shapes(cfg, &request, backend->pool);
    add_wide_loop(backend, turns, &turn, widen_region(backend, &named, shapes, width));
    return true;
}

/* Returns NULL, or a copy of the function in which some loop is wide. */
static LLVMValueRef widen_loops(struct backend *backend, const struct kernel_build *build, LLVMValueRef function)
{
    LLVMValueRef copy = copy_function(backend, function);
    normalize_control_flow(backend, copy);
    const struct cfg *cfg = cfg_build(copy, backend->pool);
    bool has_any = false;
    for (unsigned i = cfg->loop_count; i-- > 0;) {
        struct turns turns;
        if (find_independent_turns(backend, cfg, cfg->loops[i], &turns) &&
            !(build->vectorizes_inner_loops && suits_llvm(&turns)))
            has_any |= widen_loop(backend, build, &turns);
    }
    return has_any ? copy : NULL;
}

void widen_turns(struct backend *backend, struct kernel_build *build)
{
    if (!backend->plan || build->interleaves || build->item->is_spare)
        return;
    for (struct region *region = build->regions; region < build->regions + build->region_count; region++) {
        LLVMValueRef wide = !region->variant_count && has_loops(region->function)
                                ? widen_loops(backend, build, region->function)
                                : NULL;
        region->function = wide ? wide : region->function;
    }
}
