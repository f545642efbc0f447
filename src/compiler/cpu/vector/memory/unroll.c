/* In `for (k...) sum += a[row * n + k]`, the lanes' addresses are far apart, but one work-item's are contiguous. A few
 * turns at once read a whole piece of each row, and a transposition then replaces that many gathers. */
#include "compiler/analysis/slope.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/memory/plan.h"
#include "compiler/cpu/vector/vector.h"
#include "compiler/editing/loop_hints.h"

enum { PIECE_BYTES = 16, MOST_TURNS = 4, LARGEST_LOOP = 80 };

static unsigned choose_turns(const struct shapes *shapes, const struct map *plans, const struct loop *loop)
{
    unsigned turns = 1, size = 0;
    if (loop->header != loop->last || loop_diverges(shapes->schedule, loop))
        return 1;
    FOR_EACH_INSTRUCTION (access, loop->header->llvm) {
        const struct access_plan *plan = map_get(plans, access);
        int64_t step = 0;
        size++;
        if (plan && is_scattered(plan) && find_turn_step(shapes, loop, access_pointer(access), &step) &&
            step == plan->group->end - plan->group->begin && step * turns < PIECE_BYTES)
            turns = step * MOST_TURNS > PIECE_BYTES && PIECE_BYTES % step == 0 ? PIECE_BYTES / step : MOST_TURNS;
    }
    return size > LARGEST_LOOP ? 1 : turns;
}

unsigned unroll_row_walks(struct backend *backend, const struct shapes *shapes, unsigned width,
                          const struct cfg **unrolled)
{
    const struct cfg *cfg = shapes->cfg;
    struct map plans = plan_accesses(backend, shapes, width, backend->pool);
    unsigned most = 1;
    for (unsigned i = 0; i < cfg->loop_count; i++) {
        unsigned turns = choose_turns(shapes, &plans, cfg->loops[i]);
        if (turns > 1)
            insist_on_unrolling(LLVMGetBasicBlockTerminator(cfg->loops[i]->last->llvm), turns);
        most = turns > most ? turns : most;
    }
    if (most == 1)
        return most;
    optimize_function(backend, cfg->function,
                      "loop-unroll<O2;no-partial;no-peeling;no-upperbound;full-unroll-max=0>,early-cse,simplifycfg");
    FOR_EACH_IN_FUNCTION (call, cfg->function)
        if (primitive_of(call) == PRIMITIVE_ASSUME)
            LLVMInstructionEraseFromParent(call);
    normalize_control_flow(backend, cfg->function);
    *unrolled = cfg_build(cfg->function, backend->pool);
    return most;
}
