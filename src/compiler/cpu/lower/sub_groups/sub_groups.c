/* Finds the kernels that use sub-groups, and answers their queries. */
#include "compiler/cpu/lower/sub_groups/sub_groups.h"

#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"

static LLVMValueRef build_narrow(struct backend *backend, LLVMValueRef value)
{
    LLVMValueRef narrow = LLVMBuildTrunc(backend->builder, value, backend->i32, "");
    LLVMSetNUW(narrow, true);
    LLVMSetNSW(narrow, true);
    return narrow;
}

/* The difference shows the analysis of shapes that all lanes have one number. */
static LLVMValueRef build_sub_group_id(struct backend *backend, LLVMValueRef function, unsigned size)
{
    LLVMValueRef first =
        LLVMBuildSub(backend->builder, LLVMGetParam(function, ITEM_INDEX), LLVMGetParam(function, ITEM_LANE), "");
    return build_narrow(backend, LLVMBuildUDiv(backend->builder, first, constant_of(backend->i64, size), ""));
}

/* Returns whether the function can tell its sub-groups apart. */
static bool answer_queries(struct backend *backend, LLVMValueRef function, unsigned size)
{
    bool tells = false;
    FOR_EACH_IN_FUNCTION (call, function) {
        enum primitive_id primitive = primitive_of(call);
        tells |=
            primitive == PRIMITIVE_SUB_GROUP_LANE || primitive == PRIMITIVE_SUB_GROUP_ID || is_sub_group_call(call);
        build_before(backend, call);
        if (primitive == PRIMITIVE_SUB_GROUP_SIZE)
            replace_instruction(call, constant_of(backend->i32, size));
        else if (primitive == PRIMITIVE_SUB_GROUP_LANE)
            replace_instruction(call, build_narrow(backend, LLVMGetParam(function, ITEM_LANE)));
        else if (primitive == PRIMITIVE_SUB_GROUP_ID)
            replace_instruction(call, build_sub_group_id(backend, function, size));
    }
    return tells;
}

void lower_sub_group_queries(struct backend *backend, struct kernel *kernel)
{
    struct item *item = kernel->item;
    unsigned size = item->sub_group_size;
    if (!is_sub_group_size(size)) {
        backend_error(backend, "kernel '%s' requires sub-groups of %u work-items; the CPU device has 4, 8, 16 and 32",
                      item->name, size);
        return;
    }
    item->has_sub_groups = answer_queries(backend, item->function, size);
    for (unsigned i = 0; i < kernel->subroutine_count; i++)
        item->has_sub_groups |= answer_queries(backend, kernel->subroutines[i]->function, size);
}

/* Sub-groups that wait for one another take turns, so their private arrays must be kept as they are across barriers. */
void find_waiting_sub_groups(struct backend *backend, struct item *item)
{
    if (!item->has_sub_groups || item->has_barriers)
        return;
    LLVMValueRef copy = copy_function(backend, item->function);
    normalize_control_flow(backend, copy);
    item->has_barriers = find_wait(cfg_build(copy, backend->pool), ANY_WORK_ITEM, backend->pool);
    LLVMDeleteFunction(copy);
}

static void advance_id(struct backend *backend, LLVMValueRef id, LLVMValueRef distance)
{
    LLVMValueRef sum =
        LLVMBuildAdd(backend->builder, id, LLVMBuildZExt(backend->builder, distance, LLVMTypeOf(id), ""), "");
    LLVMReplaceAllUsesWith(id, sum);
    LLVMSetOperand(sum, 0, id);
}

LLVMValueRef copy_without_rows(struct backend *backend, LLVMValueRef region)
{
    LLVMValueRef function = copy_function(backend, region);
    FOR_EACH_IN_FUNCTION (load, function)
        LLVMSetMetadata(load, metadata_kind(backend, STRIDE_METADATA), NULL);
    build_before(backend, first_in_function(function));
    LLVMValueRef rest = build_narrow(backend, LLVMGetParam(function, ITEM_INDEX));
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef size = LLVMGetParam(function, ITEM_LOCAL_SIZE + d);
        LLVMValueRef id = d == 2 ? rest : LLVMBuildURem(backend->builder, rest, size, "");
        rest = d == 2 ? rest : LLVMBuildUDiv(backend->builder, rest, size, "");
        LLVMReplaceAllUsesWith(LLVMGetParam(function, ITEM_LOCAL_ID + d), id);
        advance_id(backend, LLVMGetParam(function, ITEM_NARROW_GLOBAL_ID + d), id);
        advance_id(backend, LLVMGetParam(function, ITEM_GLOBAL_ID + d), id);
    }
    return function;
}
