/* The forms of a region's value in a variant. Vectors of linear values are made only where something asks for them. */
#include "compiler/cpu/vector/widener.h"

#include "compiler/analysis/address.h"

struct wide *wide_of(struct widener *widener, LLVMValueRef value)
{
    struct wide *wide = map_get(&widener->values, value);
    if (!wide) {
        struct pool *pool = widener->values.pool;
        wide = pool_allocate(pool, 1, sizeof *wide);
        wide->vectors = pool_allocate(pool, component_count(LLVMTypeOf(value)) * widener->parts, sizeof *wide->vectors);
        map_put(&widener->values, value, wide);
    }
    return wide;
}

LLVMValueRef first_of(struct widener *widener, LLVMValueRef value)
{
    return LLVMIsConstant(value) ? value : wide_of(widener, value)->first;
}

LLVMValueRef holds_of(struct widener *widener, LLVMValueRef value)
{
    return shape_of(widener->shapes, value).likely ? wide_of(widener, value)->holds
                                                   : constant_of(widener->backend->i1, 1);
}

LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef scalar)
{
    return LLVMVectorType(scalar, widener->width);
}

LLVMValueRef build_splat(struct widener *widener, LLVMValueRef scalar)
{
    static const int zeros[MOST_LANES];
    LLVMValueRef empty = LLVMGetPoison(wide_type(widener, LLVMTypeOf(scalar)));
    return build_shuffle(widener, build_with_component(widener, empty, 0, scalar), NULL, zeros, widener->width);
}

LLVMValueRef build_component(struct widener *widener, LLVMValueRef whole, unsigned component)
{
    if (has_kind(LLVMTypeOf(whole), LLVMVectorTypeKind))
        return LLVMBuildExtractElement(widener->builder, whole, constant_of(widener->backend->i32, component), "");
    return has_kind(LLVMTypeOf(whole), LLVMStructTypeKind)
               ? LLVMBuildExtractValue(widener->builder, whole, component, "")
               : whole;
}

LLVMValueRef build_with_component(struct widener *widener, LLVMValueRef whole, unsigned component, LLVMValueRef value)
{
    if (has_kind(LLVMTypeOf(whole), LLVMVectorTypeKind))
        return LLVMBuildInsertElement(widener->builder, whole, value, constant_of(widener->backend->i32, component),
                                      "");
    return has_kind(LLVMTypeOf(whole), LLVMStructTypeKind)
               ? LLVMBuildInsertValue(widener->builder, whole, value, component, "")
               : value;
}

static LLVMTypeRef step_type(const struct widener *widener, LLVMValueRef value)
{
    return has_kind(LLVMTypeOf(value), LLVMPointerTypeKind) ? widener->backend->i64 : LLVMTypeOf(value);
}

static LLVMValueRef build_linear_vector(struct widener *widener, LLVMValueRef first, int64_t stride, unsigned part)
{
    if (!stride)
        return LLVMTypeOf(first) == widener->backend->i1 ? build_condition_splat(widener, first)
                                                         : build_splat(widener, first);
    LLVMValueRef steps = lane_numbers(widener, step_type(widener, first), part, stride);
    if (has_kind(LLVMTypeOf(first), LLVMPointerTypeKind))
        return build_offset(widener->backend, first, steps);
    return LLVMBuildAdd(widener->builder, build_splat(widener, first), steps, "");
}

LLVMValueRef vector_of(struct widener *widener, LLVMValueRef value, unsigned component, unsigned part)
{
    struct shape shape = shape_of(widener->shapes, value);
    struct wide *wide = wide_of(widener, value);
    LLVMValueRef *vector = &wide->vectors[component * widener->parts + part];
    if (shape.kind == SHAPE_VARYING || (shape.likely && (LLVMIsAPHINode(value) || LLVMIsAArgument(value)))) {
        bool is_condition = component_type(LLVMTypeOf(value), component) == widener->backend->i1;
        return is_condition ? mask_to_condition(widener, *vector) : *vector;
    }
    if (wide->vectors_block == current_stretch(widener))
        return *vector;
    if (shape.likely)
        widen_operation(widener, value);
    else
        for (unsigned c = 0; c < component_count(LLVMTypeOf(value)); c++)
            FOR_EACH_PART (p, widener)
                wide->vectors[c * widener->parts + p] =
                    p && !shape.stride
                        ? wide->vectors[c * widener->parts]
                        : build_linear_vector(widener, build_component(widener, first_of(widener, value), c),
                                              shape.stride, p);
    wide->vectors_block = current_stretch(widener);
    return *vector;
}

LLVMValueRef mask_of(struct widener *widener, LLVMValueRef condition, unsigned component, unsigned part)
{
    bool is_stored = shape_of(widener->shapes, condition).kind == SHAPE_VARYING;
    return condition_to_mask(widener, is_stored
                                          ? wide_of(widener, condition)->vectors[component * widener->parts + part]
                                          : vector_of(widener, condition, component, part));
}

void set_vector(struct widener *widener, LLVMValueRef value, unsigned component, unsigned part, LLVMValueRef vector)
{
    if (LLVMTypeOf(vector) == wide_type(widener, widener->backend->i1) && is_used_elsewhere(value))
        vector = condition_to_mask(widener, vector);
    wide_of(widener, value)->vectors[component * widener->parts + part] = vector;
}

LLVMValueRef build_like(struct widener *widener, LLVMValueRef instruction, LLVMValueRef *operands, bool with_flags)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = opcode_of(instruction);
    unsigned count = data_operand_count(instruction);
    if (!with_flags && opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(instruction), operands[0], operands + 1, count - 1,
                             "");
    if (!with_flags && opcode == LLVMICmp)
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    /* An `or` of disjoint bits has the shape of a sum, but an inactive first lane's bits need not be disjoint. */
    if (!with_flags && LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(builder, is_exact_sum(instruction, true) ? LLVMAdd : opcode, operands[0], operands[1],
                              "");
    if (!with_flags && LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(instruction), "");
    if (!with_flags && LLVMIsAIntrinsicInst(instruction))
        return build_call(widener->backend, LLVMGetCalledValue(instruction), operands);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

bool is_invariant(const struct widener *widener, LLVMValueRef value)
{
    return widener->node->loop && !loop_contains(widener->node->loop, cfg_block_of(widener->shapes->cfg, value));
}

/* An index that all lanes have just read from a buffer is cheaper to read again than to take from the vector. */
static bool can_reload(const struct widener *widener, LLVMValueRef value)
{
    if (!LLVMIsALoadInst(value) || !is_plain_access(value) || widener->mask.parts[0] || widener->node->has_effects)
        return false;
    return LLVMGetInstructionParent(value) == widener->node->block->llvm &&
           address_space_of(access_pointer(value)) == SPACE_GLOBAL &&
           is_linear(shape_of(widener->shapes, access_pointer(value)));
}

/* Whether one lane's value is better computed than taken from a vector: because an addressing mode does it for free,
 * because the vector would need 64-bit lanes, or because the lanes that it starts from are taken outside the loop. */
static bool is_better_as_scalar(const struct widener *widener, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || can_reload(widener, value))
        return true;
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) >= 8;
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl && !is_exact_sum(value, true))
        return false;
    unsigned cheap_count = 0;
    for (unsigned i = 0; i < 2; i++)
        cheap_count += is_linear(shape_of(widener->shapes, LLVMGetOperand(value, i))) ||
                       is_invariant(widener, LLVMGetOperand(value, i)) || can_reload(widener, LLVMGetOperand(value, i));
    return !is_invariant(widener, value) && cheap_count >= (bit_width(LLVMTypeOf(value)) == 64 ? 1 : 2);
}

bool has_scalar_lanes(const struct widener *widener, LLVMValueRef value)
{
    if (is_linear(shape_of(widener->shapes, value)) || is_invariant(widener, value))
        return true;
    /* With AVX-512, an index that comes from memory suits a gather instruction as it is. */
    if (!is_better_as_scalar(widener, value) || (LLVMIsALoadInst(value) && widener->backend->plan->has_mask_registers))
        return false;
    for (unsigned i = 0; i < data_operand_count(value); i++)
        if (!has_scalar_lanes(widener, LLVMGetOperand(value, i)))
            return false;
    return true;
}

LLVMValueRef *lane_operands(struct widener *widener, LLVMValueRef instruction, unsigned lane)
{
    LLVMValueRef *operands = list_operands(widener->backend, instruction);
    for (unsigned i = 0; i < data_operand_count(instruction); i++)
        operands[i] = lane_of(widener, operands[i], lane);
    return operands;
}

/* With AVX2, taking a lane out of a vector costs the same for 64 bits as for 32, and more than a scalar shift. */
LLVMValueRef take_lane(struct widener *widener, LLVMValueRef vector, unsigned lane)
{
    struct backend *backend = widener->backend;
    if (LLVMGetElementType(LLVMTypeOf(vector)) != backend->i32 || widener->width < 4 || !backend->plan->has_gathers ||
        backend->plan->has_mask_registers)
        return build_component(widener, vector, lane);
    LLVMValueRef pairs = LLVMBuildBitCast(widener->builder, LLVMBuildFreeze(widener->builder, vector, ""),
                                          LLVMVectorType(backend->i64, widener->width / 2), "");
    LLVMValueRef pair = build_optimization_barrier(
        widener, build_component(widener, build_optimization_barrier(widener, pairs), lane / 2));
    pair = LLVMBuildLShr(widener->builder, pair, constant_of(backend->i64, lane % 2 ? 32 : 0), "");
    return LLVMBuildTrunc(widener->builder, pair, backend->i32, "");
}

LLVMValueRef lane_of(struct widener *widener, LLVMValueRef value, unsigned lane)
{
    struct shape shape = shape_of(widener->shapes, value);
    if (is_linear(shape)) {
        LLVMValueRef first = first_of(widener, value);
        if (!shape.stride)
            return first;
        LLVMValueRef step = constant_of(step_type(widener, first), (int64_t)((uint64_t)shape.stride * lane));
        return LLVMTypeOf(step) == LLVMTypeOf(first) ? LLVMBuildAdd(widener->builder, first, step, "")
                                                     : build_offset(widener->backend, first, step);
    }
    if (!has_kind(LLVMTypeOf(value), LLVMVectorTypeKind) && is_better_as_scalar(widener, value)) {
        return build_like(widener, value, lane_operands(widener, value, lane), false);
    }
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(value));
    for (unsigned c = 0; c < component_count(LLVMTypeOf(value)); c++) {
        LLVMValueRef vector = vector_of(widener, value, c, lane / widener->width);
        whole = build_with_component(widener, whole, c, take_lane(widener, vector, lane % widener->width));
    }
    return whole;
}
