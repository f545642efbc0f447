/* A vector holds half as many 64-bit lanes, and before AVX-512 it cannot multiply them. Where only the low half of a
 * varying value matters, that half is computed on its own: before a truncation, in an index into local memory, and
 * in a comparison that the high halves cannot decide. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/range.h"
#include "compiler/cpu/vector/shorts.h"
#include "compiler/cpu/vector/vector.h"

enum { MOST_DEPTH = 8 };

struct narrowing {
    struct backend *backend;
    const struct shapes *shapes;
    struct map halves;
};

static bool is_long_and_varying(const struct narrowing *narrowing, LLVMValueRef value)
{
    return LLVMTypeOf(value) == narrowing->backend->i64 && shape_of(narrowing->shapes, value).kind == SHAPE_VARYING;
}

static void build_after(const struct narrowing *narrowing, LLVMValueRef value)
{
    build_before(narrowing->backend, !LLVMIsAInstruction(value) ? first_in_function(narrowing->shapes->cfg->function)
                                     : LLVMIsAPHINode(value)    ? first_after_phis(LLVMGetInstructionParent(value))
                                                                : LLVMGetNextInstruction(value));
}

/* It is made right after the whole, so that it serves all of that one's uses. */
static LLVMValueRef build_low_half(struct narrowing *narrowing, LLVMValueRef value, unsigned depth)
{
    struct backend *backend = narrowing->backend;
    LLVMValueRef half = map_get(&narrowing->halves, value);
    if (half)
        return half;
    if ((LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) && LLVMTypeOf(LLVMGetOperand(value, 0)) == backend->i32)
        return LLVMGetOperand(value, 0);
    if (depth < MOST_DEPTH && keeps_low_bits(value) && is_long_and_varying(narrowing, value)) {
        LLVMValueRef left = build_low_half(narrowing, LLVMGetOperand(value, 0), depth + 1),
                     right = build_low_half(narrowing, LLVMGetOperand(value, 1), depth + 1);
        build_after(narrowing, value);
        half =
            LLVMBuildBinOp(backend->builder, is_exact_sum(value, true) ? LLVMAdd : opcode_of(value), left, right, "");
    } else {
        build_after(narrowing, value);
        half = LLVMBuildTrunc(backend->builder, value, backend->i32, "");
    }
    map_put(&narrowing->halves, value, half);
    return half;
}

static void erase_if_unused(LLVMValueRef value, struct map *erased)
{
    if (map_get(erased, value) || !LLVMIsAInstruction(value) || !keeps_low_bits(value) || LLVMGetFirstUse(value))
        return;
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    map_put(erased, value, value);
    LLVMInstructionEraseFromParent(value);
    erase_if_unused(left, erased);
    erase_if_unused(right, erased);
}

/* As the partner of a work-item in a sorting network does. */
static bool flips_low_bits(LLVMValueRef value, LLVMValueRef original)
{
    for (unsigned i = 0; opcode_of(value) == LLVMXor && i < 2; i++)
        if (LLVMGetOperand(value, i) == original && range_of(LLVMGetOperand(value, !i)).greatest <= UINT32_MAX)
            return true;
    return false;
}

static bool is_narrowable(const struct narrowing *narrowing, LLVMValueRef user, unsigned operand)
{
    LLVMValueRef value = LLVMGetOperand(user, operand);
    if (LLVMIsAGetElementPtrInst(user))
        return is_within_local_memory(user) && is_long_and_varying(narrowing, value) && keeps_low_bits(value);
    if (LLVMIsATruncInst(user))
        return LLVMTypeOf(user) == narrowing->backend->i32 && is_long_and_varying(narrowing, value) &&
               keeps_low_bits(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
    if (!LLVMIsAICmpInst(user))
        return false;
    LLVMValueRef other = LLVMGetOperand(user, !operand);
    uint64_t greatest = LLVMGetICmpPredicate(user) >= LLVMIntSGT ? INT32_MAX : UINT32_MAX;
    if (LLVMTypeOf(value) != narrowing->backend->i64 ||
        !(is_long_and_varying(narrowing, value) || is_long_and_varying(narrowing, other)))
        return false;
    return (range_of(value).greatest <= greatest && range_of(other).greatest <= greatest) ||
           (greatest == UINT32_MAX && (flips_low_bits(value, other) || flips_low_bits(other, value)));
}

static bool halve_long_lanes(struct backend *backend, const struct shapes *shapes)
{
    struct narrowing narrowing = {backend, shapes, {.pool = backend->pool}};
    struct use {
        LLVMValueRef user, value;
        unsigned operand;
    } *uses = NULL;
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (user, shapes->cfg->function)
        for (unsigned i = 0; i < data_operand_count(user); i++)
            if (is_narrowable(&narrowing, user, i))
                POOL_APPEND(backend->pool, uses, count, (struct use){user, LLVMGetOperand(user, i), i});
    for (size_t i = 0; i < count; i++)
        LLVMSetOperand(uses[i].user, uses[i].operand, build_low_half(&narrowing, uses[i].value, 0));
    for (size_t i = 0; i < count; i++)
        if (LLVMIsATruncInst(uses[i].user))
            replace_instruction(uses[i].user, LLVMGetOperand(uses[i].user, 0));
    struct map erased = {.pool = backend->pool};
    for (size_t i = 0; i < count; i++)
        erase_if_unused(uses[i].value, &erased);
    return count > 0;
}

bool narrow_lanes(struct backend *backend, const struct shapes *shapes)
{
    bool has_shorts = shorten_lanes(backend, shapes);
    return halve_long_lanes(backend, shapes) || has_shorts;
}
