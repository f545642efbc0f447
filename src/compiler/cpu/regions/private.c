/* Private arrays live in the worker's private memory, since a stack may be small and a group needs many of them.
 *
 * That memory is a row of blocks, each with room for all the work-items that use it at once. A block at `offset` for
 * one work-item lies at `offset` times their number. An interleaved array is a block for each element, so that an
 * access with a uniform index is contiguous across a vector. */
#include "bundle/kernel_abi.h"
#include "compiler/analysis/address.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/regions/build.h"

#include <stdlib.h>

struct area {
    LLVMValueRef memory, capacity, place;
};

static struct area area_of(LLVMValueRef function, bool is_context)
{
    return (struct area){LLVMGetParam(function, is_context ? ITEM_CONTEXT : ITEM_SCRATCH),
                         LLVMGetParam(function, is_context ? ITEM_PITCH : ITEM_LANE_COUNT),
                         LLVMGetParam(function, is_context ? ITEM_INDEX : ITEM_LANE)};
}

static LLVMValueRef build_address(struct backend *backend, struct area area, LLVMValueRef offset, uint64_t size)
{
    LLVMValueRef own = LLVMBuildMul(backend->builder, area.place, constant_of(backend->i64, size), "");
    return build_offset(backend, build_offset(backend, area.memory, own),
                        LLVMBuildMul(backend->builder, offset, area.capacity, ""));
}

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
    return build_address(backend, area_of(function, true), constant_of(backend->i64, offset), size);
}

struct accesses {
    LLVMValueRef *list;
    size_t count;
    uint64_t unit;  /* the size of every scalar that is accessed */
    uint64_t steps; /* the bits of all that is added to the array's address */
};

/* Returns false if the array is used in any way but through loads and stores of one size. */
static bool find_accesses(struct backend *backend, LLVMValueRef pointer, struct accesses *accesses)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (opcode_of(user) == LLVMGetElementPtr || opcode_of(user) == LLVMAddrSpaceCast) {
            for (unsigned i = 1; i < data_operand_count(user); i++)
                accesses->steps |= gep_step(user, i).scale | gep_step(user, i).offset;
            if (!find_accesses(backend, user, accesses))
                return false;
            continue;
        }
        if (!is_plain_access(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer) ||
            has_kind(access_type(user), LLVMStructTypeKind) || has_kind(access_type(user), LLVMArrayTypeKind))
            return false;
        LLVMTypeRef scalar = component_type(access_type(user), 0);
        uint64_t unit = size_of(backend, scalar);
        if ((accesses->unit && unit != accesses->unit) || bit_width(scalar) != 8 * unit)
            return false;
        accesses->unit = unit;
        APPEND(accesses->list, accesses->count, user);
    }
    return true;
}

static LLVMValueRef build_offset_in_array(struct backend *backend, LLVMValueRef pointer, int64_t constant)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef sum = constant_of(backend->i64, 0);
    for (; !LLVMIsAAllocaInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        for (unsigned i = 1; i < data_operand_count(pointer); i++) {
            struct gep_step step = gep_step(pointer, i);
            constant += step.offset;
            if (!step.index)
                continue;
            LLVMValueRef index = LLVMBuildSExt(builder, step.index, backend->i64, "");
            sum =
                LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, index, constant_of(backend->i64, step.scale), ""), "");
        }
    }
    return LLVMBuildAdd(builder, sum, constant_of(backend->i64, constant), "");
}

static void interleave_access(struct backend *backend, LLVMValueRef access, struct area area, uint64_t start)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = access_type(access), scalar = component_type(type, 0);
    uint64_t unit = size_of(backend, scalar);
    LLVMValueRef value = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : LLVMGetPoison(type);
    build_before(backend, access);
    for (unsigned i = 0; i < component_count(type); i++) {
        LLVMValueRef offset = build_offset_in_array(backend, access_pointer(access), start + i * unit);
        LLVMValueRef address = build_address(backend, area, offset, unit), index = constant_of(backend->i32, i);
        if (LLVMIsAStoreInst(access)) {
            build_store(backend, scalar == type ? value : LLVMBuildExtractElement(builder, value, index, ""), address,
                        unit);
        } else {
            LLVMValueRef element = build_load(backend, scalar, address, unit);
            value = scalar == type ? element : LLVMBuildInsertElement(builder, value, element, index, "");
        }
    }
    if (LLVMIsALoadInst(access))
        LLVMReplaceAllUsesWith(access, value);
    LLVMInstructionEraseFromParent(access);
}

static void place_array(struct backend *backend, struct kernel_build *build, LLVMValueRef function, LLVMValueRef array)
{
    int64_t count = 0;
    uint64_t alignment = LLVMGetAlignment(array);
    if (!constant_integer(LLVMGetOperand(array, 0), &count)) {
        backend_error(backend, "kernel '%s' has a private array whose size is not constant", build->item->name);
        return;
    }
    bool is_context = build->item->has_barriers;
    struct area area = area_of(function, is_context);
    /* The memory is aligned to ABI_ALIGNMENT, and an array that asks for more finds it within a larger block. */
    uint64_t padding = alignment > ABI_ALIGNMENT ? alignment : 0;
    uint64_t size = round_up(size_of(backend, LLVMGetAllocatedType(array)) * count + padding, alignment);
    uint64_t offset = reserve(is_context ? &build->context_size : &build->scratch_size, size, alignment);

    struct accesses accesses = {0};
    if (build->interleaves && is_on(backend, USE_INTERLEAVE_PRIVATE) && find_accesses(backend, array, &accesses) &&
        accesses.count && (accesses.steps | offset) % accesses.unit == 0)
        for (size_t i = 0; i < accesses.count; i++)
            interleave_access(backend, accesses.list[i], area, offset);
    free(accesses.list);
    build_before(backend, first_in_function(function));
    LLVMValueRef address = build_address(backend, area, constant_of(backend->i64, offset), size);
    if (padding) {
        LLVMValueRef below =
            LLVMBuildNeg(backend->builder, LLVMBuildPtrToInt(backend->builder, address, backend->i64, ""), "");
        address = build_offset(backend, address,
                               LLVMBuildAnd(backend->builder, below, constant_of(backend->i64, alignment - 1), ""));
    }
    replace_instruction(array, LLVMBuildPointerCast(backend->builder, address, LLVMTypeOf(array), ""));
}

void place_private_arrays(struct backend *backend, struct kernel_build *build, LLVMValueRef function)
{
    LLVMValueRef *arrays = NULL;
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            APPEND(arrays, count, instruction);
    for (size_t i = 0; i < count; i++)
        place_array(backend, build, function, arrays[i]);
    free(arrays);
    if (count)
        optimize_function(backend, function, "early-cse,adce");
}
