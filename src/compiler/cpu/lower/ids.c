/* Ids are 64 bits wide, and most kernels keep the low half. Left alone, LLVM does their arithmetic in 64 bits with
 * shifts and masks, which hides it from the vectoriser; here it becomes 32-bit arithmetic on ITEM_NARROW_GLOBAL_ID.
 * A global id that is spelled as in CUDA, from the group's id and size, is recognised too. */
#include "compiler/analysis/range.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/passes.h"

enum { MOST_DEPTH = 6 };

static bool is_parameter(const struct item *item, LLVMValueRef value, unsigned parameter)
{
    while (opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSExt || opcode_of(value) == LLVMTrunc) {
        if (bit_width(component_type(LLVMTypeOf(value), 0)) < 32 ||
            (opcode_of(value) != LLVMTrunc && LLVMIsATruncInst(LLVMGetOperand(value, 0)) &&
             parameter >= ITEM_GLOBAL_ID))
            return false;
        value = LLVMGetOperand(value, 0);
    }
    return value == LLVMGetParam(item->function, parameter);
}

static bool is_group_start(const struct item *item, LLVMValueRef product, unsigned dimension)
{
    enum item_parameter size = item->has_uniform_groups ? ITEM_LOCAL_SIZE : ITEM_ENQUEUED_SIZE;
    for (unsigned i = 0; opcode_of(product) == LLVMMul && i < 2; i++) {
        LLVMValueRef factor = LLVMGetOperand(product, !i);
        int64_t number = 0;
        if (is_parameter(item, LLVMGetOperand(product, i), ITEM_GROUP_ID + dimension) &&
            (is_parameter(item, factor, size + dimension) ||
             (constant_integer(factor, &number) && number && number == item->required_size[dimension])))
            return true;
    }
    return false;
}

static void recognize_global_id(struct backend *backend, const struct item *item, LLVMValueRef sum)
{
    for (unsigned i = 0; i < 2 * 3; i++) {
        unsigned dimension = i / 2;
        if (!is_parameter(item, LLVMGetOperand(sum, i % 2), ITEM_LOCAL_ID + dimension) ||
            !is_group_start(item, LLVMGetOperand(sum, !(i % 2)), dimension))
            continue;
        build_before(backend, sum);
        LLVMValueRef id = LLVMBuildSub(backend->builder, LLVMGetParam(item->function, ITEM_GLOBAL_ID + dimension),
                                       LLVMGetParam(item->function, ITEM_GLOBAL_OFFSET + dimension), "");
        replace_instruction(sum, LLVMBuildTrunc(backend->builder, id, LLVMTypeOf(sum), ""));
        return;
    }
}

static bool derives_from_global_id(const struct item *item, LLVMValueRef value, unsigned depth)
{
    if (depth < MOST_DEPTH && keeps_low_bits(value))
        return derives_from_global_id(item, LLVMGetOperand(value, 0), depth + 1) ||
               derives_from_global_id(item, LLVMGetOperand(value, 1), depth + 1);
    return LLVMIsAArgument(value) &&
           (is_parameter(item, value, ITEM_GLOBAL_ID) || is_parameter(item, value, ITEM_GLOBAL_ID + 1) ||
            is_parameter(item, value, ITEM_GLOBAL_ID + 2));
}

static LLVMValueRef build_low_half(struct backend *backend, const struct item *item, LLVMValueRef value, unsigned depth)
{
    for (unsigned d = 0; d < 3; d++)
        if (value == LLVMGetParam(item->function, ITEM_GLOBAL_ID + d))
            return LLVMGetParam(item->function, ITEM_NARROW_GLOBAL_ID + d);
    if (depth == MOST_DEPTH || !keeps_low_bits(value))
        return LLVMBuildTrunc(backend->builder, value, backend->i32, "");
    LLVMValueRef left = build_low_half(backend, item, LLVMGetOperand(value, 0), depth + 1);
    return LLVMBuildBinOp(backend->builder, opcode_of(value), left,
                          build_low_half(backend, item, LLVMGetOperand(value, 1), depth + 1), "");
}

void simplify_ids(struct backend *backend, struct item *item)
{
    FOR_EACH_IN_FUNCTION (sum, item->function)
        if (opcode_of(sum) == LLVMAdd)
            recognize_global_id(backend, item, sum);
    FOR_EACH_IN_FUNCTION (half, item->function) {
        if (opcode_of(half) == LLVMTrunc && LLVMTypeOf(half) == backend->i32 &&
            derives_from_global_id(item, LLVMGetOperand(half, 0), 0)) {
            build_before(backend, half);
            replace_instruction(half, build_low_half(backend, item, LLVMGetOperand(half, 0), 0));
        }
    }
}
