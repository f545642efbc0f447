/* A region holds all that it can reach before a barrier. Past barriers that may be skipped, that is the rest of the
 * kernel, so the code would grow with the square of their number. A further barrier where many regions meet stops that.
 * It changes nothing for the kernel, since it stands only where all of a group's work-items pass together. */
#include "compiler/cpu/regions/live_values.h"

enum { MOST_OVERLAPPING_REGIONS = 6 };

static LLVMValueRef find_barrier(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (primitive_of(instruction) == PRIMITIVE_BARRIER)
            return instruction;
    return NULL;
}

/* Each region is named by the block in which it starts. Those beyond the limit are not told apart. */
struct overlap {
    const struct block *starts[MOST_OVERLAPPING_REGIONS + 1];
    unsigned count;
};

static void add_region(struct overlap *overlap, const struct block *start)
{
    for (unsigned i = 0; i < overlap->count; i++)
        if (overlap->starts[i] == start)
            return;
    if (overlap->count < COUNT_OF(overlap->starts))
        overlap->starts[overlap->count++] = start;
}

static bool is_passed_together(struct backend *backend, const struct cfg *cfg, const struct block *block,
                               const struct shapes **group)
{
    if (!*group) {
        struct shape_request request = {parameter_shapes(backend, cfg->function, WHOLE_GROUP), MOST_LANES,
                                        .speculation = SPECULATE_NEVER};
        *group = find_shapes(cfg, &request, backend->pool);
    }
    return is_convergent((*group)->schedule, node_of((*group)->schedule, block));
}

void add_barriers_at_junctions(struct backend *backend, LLVMValueRef function)
{
    const struct cfg *cfg = cfg_build(function, backend->pool);
    const struct shapes *group = NULL;
    struct overlap *at_ends = pool_allocate(backend->pool, cfg->block_count, sizeof *at_ends);
    LLVMValueRef model = NULL;
    for (unsigned i = 0; i < cfg->block_count; i++) {
        const struct block *block = cfg->blocks[i];
        struct overlap *overlap = &at_ends[i];
        for (unsigned p = 0; p < block->predecessor_count; p++)
            for (unsigned r = 0; r < at_ends[block->predecessors[p]->index].count; r++)
                add_region(overlap, at_ends[block->predecessors[p]->index].starts[r]);
        LLVMValueRef barrier = find_barrier(block->llvm);
        if (!barrier && overlap->count > MOST_OVERLAPPING_REGIONS && is_passed_together(backend, cfg, block, &group)) {
            barrier = LLVMInstructionClone(model); /* its arguments are never used */
            build_before(backend, first_after_phis(block->llvm));
            LLVMInsertIntoBuilder(backend->builder, barrier);
        }
        if (barrier || i == 0)
            *overlap = (struct overlap){{block}, 1};
        model = barrier ? barrier : model;
    }
}
