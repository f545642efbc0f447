/* The primitives become the item function's parameters. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/item.h"

#include <stdlib.h>
#include <string.h>

static const struct query {
    const char *name;
    enum item_parameter parameter;
} queries[] = {
    {"global_id", ITEM_GLOBAL_ID},     {"local_id", ITEM_LOCAL_ID},
    {"group_id", ITEM_GROUP_ID},       {"global_size", ITEM_GLOBAL_SIZE},
    {"local_size", ITEM_LOCAL_SIZE},   {"enqueued_local_size", ITEM_ENQUEUED_SIZE},
    {"group_count", ITEM_GROUP_COUNT}, {"global_offset", ITEM_GLOBAL_OFFSET},
};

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

void lower_primitives(struct backend *backend, struct item *item)
{
    const char *prefix = "__anycl_";
    const uint64_t scratch_offset = round_up(item->local_memory_size, ABI_ALIGNMENT);
    LLVMValueRef *calls = NULL;
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (call, item->function)
        if (strncmp(callee_name(call), prefix, strlen(prefix)) == 0)
            APPEND(calls, count, call);
    for (size_t i = 0; i < count; i++) {
        const char *name = callee_name(calls[i]) + strlen(prefix);
        LLVMValueRef value = NULL;
        build_before(backend, calls[i]);
        for (size_t q = 0; q < COUNT_OF(queries); q++)
            if (strcmp(name, queries[q].name) == 0)
                value = answer_query(backend, item, calls[i], queries[q].parameter);
        if (strcmp(name, "work_dim") == 0)
            value = LLVMGetParam(item->function, ITEM_WORK_DIM);
        if (strcmp(name, "is_local") == 0)
            value = build_range_test(backend, item, calls[i], ITEM_LOCAL_MEMORY, ITEM_LOCAL_MEMORY_SIZE);
        if (strcmp(name, "is_private") == 0)
            value = build_range_test(backend, item, calls[i], ITEM_SCRATCH, ITEM_PRIVATE_MEMORY_SIZE);
        if (strcmp(name, "group_scratch") == 0) {
            value = build_constant_offset(backend, LLVMGetParam(item->function, ITEM_LOCAL_MEMORY), scratch_offset);
            item->local_memory_size = scratch_offset + (ABI_MAX_GROUP_SIZE + 16) * sizeof(uint64_t);
        }
        if (value)
            replace_instruction(calls[i], value);
    }
    free(calls);
}
