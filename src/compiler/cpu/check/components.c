/* Two work-items may each have one component of a vector, and a program may set only those that it needs. */
#include "compiler/cpu/check/checks.h"

static bool is_vector(LLVMValueRef value)
{
    return has_kind(LLVMTypeOf(value), LLVMVectorTypeKind);
}

static unsigned subscripted_components(LLVMValueRef instruction)
{
    int64_t index = 0;
    bool is_constant = constant_integer(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1), &index);
    return is_constant && index >= 0 && index < MOST_COMPONENTS ? 1U << index : ALL_COMPONENTS;
}

static unsigned shuffled_components(LLVMValueRef shuffle, LLVMValueRef vector)
{
    unsigned components = 0, count = component_count(LLVMTypeOf(vector));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle); i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        if (lane >= 0 && LLVMGetOperand(shuffle, lane / count) == vector)
            components |= 1U << lane % count % MOST_COMPONENTS;
    }
    return components;
}

unsigned used_components(LLVMValueRef load)
{
    unsigned components = 0;
    FOR_EACH_USE (use, load) {
        LLVMValueRef user = LLVMGetUser(use);
        components |= !is_vector(load)                  ? ALL_COMPONENTS
                      : LLVMIsAExtractElementInst(user) ? subscripted_components(user)
                      : LLVMIsAShuffleVectorInst(user)  ? shuffled_components(user, load)
                                                        : ALL_COMPONENTS;
    }
    return components;
}

static bool has_one_use(LLVMValueRef value)
{
    return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static bool follows_closely(LLVMValueRef store, LLVMValueRef load)
{
    LLVMValueRef between = LLVMGetNextInstruction(load);
    while (between && between != store && !has_side_effects(between))
        between = LLVMGetNextInstruction(between);
    return between == store;
}

LLVMValueRef find_component_store(LLVMValueRef store, unsigned *components)
{
    LLVMValueRef change = LLVMIsAStoreInst(store) ? LLVMGetOperand(store, 0) : NULL;
    if (!change || (!LLVMIsAInsertElementInst(change) && !LLVMIsAShuffleVectorInst(change)))
        return NULL;
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(change, 0));
    if (!load || LLVMTypeOf(load) != LLVMTypeOf(change) || access_pointer(load) != access_pointer(store) ||
        !has_one_use(load) || !has_one_use(change) || !follows_closely(store, load))
        return NULL;
    *components = LLVMIsAInsertElementInst(change) ? subscripted_components(change) : 0;
    for (unsigned i = 0; LLVMIsAShuffleVectorInst(change) && i < component_count(LLVMTypeOf(load)); i++) {
        if (LLVMGetMaskValue(change, i) >= (int)component_count(LLVMTypeOf(load)))
            *components |= 1U << i % MOST_COMPONENTS;
        else if (LLVMGetMaskValue(change, i) != (int)i)
            return NULL;
    }
    return load;
}

static void store_component(struct backend *backend, LLVMValueRef store, LLVMValueRef value, LLVMValueRef index)
{
    index = LLVMBuildZExt(backend->builder, index, backend->i64, "");
    LLVMValueRef place = LLVMBuildGEP2(backend->builder, LLVMTypeOf(value), access_pointer(store), &index, 1, "");
    uint64_t steps = size_of(backend, LLVMTypeOf(value)) | LLVMGetAlignment(store);
    LLVMSetVolatile(build_store(backend, value, place, steps & -steps), LLVMGetVolatile(store));
}

void split_component_store(struct backend *backend, LLVMValueRef store)
{
    unsigned components = 0;
    LLVMValueRef load = find_component_store(store, &components);
    if (!load)
        return;
    LLVMValueRef change = LLVMGetOperand(store, 0), source = LLVMGetOperand(change, 1);
    unsigned count = component_count(LLVMTypeOf(load));
    build_before(backend, store);
    if (LLVMIsAInsertElementInst(change))
        store_component(backend, store, source, LLVMGetOperand(change, 2));
    for (unsigned i = 0; LLVMIsAShuffleVectorInst(change) && i < count; i++) {
        LLVMValueRef lane = constant_of(backend->i32, LLVMGetMaskValue(change, i) - (int)count);
        if (components >> i & 1)
            store_component(backend, store, LLVMBuildExtractElement(backend->builder, source, lane, ""),
                            constant_of(backend->i32, i));
    }
    LLVMInstructionEraseFromParent(store);
    LLVMInstructionEraseFromParent(change);
    LLVMInstructionEraseFromParent(load);
}
