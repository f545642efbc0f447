/* The primitives that ask about the launch become the item function's parameters. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/passes.h"

static LLVMValueRef answer_query(struct backend *backend, const struct item *item, LLVMValueRef call,
                                 enum item_parameter parameter)
{
    int64_t dimension = 0;
    if (!constant_integer(LLVMGetOperand(call, 0), &dimension) || dimension < 0 || dimension > 2)
        return NULL;
    if (item->required_size[dimension] &&
        (parameter == ITEM_ENQUEUED_SIZE || (parameter == ITEM_LOCAL_SIZE && item->has_uniform_groups)))
        return constant_of(backend->i64, item->required_size[dimension]);

    return LLVMBuildZExt(backend->builder, LLVMGetParam(item->function, parameter + dimension), backend->i64, "");
}

static LLVMValueRef build_range_test(struct backend *backend, const struct item *item, LLVMValueRef call,
                                     enum item_parameter memory, enum item_parameter size)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef start = LLVMBuildPtrToInt(builder, LLVMGetParam(item->function, memory), backend->i64, "");
    LLVMValueRef offset = LLVMBuildSub(builder, LLVMGetOperand(call, 0), start, "");
    LLVMValueRef inside = LLVMBuildICmp(builder, LLVMIntULE, offset, LLVMGetParam(item->function, size), "");
    return LLVMBuildZExt(builder, inside, backend->i32, "");
}

/* Room for work-group collectives follows the kernel's own local variables. */
static LLVMValueRef place_collective_memory(struct backend *backend, struct item *item, uint64_t offset)
{
    item->local_memory_size = offset + (ABI_MAX_GROUP_SIZE + 16) * sizeof(uint64_t);
    return build_constant_offset(backend, LLVMGetParam(item->function, ITEM_LOCAL_MEMORY), offset);
}

static LLVMValueRef build_answer(struct backend *backend, struct item *item, LLVMValueRef call, uint64_t free_offset)
{
    static const enum item_parameter by_dimension[] = {
        [PRIMITIVE_GLOBAL_ID] = ITEM_GLOBAL_ID,     [PRIMITIVE_LOCAL_ID] = ITEM_LOCAL_ID,
        [PRIMITIVE_GROUP_ID] = ITEM_GROUP_ID,       [PRIMITIVE_GLOBAL_SIZE] = ITEM_GLOBAL_SIZE,
        [PRIMITIVE_LOCAL_SIZE] = ITEM_LOCAL_SIZE,   [PRIMITIVE_ENQUEUED_LOCAL_SIZE] = ITEM_ENQUEUED_SIZE,
        [PRIMITIVE_GROUP_COUNT] = ITEM_GROUP_COUNT, [PRIMITIVE_GLOBAL_OFFSET] = ITEM_GLOBAL_OFFSET};
    enum primitive_id primitive = primitive_of(call);
    switch (primitive) {
    case NO_PRIMITIVE:
        return NULL;
    case PRIMITIVE_WORK_DIM:
        return LLVMGetParam(item->function, ITEM_WORK_DIM);
    case PRIMITIVE_IS_LOCAL:
        return build_range_test(backend, item, call, ITEM_LOCAL_MEMORY, ITEM_LOCAL_MEMORY_SIZE);
    case PRIMITIVE_IS_PRIVATE:
        return build_range_test(backend, item, call, ITEM_SCRATCH, ITEM_PRIVATE_MEMORY_SIZE);
    case PRIMITIVE_COLLECTIVE_MEMORY:
        return place_collective_memory(backend, item, free_offset);
    default:
        return primitive < COUNT_OF(by_dimension) ? answer_query(backend, item, call, by_dimension[primitive]) : NULL;
    }
}

void lower_queries(struct backend *backend, struct item *item)
{
    const uint64_t free_offset = round_up(item->local_memory_size, ABI_ALIGNMENT);
    FOR_EACH_IN_FUNCTION (call, item->function) {
        build_before(backend, call);
        LLVMValueRef answer = build_answer(backend, item, call, free_offset);
        if (answer)
            replace_instruction(call, answer);
    }
}
