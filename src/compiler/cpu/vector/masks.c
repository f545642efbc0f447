/* Masks, and branches on them.
 *
 * Without mask registers, LLVM packs a vector of conditions into narrow integers whenever it crosses from one block to
 * another. A mask is instead as wide as the values that it selects, and hidden from the optimiser. */
#include "compiler/cpu/vector/widener.h"

#include <string.h>

LLVMTypeRef mask_type(const struct widener *widener)
{
    const struct cpu_target *plan = widener->backend->plan;
    unsigned bits = plan->vector_bits / widener->width;
    return wide_type(widener, LLVMIntTypeInContext(widener->backend->context, plan->has_mask_registers ? 1
                                                                              : bits > 64              ? 64
                                                                                                       : bits));
}

LLVMValueRef condition_to_mask(struct widener *widener, LLVMValueRef condition)
{
    LLVMTypeRef type = mask_type(widener);
    LLVMValueRef lanes = LLVMBuildSExt(widener->builder, condition, type, "");
    return lanes == condition || LLVMIsConstant(lanes) ? lanes : build_optimization_barrier(widener, lanes);
}

LLVMValueRef build_condition_splat(struct widener *widener, LLVMValueRef condition)
{
    LLVMTypeRef lane = LLVMGetElementType(mask_type(widener));
    LLVMValueRef lanes = build_splat(widener, LLVMBuildSExt(widener->builder, condition, lane, ""));
    return mask_to_condition(widener, lane == widener->backend->i1 || LLVMIsConstant(lanes)
                                          ? lanes
                                          : build_optimization_barrier(widener, lanes));
}

LLVMValueRef mask_to_condition(struct widener *widener, LLVMValueRef lanes)
{
    if (LLVMGetElementType(LLVMTypeOf(lanes)) == widener->backend->i1)
        return lanes;
    return LLVMBuildICmp(widener->builder, LLVMIntSLT, lanes, LLVMConstNull(LLVMTypeOf(lanes)), "");
}

LLVMValueRef build_mask_logic(struct widener *widener, LLVMValueRef instruction, unsigned part)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef i1 = widener->backend->i1;
    LLVMOpcode opcode = opcode_of(instruction);
    bool is_equality = opcode == LLVMICmp && LLVMGetICmpPredicate(instruction) <= LLVMIntNE;
    if (widener->backend->plan->has_mask_registers || LLVMTypeOf(instruction) != i1 ||
        LLVMTypeOf(LLVMGetOperand(instruction, 0)) != i1 ||
        !(is_equality || opcode == LLVMSelect || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor))
        return NULL;
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < data_operand_count(instruction); i++)
        operands[i] = mask_of(widener, LLVMGetOperand(instruction, i), 0, part);
    if (opcode == LLVMSelect)
        return LLVMBuildOr(builder, LLVMBuildAnd(builder, operands[0], operands[1], ""),
                           LLVMBuildAnd(builder, LLVMBuildNot(builder, operands[0], ""), operands[2], ""), "");
    LLVMValueRef result = LLVMBuildBinOp(builder, is_equality ? LLVMXor : opcode, operands[0], operands[1], "");
    return is_equality && LLVMGetICmpPredicate(instruction) == LLVMIntEQ ? LLVMBuildNot(builder, result, "") : result;
}

struct mask narrow_mask(struct widener *widener, struct mask mask, LLVMValueRef condition, bool wanted)
{
    LLVMBuilderRef builder = widener->builder;
    FOR_EACH_PART (part, widener) {
        LLVMValueRef lanes = mask_of(widener, condition, 0, part), active = mask.parts[part];
        if (!wanted)
            lanes = LLVMBuildNot(builder, lanes, "");
        /* An inactive lane's condition may be poison, which only a select or an optimisation barrier contains. */
        if (active && widener->backend->plan->has_mask_registers)
            lanes = LLVMBuildSelect(builder, active, lanes, LLVMConstNull(LLVMTypeOf(lanes)), "");
        else if (active)
            lanes = LLVMBuildAnd(builder, active, lanes, "");
        mask.parts[part] = lanes;
    }
    return mask;
}

static LLVMValueRef build_part_bits(struct widener *widener, LLVMValueRef lanes)
{
    LLVMTypeRef type = LLVMIntTypeInContext(widener->backend->context, widener->width);
    return LLVMBuildBitCast(widener->builder, mask_to_condition(widener, lanes), type, "");
}

static LLVMValueRef build_combined_bits(struct widener *widener, struct mask mask, LLVMOpcode opcode)
{
    for (unsigned part = 1; part < widener->parts; part++)
        mask.parts[0] = LLVMBuildBinOp(widener->builder, opcode, mask.parts[0], mask.parts[part], "");
    return build_part_bits(widener, mask.parts[0]);
}

LLVMValueRef build_none(struct widener *widener, LLVMValueRef conditions)
{
    return LLVMBuildIsNull(widener->builder, build_part_bits(widener, conditions), "");
}

LLVMValueRef build_any(struct widener *widener, struct mask mask)
{
    return LLVMBuildIsNotNull(widener->builder, build_combined_bits(widener, mask, LLVMOr), "");
}

LLVMValueRef build_all(struct widener *widener, struct mask mask)
{
    return LLVMBuildIsNull(widener->builder,
                           LLVMBuildNot(widener->builder, build_combined_bits(widener, mask, LLVMAnd), ""), "");
}

LLVMValueRef build_mask_bits(struct widener *widener, struct mask mask)
{
    LLVMTypeRef i64 = widener->backend->i64;
    if (!mask.parts[0])
        return constant_of(i64, (int64_t)(UINT64_MAX >> (64 - lane_count(widener))));
    LLVMValueRef bits = constant_of(i64, 0);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef own = LLVMBuildZExt(widener->builder, build_part_bits(widener, mask.parts[part]), i64, "");
        bits = LLVMBuildOr(widener->builder, bits,
                           LLVMBuildShl(widener->builder, own, constant_of(i64, part * widener->width), ""), "");
    }
    return bits;
}

LLVMBasicBlockRef current_stretch(const struct widener *widener)
{
    LLVMBasicBlockRef block = LLVMGetInsertBlock(widener->builder), stretch = map_get(&widener->stretches, block);
    return stretch ? stretch : block;
}

struct fork begin_usual(struct widener *widener, LLVMValueRef condition, LLVMValueRef *values, unsigned count)
{
    struct backend *backend = widener->backend;
    LLVMBasicBlockRef usual = add_block(backend, "");
    struct fork fork = {current_stretch(widener), add_block(backend, "rare"), add_block(backend, ""), .values = values,
                        .count = count};
    build_likely_branch(backend, condition, usual, fork.rare);
    build_in(backend, usual);
    return fork;
}

void begin_rare(struct widener *widener, struct fork *fork)
{
    fork->usual_values = pool_allocate(widener->values.pool, fork->count, sizeof *fork->values);
    memcpy(fork->usual_values, fork->values, fork->count * sizeof *fork->values);
    fork->usual_end = LLVMGetInsertBlock(widener->builder);
    LLVMBuildBr(widener->builder, fork->join);
    build_in(widener->backend, fork->rare);
}

void end_fork(struct widener *widener, struct fork *fork)
{
    LLVMBasicBlockRef ends[] = {fork->usual_end, LLVMGetInsertBlock(widener->builder)};
    LLVMBuildBr(widener->builder, fork->join);
    build_in(widener->backend, fork->join);
    map_put(&widener->stretches, fork->join, fork->stretch);
    for (unsigned i = 0; i < fork->count; i++) {
        LLVMValueRef values[] = {fork->usual_values[i], fork->values[i]};
        fork->values[i] = values[0] && values[1] ? LLVMBuildPhi(widener->builder, LLVMTypeOf(values[0]), "") : NULL;
        if (fork->values[i])
            LLVMAddIncoming(fork->values[i], values, ends, 2);
    }
}
