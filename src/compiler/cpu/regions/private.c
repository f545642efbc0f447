/* Private arrays live in the worker's private memory, since a stack may be small and a group needs many of them.
 *
 * That memory is a row of blocks, each with room for all the work-items that use it at once. A block at `offset` for
 * one work-item lies at `offset` times their number. No function calls itself, so a subroutine's arrays have fixed
 * places too, and each build has its own copies of the subroutines. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/aliases.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/regions/build.h"
#include "compiler/cpu/regions/interleaving.h"

struct placement {
    struct backend *backend;
    struct kernel_build *build;
    struct map copies;  /* of the subroutines */
    struct map offsets; /* of the arrays, as constants */
    LLVMValueRef *arrays;
    size_t array_count;
};

static uint64_t reserve(uint64_t *total, uint64_t size, uint64_t alignment)
{
    uint64_t offset = round_up(*total, alignment > sizeof(float) ? alignment : sizeof(float));
    *total = offset + size;
    return offset;
}

uint64_t reserve_context(struct kernel_build *build, uint64_t size, uint64_t alignment)
{
    return reserve(&build->context_size, size, alignment);
}

LLVMValueRef build_context_address(struct backend *backend, LLVMValueRef function, uint64_t offset, uint64_t size)
{
    return build_block_address(backend, area_of(function, true), constant_of(backend->i64, offset), size);
}

/* The memory is aligned to ABI_ALIGNMENT, and an array that asks for more finds it within a larger block. */
static uint64_t padding_of(LLVMValueRef array)
{
    return LLVMGetAlignment(array) > ABI_ALIGNMENT ? LLVMGetAlignment(array) : 0;
}

static uint64_t block_size(const struct backend *backend, LLVMValueRef array)
{
    uint64_t size = size_of(backend, LLVMGetAllocatedType(array)) * LLVMConstIntGetZExtValue(LLVMGetOperand(array, 0));
    return round_up(size + padding_of(array), LLVMGetAlignment(array));
}

static void reserve_array(struct placement *placement, LLVMValueRef array)
{
    struct backend *backend = placement->backend;
    struct kernel_build *build = placement->build;
    if (!LLVMIsAConstantInt(LLVMGetOperand(array, 0))) {
        backend_error(backend, "kernel '%s' has a private array whose size is not constant", build->item->name);
        replace_instruction(array, LLVMGetUndef(LLVMTypeOf(array)));
        return;
    }
    uint64_t offset = reserve(build->item->has_barriers ? &build->context_size : &build->scratch_size,
                              block_size(backend, array), LLVMGetAlignment(array));
    map_put(&placement->offsets, array, constant_of(backend->i64, offset));
    POOL_APPEND(backend->pool, placement->arrays, placement->array_count, array);
}

static void reserve_arrays(struct placement *placement, LLVMValueRef function);

/* What LLVM knew of its pointers does not hold of interleaved ones, or of the private memory that it now uses. */
static LLVMValueRef copy_subroutine(struct placement *placement, LLVMValueRef subroutine)
{
    struct backend *backend = placement->backend;
    LLVMValueRef copy = map_get(&placement->copies, subroutine);
    if (copy)
        return copy;
    copy = copy_function(backend, subroutine);
    map_put(&placement->copies, subroutine, copy);
    add_attribute(copy, LLVMAttributeFunctionIndex, "noinline", 0);
    add_mark(copy, SUBROUTINE_MARK);
    for (unsigned i = 0; i < LLVMCountParams(copy); i++)
        if (has_kind(LLVMTypeOf(LLVMGetParam(copy, i)), LLVMPointerTypeKind))
            remove_attributes(copy, i + 1);
    reserve_arrays(placement, copy);
    bool writes = false;
    FOR_EACH_IN_FUNCTION (instruction, copy)
        writes |= has_side_effects(instruction);
    if (!writes && find_attribute(subroutine, LLVMAttributeFunctionIndex, "memory"))
        LLVMAddAttributeAtIndex(copy, LLVMAttributeFunctionIndex,
                                find_attribute(subroutine, LLVMAttributeFunctionIndex, "memory"));
    POOL_APPEND(backend->pool, placement->build->subroutines, placement->build->subroutine_count, copy);
    return copy;
}

static void reserve_arrays(struct placement *placement, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (LLVMIsAAllocaInst(instruction))
            reserve_array(placement, instruction);
        else if (called_subroutine(instruction))
            set_callee(instruction, copy_subroutine(placement, called_subroutine(instruction)));
    }
}

/* An interleaved array has no uses left. */
static void replace_array(const struct placement *placement, LLVMValueRef array)
{
    struct backend *backend = placement->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(array));
    build_before(backend, first_in_function(function));
    LLVMValueRef address = build_block_address(backend, area_of(function, placement->build->item->has_barriers),
                                               map_get(&placement->offsets, array), block_size(backend, array));
    if (padding_of(array)) {
        LLVMValueRef below = LLVMBuildNeg(builder, LLVMBuildPtrToInt(builder, address, backend->i64, ""), "");
        address = build_offset(backend, address,
                               LLVMBuildAnd(builder, below, constant_of(backend->i64, padding_of(array) - 1), ""));
    }
    replace_instruction(array, LLVMBuildPointerCast(builder, address, LLVMTypeOf(array), ""));
}

/* The other parameters stay as they are passed: a twin has put its own values in place of the ids. */
static void pass_private_memory(LLVMValueRef function)
{
    static const enum item_parameter parameters[] = {ITEM_INDEX,      ITEM_PITCH,   ITEM_LANE,
                                                     ITEM_LANE_COUNT, ITEM_SCRATCH, ITEM_CONTEXT};
    FOR_EACH_IN_FUNCTION (call, function)
        for (size_t i = 0; called_subroutine(call) && i < COUNT_OF(parameters); i++)
            if (uses_parameter(called_subroutine(call), parameters[i]))
                LLVMSetOperand(call, parameters[i], LLVMGetParam(function, parameters[i]));
}

void place_private_arrays(struct backend *backend, struct kernel_build *build, LLVMValueRef function)
{
    struct placement placement = {backend, build, {.pool = backend->pool}, .offsets = {.pool = backend->pool}};
    struct map seen = {.pool = backend->pool};
    reserve_arrays(&placement, function);
    bool interleaves = build->interleaves && is_on(backend, USE_INTERLEAVE_PRIVATE) && !backend->failed;
    for (size_t i = 0; interleaves && i < placement.array_count; i++)
        interleave_array(backend, placement.arrays[i], build->item->has_barriers, &placement.offsets, &seen);
    for (size_t i = 0; i < placement.array_count; i++)
        replace_array(&placement, placement.arrays[i]);
    for (unsigned i = 0; placement.array_count && i <= build->subroutine_count; i++) {
        LLVMValueRef next = i < build->subroutine_count ? build->subroutines[i] : function;
        pass_private_memory(next);
        if (next != function)
            mark_aliases(backend, next, false, true);
        optimize_function(backend, next, "early-cse,adce");
    }
}
