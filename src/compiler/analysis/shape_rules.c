/* The shape of one instruction's result, from the shapes of its operands. A rule that asks for a guard must be right
 * whenever the guard holds. Whether it usually holds is a matter of speed alone, and is guessed from the idiom. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/shape.h"

#include <string.h>

static const struct shape varying = {.kind = SHAPE_VARYING};
static const struct shape uniform = {.kind = SHAPE_LINEAR};

/* An instruction with one operand that is linear and not uniform, and at most one other, which is uniform. */
struct operands {
    const struct shapes *shapes;
    LLVMValueRef instruction, other;
    struct shape linear;
    unsigned linear_index;
    uint64_t span; /* of the linear operand's lanes, rounded up to whole strides */
};

static struct shape linear_result(LLVMValueRef instruction, uint64_t stride, bool likely)
{
    unsigned unused_bits = 64 - bit_width(LLVMTypeOf(instruction));
    return (struct shape){SHAPE_LINEAR, (int64_t)(stride << unused_bits) >> unused_bits, .likely = likely};
}

/* Guards look at the outer lanes, which says something of the rest only if the lanes span less than half the type. */
static struct shape guarded(const struct operands *operands, uint64_t stride, enum guard guard)
{
    unsigned bits = bit_width(LLVMTypeOf(LLVMGetOperand(operands->instruction, operands->linear_index)));
    if (bits < 8 || operands->span > UINT64_C(1) << (bits - 2))
        return varying;
    struct shape shape = linear_result(operands->instruction, stride, operands->linear.likely);
    shape.guard = operands->linear.stride ? guard : GUARD_NONE;
    return shape;
}

static struct shape extension_shape(const struct operands *operands, enum guard guard)
{
    struct shape shape = guarded(operands, operands->linear.stride, guard);
    if (operands->linear.unwrapped)
        shape.guard = GUARD_NONE;
    shape.unwrapped = shape.kind == SHAPE_LINEAR && guard == GUARD_NO_UNSIGNED_WRAP;
    return shape;
}

/* Whether a mask that is not constant looks like 2^n - 1 rather than like 2^n or -2^n. */
static bool looks_like_low_bits(LLVMValueRef mask)
{
    int64_t number = 0;
    switch (opcode_of(mask)) {
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc:
        return looks_like_low_bits(LLVMGetOperand(mask, 0));
    case LLVMAdd:
        return constant_integer(LLVMGetOperand(mask, 1), &number) && number < 0;
    case LLVMXor:
        return constant_integer(LLVMGetOperand(mask, 1), &number) && !looks_like_low_bits(LLVMGetOperand(mask, 0));
    default:
        return false;
    }
}

static struct shape bitwise_shape(const struct operands *operands)
{
    uint64_t stride = operands->linear.stride, changing = 1;
    while (changing < operands->span)
        changing *= 2;
    changing -= stride ? stride & -stride : 1;
    int64_t mask = 0;
    bool is_constant = constant_integer(operands->other, &mask);
    bool is_and = opcode_of(operands->instruction) == LLVMAnd;
    /* A butterfly's distance takes every power of two, and accesses have a way of their own to follow it. */
    if (opcode_of(operands->instruction) == LLVMXor && !is_constant && stride == 1)
        return varying;
    if (is_and && (is_constant ? (mask & changing) == changing : looks_like_low_bits(operands->other)))
        return guarded(operands, stride, GUARD_BITS_SET);
    return mask & changing ? varying : guarded(operands, is_and ? 0 : stride, GUARD_BITS_CLEAR);
}

static struct shape shift_shape(const struct operands *operands)
{
    int64_t amount = 0, stride = operands->linear.stride;
    if (operands->linear_index != 0)
        return varying;
    if (!constant_integer(operands->other, &amount))
        return guarded(operands, 0, GUARD_SAME_RESULT);
    if (amount < 0 || amount > 62)
        return varying;
    if (stride % (INT64_C(1) << amount) == 0) {
        bool is_signed = opcode_of(operands->instruction) == LLVMAShr;
        return guarded(operands, stride >> amount, is_signed ? GUARD_NO_SIGNED_WRAP : GUARD_NO_UNSIGNED_WRAP);
    }
    return operands->span <= UINT64_C(1) << amount ? guarded(operands, 0, GUARD_SAME_RESULT) : varying;
}

static struct shape division_shape(const struct operands *operands, bool is_remainder)
{
    int64_t divisor = 0;
    if (operands->linear_index != 0 || operands->linear.stride < 0)
        return varying;
    if (constant_integer(operands->other, &divisor) &&
        (divisor <= 0 || (uint64_t)divisor < operands->span * (divisor % (operands->span | !operands->span) ? 4 : 1)))
        return varying;
    return guarded(operands, is_remainder ? operands->linear.stride : 0, GUARD_SAME_QUOTIENT);
}

static bool takes_mask(const struct shapes *shapes, LLVMValueRef value)
{
    bool is_masked = !shapes->request.guards_bounds;
    while (LLVMIsACastInst(value) || (LLVMIsABinaryOperator(value) && LLVMIsConstant(LLVMGetOperand(value, 1)))) {
        is_masked |= opcode_of(value) == LLVMAnd || is_division(value); /* these start again within the group */
        value = LLVMGetOperand(value, 0);
    }
    return is_masked && LLVMIsAArgument(value) && shape_of(shapes, value).is_brief;
}

/* A bound that moves in a loop, as in `j < i`, sooner or later falls among the lanes, and by then much work is lost.
 * Bounds that are merely reloaded or recomputed there are rare, since invariant code has been hoisted. The bound of a
 * brief value falls among the lanes in every group, so that masks cost less than giving up, unless the request
 * says otherwise. */
static struct shape comparison_shape(const struct operands *operands)
{
    const struct block *bound = cfg_block_of(operands->shapes->cfg, operands->other);
    bool often_divides = (bound && bound->loop) ||
                         takes_mask(operands->shapes, LLVMGetOperand(operands->instruction, operands->linear_index));
    return often_divides ? varying : guarded(operands, 0, GUARD_SAME_RESULT);
}

static struct shape product_shape(const struct operands *operands)
{
    int64_t factor = 0;
    uint64_t stride = operands->linear.stride;
    bool is_shift = opcode_of(operands->instruction) == LLVMShl;
    if (stride &&
        (!constant_integer(operands->other, &factor) || (is_shift && (operands->linear_index || factor & ~63))))
        return varying;
    return linear_result(operands->instruction, is_shift ? stride << factor : stride * factor, operands->linear.likely);
}

static struct shape one_linear_operand_shape(const struct operands *operands)
{
    LLVMValueRef instruction = operands->instruction;
    switch (opcode_of(instruction)) {
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
        return linear_result(instruction, operands->linear.stride, operands->linear.likely);
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return bit_width(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == 64
                   ? linear_result(instruction, operands->linear.stride, operands->linear.likely)
                   : varying;
    case LLVMSExt:
        return extension_shape(operands, GUARD_NO_SIGNED_WRAP);
    case LLVMZExt:
        return extension_shape(operands, GUARD_NO_UNSIGNED_WRAP);
    case LLVMMul:
    case LLVMShl:
        return product_shape(operands);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return bitwise_shape(operands);
    case LLVMLShr:
    case LLVMAShr:
        return shift_shape(operands);
    case LLVMUDiv:
    case LLVMSDiv:
        return division_shape(operands, false);
    case LLVMURem:
    case LLVMSRem:
        return division_shape(operands, true);
    case LLVMICmp:
        return comparison_shape(operands);
    default:
        return called_primitive(instruction)->shape_rule == RULE_CLAMP
                   ? guarded(operands, operands->linear.stride, GUARD_UNCLAMPED)
                   : varying;
    }
}

static struct shape mixed_shape(const struct shapes *shapes, LLVMValueRef instruction)
{
    const int64_t longest_stride = INT64_C(1) << 48;
    unsigned count = data_operand_count(instruction), index = guarded_operand(shapes, instruction);
    if (count > 2)
        return varying;
    struct operands operands = {shapes, instruction, .linear_index = index};
    LLVMValueRef linear = LLVMGetOperand(instruction, index);
    operands.linear = shape_of(shapes, linear);
    operands.other = count == 2 ? LLVMGetOperand(instruction, !index) : NULL;
    if ((operands.other && !is_uniform(shape_of(shapes, operands.other))) ||
        (LLVMIsAICmpInst(instruction) && !has_kind(LLVMTypeOf(linear), LLVMIntegerTypeKind)))
        return varying;
    int64_t stride = operands.linear.stride;
    bool is_short = stride > -longest_stride && stride < longest_stride;
    operands.span = is_short ? (uint64_t)(stride < 0 ? -stride : stride) * shapes->request.lanes : UINT64_C(1) << 63;
    return one_linear_operand_shape(&operands);
}

/* Local memory is small, so a 32-bit index that stays within it is far from wrapping around, in inactive lanes too. */
static bool is_local_index(LLVMValueRef gep, LLVMValueRef index, int64_t stride)
{
    return is_within_local_memory(gep) && bit_width(LLVMTypeOf(index)) == 32 && stride > INT16_MIN &&
           stride < INT16_MAX;
}

static struct shape gep_shape(const struct shapes *shapes, LLVMValueRef gep)
{
    struct shape shape = shape_of(shapes, LLVMGetOperand(gep, 0));
    uint64_t stride = shape.stride;
    for (unsigned i = 1; i < data_operand_count(gep); i++) {
        struct gep_step step = gep_step(gep, i);
        struct shape index = step.index ? shape_of(shapes, step.index) : uniform;
        if (index.stride && bit_width(LLVMTypeOf(step.index)) != 64 && !is_local_index(gep, step.index, index.stride))
            return varying;
        stride += (uint64_t)index.stride * step.scale;
        shape.likely |= index.likely;
    }
    return linear_result(gep, stride, shape.likely);
}

static struct shape load_shape(const struct shapes *shapes, LLVMValueRef load)
{
    struct shape address = shape_of(shapes, access_pointer(load));
    if (is_uniform(address))
        return uniform;
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(load), STRIDE_METADATA, strlen(STRIDE_METADATA));
    LLVMValueRef node = LLVMGetMetadata(load, kind), stride = NULL;
    if (!node || !is_linear(address))
        return varying;
    LLVMGetMDNodeOperands(node, &stride);
    return (struct shape){SHAPE_LINEAR, .stride = LLVMConstIntGetSExtValue(stride)};
}

/* A test of the ids chooses between two strides at an edge, as in `x > 0 ? x - 1 : last` and `x < n ? x : 2 * n - x`.
 * Lanes that differ cannot all equal one value. For other tests, the guess is the value that moves, and forwards. */
static struct shape choice_shape(const struct shapes *shapes, LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    struct shape test = shape_of(shapes, condition);
    struct shape a = shape_of(shapes, LLVMGetOperand(select, 1)), b = shape_of(shapes, LLVMGetOperand(select, 2));
    if (!is_uniform(test) || (a.stride != b.stride && test.guard != GUARD_SAME_RESULT))
        return varying;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    bool takes_first = is_equality ? predicate == LLVMIntNE : !b.stride || (a.stride && a.stride > b.stride);
    struct shape shape = linear_result(select, takes_first ? a.stride : b.stride, a.likely || b.likely);
    shape.guard = a.stride == b.stride || is_equality ? GUARD_NONE : GUARD_USUAL_CHOICE;
    return shape;
}

/* Both operands of a sum may have strides. */
static struct shape sum_shape(const struct shapes *shapes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    struct shape a = shape_of(shapes, LLVMGetOperand(instruction, 0));
    struct shape b = shape_of(shapes, LLVMGetOperand(instruction, 1));
    uint64_t stride = a.stride;
    stride = opcode == LLVMSub || opcode == LLVMXor ? stride - b.stride : stride + b.stride;
    return linear_result(instruction, opcode == LLVMXor ? -stride : stride, a.likely || b.likely);
}

static bool is_complement(LLVMValueRef instruction)
{
    int64_t mask = 0;
    return opcode_of(instruction) == LLVMXor && constant_integer(LLVMGetOperand(instruction, 1), &mask) && mask == -1;
}

struct shape apply_shape_rule(const struct shapes *shapes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    /* Storing one value to one address again changes nothing. */
    if ((has_side_effects(instruction) && !is_plain_access(instruction)) || opcode == LLVMAlloca ||
        called_primitive(instruction)->shape_rule == RULE_VARYING)
        return varying;
    if (called_primitive(instruction)->shape_rule == RULE_AGREED)
        return shapes->request.is_sub_group ? uniform : varying;
    if (opcode == LLVMLoad)
        return load_shape(shapes, instruction);
    bool all_uniform = true;
    for (unsigned i = 0; i < data_operand_count(instruction); i++) {
        struct shape operand = shape_of(shapes, LLVMGetOperand(instruction, i));
        if (operand.kind != SHAPE_LINEAR)
            return varying;
        all_uniform &= is_uniform(operand);
    }
    if (all_uniform)
        return uniform;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!has_kind(type, LLVMPointerTypeKind) && !(has_kind(type, LLVMIntegerTypeKind) && bit_width(type) <= 64))
        return varying;
    if (bit_width(type) == 1 && opcode != LLVMICmp)
        return varying;
    if (opcode == LLVMGetElementPtr)
        return gep_shape(shapes, instruction);
    if (opcode == LLVMSelect)
        return choice_shape(shapes, instruction);
    if (opcode == LLVMAdd || opcode == LLVMSub || is_exact_sum(instruction, true) || is_complement(instruction))
        return sum_shape(shapes, instruction);
    return mixed_shape(shapes, instruction);
}
