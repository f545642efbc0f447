/* The scalar tests of enum guard. The lanes span less than half their type, so they have wrapped around exactly if the
 * lowest is greater than the highest. */
#include "compiler/cpu/vector/widener.h"

#include "compiler/analysis/address.h"

struct lanes {
    LLVMValueRef lowest, highest, span;
    LLVMValueRef other; /* the uniform operand */
    int64_t stride;
    unsigned operand;
};

static LLVMValueRef build_no_wrap(struct widener *widener, const struct lanes *lanes, bool is_signed)
{
    return LLVMBuildICmp(widener->builder, is_signed ? LLVMIntSLE : LLVMIntULE, lanes->lowest, lanes->highest, "");
}

static LLVMValueRef build_result(struct widener *widener, LLVMValueRef instruction, const struct lanes *lanes,
                                 LLVMValueRef lane)
{
    LLVMValueRef operands[2];
    operands[lanes->operand] = lane;
    operands[!lanes->operand] = lanes->other;
    return build_like(widener, instruction, operands, false);
}

static LLVMValueRef build_both(struct widener *widener, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildAnd(widener->builder, a, b, "");
}

/* Whether the bound lies outside the lanes, or so near their end that it does not divide them. */
static LLVMValueRef build_same_comparison(struct widener *widener, LLVMValueRef comparison, const struct lanes *lanes)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildSub(builder, lanes->other, lanes->lowest, ""), lanes->span,
                             "");
    bool is_strictly_less =
        predicate == LLVMIntULT || predicate == LLVMIntSLT || predicate == LLVMIntUGE || predicate == LLVMIntSGE;
    /* The result changes between the last value that is on the lower side and the next. */
    LLVMValueRef distance = LLVMBuildSub(builder, lanes->other, lanes->lowest, "");
    if (is_strictly_less == (lanes->operand == 0))
        distance = LLVMBuildSub(builder, distance, constant_of(LLVMTypeOf(distance), 1), "");
    LLVMValueRef undivided = LLVMBuildICmp(builder, LLVMIntUGE, distance, lanes->span, "");
    if (shape_of(widener->shapes, LLVMGetOperand(comparison, lanes->operand)).unwrapped)
        return undivided;
    return build_both(widener, undivided, build_no_wrap(widener, lanes, predicate >= LLVMIntSGT));
}

static LLVMValueRef build_same_quotient(struct widener *widener, LLVMValueRef division, const struct lanes *lanes)
{
    LLVMBuilderRef builder = widener->builder;
    bool is_signed = opcode_of(division) == LLVMSDiv || opcode_of(division) == LLVMSRem;
    LLVMValueRef remainder = LLVMBuildBinOp(builder, is_signed ? LLVMSRem : LLVMURem, lanes->lowest, lanes->other, "");
    LLVMValueRef room =
        LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildSub(builder, lanes->other, remainder, ""), lanes->span, "");
    if (!is_signed)
        return build_both(widener, room, build_no_wrap(widener, lanes, false));
    LLVMValueRef signs =
        LLVMBuildOr(builder, LLVMBuildOr(builder, lanes->lowest, lanes->highest, ""), lanes->other, "");
    return build_both(widener, room, LLVMBuildICmp(builder, LLVMIntSGE, signs, LLVMConstNull(LLVMTypeOf(signs)), ""));
}

static LLVMValueRef build_unclamped(struct widener *widener, LLVMValueRef call, const struct lanes *lanes)
{
    bool is_signed = primitive_of(call) != PRIMITIVE_UMIN && primitive_of(call) != PRIMITIVE_UMAX;
    LLVMValueRef bound = primitive_of(call) == PRIMITIVE_ABS ? LLVMConstNull(LLVMTypeOf(call)) : lanes->other;
    bool is_minimum = primitive_of(call) == PRIMITIVE_SMIN || primitive_of(call) == PRIMITIVE_UMIN;
    LLVMValueRef inside = LLVMBuildICmp(widener->builder, is_signed ? LLVMIntSLE : LLVMIntULE,
                                        is_minimum ? lanes->highest : bound, is_minimum ? bound : lanes->lowest, "");
    return build_both(widener, inside, build_no_wrap(widener, lanes, is_signed));
}

/* Whether all bits in which the lanes differ lie below the first of `bits` that they could differ in. */
static LLVMValueRef build_untouched(struct widener *widener, const struct lanes *lanes, LLVMValueRef bits)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(bits);
    bits = LLVMBuildAnd(builder, bits, constant_of(type, -(lanes->stride & -lanes->stride)), "");
    LLVMValueRef below = LLVMBuildAnd(builder, LLVMBuildSub(builder, bits, constant_of(type, 1), ""),
                                      LLVMBuildNot(builder, bits, ""), "");
    return LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildXor(builder, lanes->lowest, lanes->highest, ""), below, "");
}

/* A value that the kernel computes but never uses may be poison, which no branch may depend on. */
static LLVMValueRef frozen_first(struct widener *widener, LLVMValueRef value)
{
    LLVMValueRef first = first_of(widener, value);
    return LLVMIsAConstantInt(first) ? first : LLVMBuildFreeze(widener->builder, first, "");
}

static LLVMValueRef build_usual_choice(struct widener *widener, LLVMValueRef select)
{
    LLVMValueRef condition = frozen_first(widener, LLVMGetOperand(select, 0));
    bool takes_first =
        shape_of(widener->shapes, select).stride == shape_of(widener->shapes, LLVMGetOperand(select, 1)).stride;
    return takes_first ? condition : LLVMBuildNot(widener->builder, condition, "");
}

LLVMValueRef build_guard(struct widener *widener, LLVMValueRef instruction, enum guard guard)
{
    if (guard == GUARD_USUAL_CHOICE)
        return build_usual_choice(widener, instruction);
    LLVMBuilderRef builder = widener->builder;
    struct lanes lanes = {.operand = guarded_operand(widener->shapes, instruction)};
    LLVMValueRef linear = LLVMGetOperand(instruction, lanes.operand), first = frozen_first(widener, linear);
    lanes.stride = shape_of(widener->shapes, linear).stride;
    int64_t distance = lanes.stride * (lane_count(widener) - 1);
    LLVMValueRef last = LLVMBuildAdd(builder, first, constant_of(LLVMTypeOf(first), distance), "");
    lanes.lowest = distance < 0 ? last : first;
    lanes.highest = distance < 0 ? first : last;
    lanes.span = constant_of(LLVMTypeOf(first), distance < 0 ? -distance : distance);
    if (data_operand_count(instruction) == 2)
        lanes.other = frozen_first(widener, LLVMGetOperand(instruction, !lanes.operand));
    switch (guard) {
    case GUARD_SAME_RESULT:
        if (LLVMIsAICmpInst(instruction))
            return build_same_comparison(widener, instruction, &lanes);
        return LLVMBuildICmp(builder, LLVMIntEQ, build_result(widener, instruction, &lanes, first),
                             build_result(widener, instruction, &lanes, last), "");
    case GUARD_SAME_QUOTIENT:
        return build_same_quotient(widener, instruction, &lanes);
    case GUARD_UNCLAMPED:
        return build_unclamped(widener, instruction, &lanes);
    case GUARD_BITS_SET:
        return build_untouched(widener, &lanes, LLVMBuildNot(builder, lanes.other, ""));
    case GUARD_BITS_CLEAR:
        return build_untouched(widener, &lanes, lanes.other);
    default:
        return build_no_wrap(widener, &lanes, guard == GUARD_NO_SIGNED_WRAP);
    }
}

struct row_walk find_row_walk(const struct widener *widener, const struct access_group *group)
{
    struct indexed_address address;
    if (group->lowest_step == group->highest_step || !LLVMIsALoadInst(group->leader) ||
        !split_address(access_pointer(group->leader), &address) || opcode_of(address.index) != LLVMAdd ||
        !is_uniform(shape_of(widener->shapes, address.base)))
        return (struct row_walk){0};
    for (unsigned i = 0; i < 2; i++) {
        struct row_walk walk = {LLVMGetOperand(address.index, i), LLVMGetOperand(address.index, !i)};
        if (is_invariant(widener, walk.own) && !is_linear(shape_of(widener->shapes, walk.own)) &&
            is_uniform(shape_of(widener->shapes, walk.shared)))
            return walk;
    }
    return (struct row_walk){0};
}

/* The least or the greatest lane, as an i64. */
static LLVMValueRef build_extreme(struct widener *widener, LLVMValueRef value, bool is_signed, const char *which)
{
    struct backend *backend = widener->backend;
    LLVMValueRef parts[MOST_PARTS];
    FOR_EACH_PART (part, widener)
        parts[part] = vector_of(widener, value, 0, part);
    LLVMValueRef all = LLVMBuildFreeze(widener->builder, build_concatenation(widener, parts, widener->parts), "");
    const char *name = pool_format(backend->pool, "llvm.vector.reduce.%c%s", is_signed ? 's' : 'u', which);
    return LLVMBuildIntCast2(widener->builder,
                             build_intrinsic(backend, name, (LLVMTypeRef[]){LLVMTypeOf(all), NULL}, &all), backend->i64,
                             is_signed, "");
}

/* All but two comparisons can be done before the loop. */
static LLVMValueRef build_exact_walk(struct widener *widener, const struct access_group *group, struct row_walk walk,
                                     bool is_signed)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef i64 = widener->backend->i64;
    LLVMValueRef shared = LLVMBuildSExt(builder, first_of(widener, walk.shared), i64, "");
    LLVMValueRef least = LLVMBuildSub(builder, constant_of(i64, (is_signed ? INT32_MIN : 0) - group->lowest_step),
                                      build_extreme(widener, walk.own, is_signed, "min"), "");
    LLVMValueRef greatest =
        LLVMBuildSub(builder, constant_of(i64, (is_signed ? INT32_MAX : (int64_t)UINT32_MAX) - group->highest_step),
                     build_extreme(widener, walk.own, is_signed, "max"), "");
    return build_both(widener, LLVMBuildICmp(builder, LLVMIntSGE, shared, least, ""),
                      LLVMBuildICmp(builder, LLVMIntSLE, shared, greatest, ""));
}

LLVMValueRef build_unwrapped_record(struct widener *widener, const struct access_group *group)
{
    LLVMBuilderRef builder = widener->builder;
    struct indexed_address address;
    split_address(access_pointer(group->leader), &address);
    struct row_walk walk = find_row_walk(widener, group);
    if (walk.own)
        return build_exact_walk(widener, group, walk, address.is_signed);
    /* Counted from the type's least value and moved by the lowest step, a good index leaves room for all the steps. */
    int64_t shift = (address.is_signed ? INT32_MIN : 0) + group->lowest_step;
    int64_t greatest = -1 - (group->highest_step - group->lowest_step);
    struct shape shape = shape_of(widener->shapes, address.index);
    if (is_linear(shape) && shape.stride >= 0 && shape.stride <= MOST_RECORD_BYTES) {
        LLVMValueRef first =
            LLVMBuildAdd(builder, first_of(widener, address.index), constant_of(widener->backend->i32, shift), "");
        return LLVMBuildICmp(builder, LLVMIntULE, first,
                             constant_of(widener->backend->i32, greatest - shape.stride * (lane_count(widener) - 1)),
                             "");
    }
    LLVMTypeRef type = wide_type(widener, widener->backend->i32);
    LLVMValueRef highest = LLVMConstNull(type);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef moved =
            LLVMBuildAdd(builder, vector_of(widener, address.index, 0, part), constant_of(type, shift), "");
        highest = build_intrinsic(widener->backend, "llvm.umax", (LLVMTypeRef[]){type, NULL},
                                  (LLVMValueRef[]){highest, LLVMBuildFreeze(builder, moved, "")});
    }
    return build_none(widener, LLVMBuildICmp(builder, LLVMIntUGT, highest, constant_of(type, greatest), ""));
}

void give_up_unless(struct widener *widener, LLVMValueRef condition)
{
    LLVMBasicBlockRef next = add_block(widener->backend, "");
    build_likely_branch(widener->backend, condition, next, widener->give_up);
    build_in(widener->backend, next);
}
