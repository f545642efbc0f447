/* In a product of matrices or a convolution, every row of work-items loads the same vectors. The widest variant then
 * gets a form that runs a few rows in step, which loads those once and has more sums in flight. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/passes.h"

enum { LARGEST_STACKED = 300, FEWEST_SHARED_LOADS = 8 }; /* a load in a loop counts as that many */

static const struct shapes *find_shapes_down_rows(struct backend *backend, LLVMValueRef function)
{
    static const enum item_parameter ids[] = {ITEM_LOCAL_ID, ITEM_GLOBAL_ID, ITEM_NARROW_GLOBAL_ID};
    struct shape *parameters = pool_allocate(backend->pool, LLVMCountParams(function), sizeof *parameters);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        parameters[i].kind = SHAPE_LINEAR;
    parameters[ITEM_INDEX].kind = SHAPE_VARYING;
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        parameters[ids[i] + 1].kind = SHAPE_VARYING;
    struct shape_request request = {parameters, ABI_STACKED_ROWS, .speculation = SPECULATE_NEVER};
    return find_shapes(cfg_build(function, backend->pool), &request, backend->pool);
}

/* Other effects may be steps that no other row's may come between, as where a store keeps inactive lanes' bytes. */
static bool may_be_interleaved(LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction) || called_subroutine(instruction))
        return false;
    return !has_side_effects(instruction) || is_plain_access(instruction) ||
           calls_intrinsic(instruction, "masked.store") || calls_intrinsic(instruction, "masked.scatter");
}

static bool is_worth_stacking(const struct shapes *shapes)
{
    unsigned count = 0;
    FOR_EACH_IN_FUNCTION (instruction, shapes->cfg->function) {
        if (!may_be_interleaved(instruction))
            return false;
        if (LLVMIsALoadInst(instruction) && has_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) &&
            is_uniform(shape_of(shapes, instruction)))
            count += cfg_block_of(shapes->cfg, instruction)->loop ? FEWEST_SHARED_LOADS : 1;
    }
    return count >= FEWEST_SHARED_LOADS;
}

/* A prefetch would count as an effect, after which the rows could not part any more. */
static struct stack stack_variant(struct backend *backend, LLVMValueRef variant)
{
    LLVMValueRef copy = copy_function(backend, variant);
    FOR_EACH_IN_FUNCTION (call, copy)
        if (calls_intrinsic(call, "prefetch"))
            LLVMInstructionEraseFromParent(call);
    optimize_function(backend, copy, "mem2reg,early-cse,simplifycfg,adce");
    normalize_control_flow(backend, copy);
    const struct shapes *shapes = find_shapes_down_rows(backend, copy);
    return is_worth_stacking(shapes) ? build_rows_in_step(backend, shapes) : (struct stack){0};
}

/* A quick look at the scalar code, which spares most kernels the work above. */
static bool may_share_loads(struct backend *backend, LLVMValueRef region)
{
    unsigned count = 0;
    FOR_EACH_IN_FUNCTION (load, region)
        if (LLVMIsALoadInst(load) && find_dimensions(region, access_pointer(load), backend->pool) == 1)
            count++;
    return count >= FEWEST_SHARED_LOADS || (count && has_loops(region));
}

/* The rows would share the private arrays, and a twin's lanes their local memory. */
void stack_rows(struct backend *backend, struct kernel *kernel)
{
    struct kernel_build *build = kernel->builds;
    const struct item *item = build->item;
    if (!build->interleaves || build->dimension != 0 || build->scratch_size || item->is_lone || item->has_sub_groups ||
        item->span.kind != NO_SPAN || !uses_dimension(item->function, 1))
        return;
    for (struct region *region = build->regions; region < build->regions + build->region_count; region++)
        if (region->variant_count > 1 && !region->peels_edges &&
            count_instructions(region->function) <= LARGEST_STACKED && may_share_loads(backend, region->function))
            region->stack = stack_variant(backend, region->variants[0].function);
}

bool has_stack(const struct kernel_build *build)
{
    bool has = false;
    for (unsigned i = 0; i < build->region_count; i++)
        has |= build->regions[i].stack.function != NULL;
    return has;
}
