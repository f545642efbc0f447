/* What a region must be like before it can be widened. */
#include "bundle/kernel_abi.h"
#include "compiler/analysis/address.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/vector.h"

/* Whether all that is done with the pointer is to access memory, at most a short way from it. */
static bool is_only_accessed(LLVMValueRef pointer, bool may_step)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        int64_t distance = 0;
        if ((access_pointer(user) != pointer || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer)) &&
            !(may_step && LLVMIsAGetElementPtrInst(user) && constant_distance(pointer, user, &distance) &&
              distance >= -ABI_MEMORY_SLACK && distance <= ABI_MEMORY_SLACK && is_only_accessed(user, false)))
            return false;
    }
    return true;
}

/* LLVM makes two steps of tile[i - 1], and forgets that they stay in bounds. The first still ends within the slack. */
static void restore_local_bounds(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (gep, function) {
        if (!LLVMIsAGetElementPtrInst(gep) || address_space_of(gep) != SPACE_LOCAL || data_operand_count(gep) != 2)
            continue;
        LLVMValueRef base = LLVMGetOperand(gep, 0);
        if ((LLVMIsAArgument(base) || (LLVMIsAGetElementPtrInst(base) && LLVMIsInBounds(base))) &&
            is_only_accessed(gep, true))
            LLVMGEPSetNoWrapFlags(gep, LLVMGEPGetNoWrapFlags(gep) | LLVMGEPFlagInBounds | LLVMGEPFlagNUSW);
    }
}

/* An index into local memory is small, so that either extension of it gives the same, and needs no guard. */
static void narrow_local_indices(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (gep, function) {
        for (unsigned i = 1;
             LLVMIsAGetElementPtrInst(gep) && is_within_local_memory(gep) && i < data_operand_count(gep); i++) {
            LLVMValueRef index = LLVMGetOperand(gep, i);
            if ((LLVMIsAZExtInst(index) || LLVMIsASExtInst(index)) &&
                LLVMTypeOf(LLVMGetOperand(index, 0)) == backend->i32)
                LLVMSetOperand(gep, i, LLVMGetOperand(index, 0));
        }
    }
}

const struct cfg *prepare_region(struct backend *backend, LLVMValueRef function)
{
    LLVMValueRef copy = copy_function(backend, function);
    restore_local_bounds(copy);
    narrow_local_indices(backend, copy);
    optimize_function(backend, copy, "scalarizer,early-cse,adce,simplifycfg");
    normalize_control_flow(backend, copy);
    return cfg_build(copy, backend->pool);
}

static bool is_scalar(LLVMTypeRef type)
{
    return has_kind(type, LLVMPointerTypeKind) || has_kind(type, LLVMFloatTypeKind) ||
           has_kind(type, LLVMDoubleTypeKind) || has_kind(type, LLVMIntegerTypeKind) ||
           has_kind(type, LLVMHalfTypeKind);
}

static bool consists_of_scalars(LLVMTypeRef type)
{
    for (unsigned i = 0; i < component_count(type); i++)
        if (!is_scalar(component_type(type, i)))
            return false;
    return true;
}

static bool has_plain_types(LLVMValueRef instruction)
{
    for (unsigned i = 0; !LLVMIsATerminatorInst(instruction) && i < data_operand_count(instruction); i++)
        if (!consists_of_scalars(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return false;
    return consists_of_scalars(LLVMTypeOf(instruction));
}

const char *find_obstacle(const struct cfg *cfg, struct pool *pool, LLVMValueRef *instruction)
{
    for (unsigned i = 0; i < cfg->block_count; i++) {
        FOR_EACH_INSTRUCTION (candidate, cfg->blocks[i]->llvm) {
            *instruction = candidate;
            if (!has_plain_types(candidate))
                return "it handles a nested struct as one value";
        }
    }
    /* A lane that spins on a lock would keep the lane that holds it from ever reaching the release. */
    *instruction = find_wait(cfg, ANY_WORK_ITEM, pool);
    return *instruction ? "a loop may wait for another work-item" : NULL;
}
