/* The calls by which a sub-group's lanes exchange values, in a variant whose lanes are one sub-group. */
#include "compiler/cpu/vector/widener.h"

static LLVMValueRef build_ballot(struct widener *widener, LLVMValueRef predicate)
{
    struct mask votes = widener->mask;
    int64_t number = 0;
    bool is_unanimous = constant_integer(predicate, &number) && number;
    for (unsigned part = 0; !is_unanimous && part < widener->parts; part++) {
        LLVMValueRef lanes = LLVMBuildFreeze(widener->builder, vector_of(widener, predicate, 0, part), "");
        lanes = condition_to_mask(widener, LLVMBuildIsNotNull(widener->builder, lanes, ""));
        votes.parts[part] = votes.parts[part] ? LLVMBuildAnd(widener->builder, votes.parts[part], lanes, "") : lanes;
    }
    return LLVMBuildTrunc(widener->builder, build_mask_bits(widener, votes), widener->backend->i32, "");
}

static LLVMValueRef build_first_active(struct widener *widener, LLVMValueRef value)
{
    struct backend *backend = widener->backend;
    if (is_uniform(shape_of(widener->shapes, value)))
        return first_of(widener, value);
    LLVMValueRef parts[MOST_PARTS], lane = constant_of(backend->i64, 0);
    FOR_EACH_PART (part, widener)
        parts[part] = vector_of(widener, value, 0, part);
    bool is_broadcast = primitive_of(value) == PRIMITIVE_LANE_SHUFFLE &&
                        is_uniform(shape_of(widener->shapes, LLVMGetOperand(value, 1)));
    if (widener->mask.parts[0] && !is_broadcast)
        lane = build_intrinsic(backend, "llvm.cttz", (LLVMTypeRef[]){backend->i64, NULL},
                               (LLVMValueRef[]){build_mask_bits(widener, widener->mask), constant_of(backend->i1, 1)});
    return LLVMBuildExtractElement(widener->builder, build_concatenation(widener, parts, widener->parts), lane, "");
}

static bool read_constant_lanes(const struct widener *widener, LLVMValueRef lanes, int *numbers)
{
    for (unsigned i = 0; i < widener->width; i++) {
        LLVMValueRef element = LLVMIsConstant(lanes) ? LLVMGetAggregateElement(lanes, i) : NULL;
        int64_t number = 0;
        if (!element || !constant_integer(element, &number))
            return false;
        numbers[i] = (int)(number & (lane_count(widener) - 1));
    }
    return true;
}

/* From the `count` parts laid end to end. */
static LLVMValueRef build_wide_permutation(struct widener *widener, const LLVMValueRef *parts, unsigned count,
                                           LLVMValueRef lanes)
{
    if (count == 1)
        return build_permutation(widener, parts[0], lanes);
    if (count == 2)
        return build_pair_permutation(widener, parts, lanes);
    LLVMValueRef low = build_wide_permutation(widener, parts, count / 2, lanes);
    LLVMValueRef high = build_wide_permutation(widener, parts + count / 2, count / 2, lanes);
    return LLVMBuildSelect(widener->builder, build_has_flag(widener->backend, lanes, count / 2 * widener->width), high,
                           low, "");
}

static LLVMValueRef build_shuffled_part(struct widener *widener, const LLVMValueRef *sources, LLVMValueRef lane,
                                        unsigned part)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef lanes = vector_of(widener, lane, 0, part),
                 whole = build_concatenation(widener, sources, widener->parts);
    int numbers[MOST_LANES];
    if (read_constant_lanes(widener, lanes, numbers))
        return build_shuffle(widener, whole, NULL, numbers, widener->width);
    if (is_uniform(shape_of(widener->shapes, lane)) && !widener->backend->plan->has_gathers)
        return build_splat(widener, LLVMBuildExtractElement(builder, whole, first_of(widener, lane), ""));
    lanes = LLVMBuildFreeze(builder, lanes, "");
    if (widener->backend->plan->has_gathers || widener->parts == 1)
        return build_wide_permutation(widener, sources, widener->parts, lanes);
    lanes = LLVMBuildAnd(builder, lanes, constant_of(LLVMTypeOf(lanes), lane_count(widener) - 1), "");
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(lanes));
    for (unsigned i = 0; i < widener->width; i++)
        result = build_with_component(widener, result, i,
                                      LLVMBuildExtractElement(builder, whole, build_component(widener, lanes, i), ""));
    return result;
}

/* Whether a loop takes one lane after another from a value that it does not change, as in a product of matrices. */
static bool walks_over_lanes(struct widener *widener, LLVMValueRef call)
{
    LLVMValueRef value = LLVMGetOperand(call, 0), lane = LLVMGetOperand(call, 1);
    bool walks = !widener->mask.parts[0] && is_uniform(shape_of(widener->shapes, lane)) &&
                 shape_of(widener->shapes, value).kind == SHAPE_VARYING && is_invariant(widener, value);
    FOR_EACH_PART (part, widener)
        walks = walks && LLVMIsAInstruction(vector_of(widener, value, 0, part));
    return walks;
}

/* The lanes are stored where they are made, so that each turn needs only a load. */
static LLVMValueRef build_lane_from_memory(struct widener *widener, LLVMValueRef value, LLVMValueRef lane)
{
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMBasicBlockRef here = LLVMGetInsertBlock(builder);
    LLVMTypeRef type = wide_type(widener, backend->i32);
    LLVMValueRef lanes = build_variable(backend, LLVMArrayType2(type, widener->parts));
    FOR_EACH_PART (part, widener) {
        LLVMValueRef vector = vector_of(widener, value, 0, part);
        LLVMPositionBuilderBefore(builder, LLVMIsAPHINode(vector) ? first_after_phis(LLVMGetInstructionParent(vector))
                                                                  : LLVMGetNextInstruction(vector));
        LLVMBuildStore(builder, LLVMBuildFreeze(builder, vector, ""),
                       build_constant_offset(backend, lanes, (int64_t)part * widener->width * 4));
        LLVMPositionBuilderAtEnd(builder, here);
    }
    LLVMValueRef index = LLVMBuildAnd(builder, LLVMBuildFreeze(builder, first_of(widener, lane), ""),
                                      constant_of(backend->i32, lane_count(widener) - 1), "");
    LLVMValueRef load =
        LLVMBuildLoad2(builder, backend->i32, LLVMBuildGEP2(builder, backend->i32, lanes, &index, 1, ""), "");
    /* A `freeze` of the result would keep the load from becoming an operand of the arithmetic. */
    LLVMSetMetadata(load, metadata_kind(backend, "noundef"),
                    LLVMMetadataAsValue(backend->context, LLVMMDNodeInContext2(backend->context, NULL, 0)));
    return load;
}

static void widen_shuffle(struct widener *widener, LLVMValueRef call)
{
    if (walks_over_lanes(widener, call)) {
        LLVMValueRef taken =
            build_splat(widener, build_lane_from_memory(widener, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)));
        FOR_EACH_PART (part, widener)
            set_vector(widener, call, 0, part, taken);
        return;
    }
    LLVMValueRef sources[MOST_PARTS] = {0};
    FOR_EACH_PART (part, widener) {
        sources[part] = vector_of(widener, LLVMGetOperand(call, 0), 0, part);
        if (widener->mask.parts[part])
            sources[part] = LLVMBuildSelect(widener->builder, mask_to_condition(widener, widener->mask.parts[part]),
                                            sources[part], LLVMConstNull(LLVMTypeOf(sources[part])), "");
    }
    FOR_EACH_PART (part, widener)
        set_vector(widener, call, 0, part, build_shuffled_part(widener, sources, LLVMGetOperand(call, 1), part));
}

/* A barrier needs no code, since the lanes run in step. */
void widen_sub_group_call(struct widener *widener, LLVMValueRef call)
{
    if (primitive_of(call) == PRIMITIVE_LANE_SHUFFLE)
        widen_shuffle(widener, call);
    else if (primitive_of(call) == PRIMITIVE_LANE_BALLOT)
        wide_of(widener, call)->first = build_ballot(widener, LLVMGetOperand(call, 0));
    else if (primitive_of(call) == PRIMITIVE_AGREED)
        wide_of(widener, call)->first = build_first_active(widener, LLVMGetOperand(call, 0));
}
