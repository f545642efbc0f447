/* A guess evaluates the index for a vector that starts at a round number, far from any edge. */
#include "compiler/cpu/vector/memory/pattern.h"

bool find_butterfly(const struct shapes *shapes, LLVMValueRef pointer, unsigned unit, struct indexed_address *address)
{
    if (!split_address(pointer, address) || address->scale != unit || opcode_of(address->index) != LLVMXor ||
        bit_width(LLVMTypeOf(address->index)) < 32 || !is_uniform(shape_of(shapes, address->base)))
        return false;
    unsigned operand = guarded_operand(shapes, address->index);
    struct shape counting = shape_of(shapes, LLVMGetOperand(address->index, operand));
    return is_linear(counting) && counting.stride == 1 &&
           is_uniform(shape_of(shapes, LLVMGetOperand(address->index, !operand)));
}

bool is_edge_step(const struct shapes *shapes, LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? opcode_of(value) : LLVMPHI;
    if ((opcode != LLVMZExt && opcode != LLVMSExt && opcode != LLVMSelect) ||
        !LLVMIsAICmpInst(LLVMGetOperand(value, 0)))
        return false;
    for (unsigned i = 1; i < data_operand_count(value); i++)
        if (!is_uniform(shape_of(shapes, LLVMGetOperand(value, i))))
            return false;
    LLVMValueRef test = LLVMGetOperand(value, 0);
    struct shape left = shape_of(shapes, LLVMGetOperand(test, 0)), right = shape_of(shapes, LLVMGetOperand(test, 1));
    return left.kind == SHAPE_LINEAR && right.kind == SHAPE_LINEAR && left.stride != right.stride;
}

/* The index of a getelementptr that has just one, of 64 bits, or NULL for any other value. */
static LLVMValueRef sole_index(const struct backend *backend, LLVMValueRef gep)
{
    bool has_one = LLVMIsAGetElementPtrInst(gep) && data_operand_count(gep) == 2;
    return has_one && LLVMTypeOf(LLVMGetOperand(gep, 1)) == backend->i64 ? LLVMGetOperand(gep, 1) : NULL;
}

static bool steps_from_varying_index(const struct backend *backend, const struct shapes *shapes, LLVMValueRef gep)
{
    LLVMValueRef step = sole_index(backend, gep);
    if (!step || !is_edge_step(shapes, step))
        return false;
    LLVMValueRef inner = LLVMGetOperand(gep, 0), index = sole_index(backend, inner);
    return index && !is_uniform(shape_of(shapes, index)) && is_uniform(shape_of(shapes, LLVMGetOperand(inner, 0))) &&
           gep_step(inner, 1).scale == gep_step(gep, 1).scale;
}

bool join_edge_steps(struct backend *backend, const struct shapes *shapes)
{
    LLVMValueRef *found = NULL;
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (gep, shapes->cfg->function)
        if (steps_from_varying_index(backend, shapes, gep))
            POOL_APPEND(backend->pool, found, count, gep);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef gep = found[i], inner = LLVMGetOperand(gep, 0);
        build_before(backend, gep);
        LLVMSetOperand(gep, 1, LLVMBuildAdd(backend->builder, LLVMGetOperand(inner, 1), LLVMGetOperand(gep, 1), ""));
        LLVMSetOperand(gep, 0, LLVMGetOperand(inner, 0));
        LLVMGEPSetNoWrapFlags(gep, 0);
        if (!LLVMGetFirstUse(inner))
            LLVMInstructionEraseFromParent(inner);
    }
    return count > 0;
}

struct guess {
    const struct shapes *shapes;
    unsigned width;
    unsigned budget; /* of instructions still to look at */
    bool has_rows;   /* a loop or a second dimension may be what a product with the id makes room for */
};

/* Every small number divides it. */
static const int64_t round_number = INT64_C(720720) << 8;

static bool evaluate(struct guess *guess, LLVMValueRef value, int64_t *lanes);

static bool rises(const struct guess *guess, const int64_t *lanes)
{
    return lanes[guess->width - 1] > lanes[0];
}

/* Of two choices, the usual one moves with the id. The other handles an edge. */
static bool evaluate_choice(struct guess *guess, LLVMValueRef choice, unsigned first, int64_t *lanes)
{
    for (unsigned i = first; i < first + 2; i++)
        if (evaluate(guess, LLVMGetOperand(choice, i), lanes) && rises(guess, lanes))
            return true;
    return false;
}

static bool apply(LLVMOpcode opcode, int64_t *left, int64_t right)
{
    enum { LONGEST_SHIFT = 16 };
    switch (opcode) {
    case LLVMAdd:
        return !__builtin_add_overflow(*left, right, left);
    case LLVMSub:
        return !__builtin_sub_overflow(*left, right, left);
    case LLVMMul:
        return !__builtin_mul_overflow(*left, right, left);
    case LLVMShl:
        return right >= 0 && right < LONGEST_SHIFT && apply(LLVMMul, left, INT64_C(1) << right);
    case LLVMLShr:
    case LLVMAShr:
        return right >= 0 && right < LONGEST_SHIFT && apply(LLVMSDiv, left, INT64_C(1) << right);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        if (right > 0)
            *left = opcode == LLVMUDiv || opcode == LLVMSDiv ? *left / right : *left % right;
        return right > 0;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        *left = opcode == LLVMAnd ? *left & right : opcode == LLVMOr ? *left | right : *left ^ right;
        return true;
    default:
        return false;
    }
}

static bool evaluate_operation(struct guess *guess, LLVMValueRef value, int64_t *lanes)
{
    LLVMOpcode opcode = is_exact_sum(value, true) ? LLVMAdd : opcode_of(value);
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    if (opcode != LLVMAdd && opcode != LLVMSub && !LLVMIsConstant(right)) {
        /* An argument that scales the id is a step, and steps are mostly 1. */
        bool is_left = LLVMIsAArgument(left) && is_uniform(shape_of(guess->shapes, left));
        return opcode == LLVMMul && !guess->has_rows &&
               (is_left || (LLVMIsAArgument(right) && is_uniform(shape_of(guess->shapes, right)))) &&
               evaluate(guess, is_left ? right : left, lanes);
    }
    int64_t others[MOST_LANES];
    bool is_known = evaluate(guess, left, lanes) && evaluate(guess, right, others);
    for (unsigned i = 0; is_known && i < guess->width; i++)
        is_known = apply(opcode, &lanes[i], others[i]);
    return is_known;
}

static bool evaluate(struct guess *guess, LLVMValueRef value, int64_t *lanes)
{
    struct shape shape = shape_of(guess->shapes, value);
    if (shape.kind == SHAPE_LINEAR || is_edge_step(guess->shapes, value)) {
        int64_t first = round_number, stride = shape.kind == SHAPE_LINEAR ? shape.stride : 0;
        constant_integer(value, &first);
        for (unsigned i = 0; i < guess->width; i++)
            lanes[i] = (int64_t)(first + (uint64_t)stride * i);
        return true;
    }
    if (!guess->budget)
        return false;
    guess->budget--;
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMFreeze ||
        primitive_of(value) == PRIMITIVE_ABS)
        return bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) > 1 && evaluate(guess, LLVMGetOperand(value, 0), lanes);
    if (opcode == LLVMSelect || is_minimum_or_maximum(value))
        return evaluate_choice(guess, value, opcode == LLVMSelect, lanes);
    return LLVMIsABinaryOperator(value) && evaluate_operation(guess, value, lanes);
}

static bool is_kernel_argument(LLVMValueRef value)
{
    for (unsigned i = 0; LLVMIsAArgument(value) && i < ITEM_ARGUMENTS; i++)
        if (LLVMGetParam(LLVMGetParamParent(value), i) == value)
            return false;
    return LLVMIsAArgument(value);
}

/* How many terms of the sum are products of two variables, or a negative number if any other is an id or a counter. */
static int count_scaled_terms(LLVMValueRef sum, unsigned depth)
{
    enum { DEEPEST = 4, UNSCALED = -(1 << DEEPEST) };
    LLVMOpcode opcode = LLVMIsAInstruction(sum) ? opcode_of(sum) : LLVMPHI;
    if (opcode == LLVMAdd && depth < DEEPEST)
        return count_scaled_terms(LLVMGetOperand(sum, 0), depth + 1) +
               count_scaled_terms(LLVMGetOperand(sum, 1), depth + 1);
    if (opcode == LLVMMul)
        return !LLVMIsConstant(LLVMGetOperand(sum, 1));
    return LLVMIsConstant(sum) || is_kernel_argument(sum) ? 0 : UNSCALED;
}

/* In `x * n + y`, n is the length of a row. In `x * a + y * b`, both are steps. */
static bool may_have_rows(const struct shapes *shapes, LLVMValueRef access, LLVMValueRef index)
{
    return (cfg_block_of(shapes->cfg, access)->loop || uses_dimension(shapes->cfg->function, 1)) &&
           count_scaled_terms(index, 0) < 2;
}

bool guess_pattern(const struct shapes *shapes, LLVMValueRef access, unsigned width, struct lane_pattern *pattern)
{
    enum { MOST_INSTRUCTIONS = 24 };
    int64_t lanes[MOST_LANES] = {0}, lowest = INT64_MAX;
    if (!split_address(access_pointer(access), &pattern->address) ||
        !is_uniform(shape_of(shapes, pattern->address.base)) || bit_width(LLVMTypeOf(pattern->address.index)) < 8)
        return false;
    struct guess guess = {shapes, width, MOST_INSTRUCTIONS, may_have_rows(shapes, access, pattern->address.index)};
    if (!evaluate(&guess, pattern->address.index, lanes))
        return false;
    for (unsigned i = 0; i < width; i++)
        lowest = lanes[i] < lowest ? lanes[i] : lowest;
    pattern->length = 1;
    pattern->is_counting = true;
    for (unsigned i = 0; i < width; i++) {
        uint64_t step = (uint64_t)lanes[i] - (uint64_t)lowest;
        if (step >= 2 * width)
            return false;
        pattern->steps[i] = step;
        pattern->length = step < pattern->length ? pattern->length : step + 1;
        pattern->is_counting &= step == i;
    }
    return pattern->is_counting || LLVMIsALoadInst(access);
}
