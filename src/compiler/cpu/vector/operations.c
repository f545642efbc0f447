/* Widens one instruction: a linear one stays scalar, and most others become the same operation on vectors. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/widener.h"

bool is_widened_call(LLVMValueRef call)
{
    return called_primitive(call)->wide_form != WIDE_NONE &&
           !has_kind(LLVMTypeOf(LLVMGetOperand(call, 0)), LLVMVectorTypeKind);
}

static LLVMValueRef operand_vector(struct widener *widener, LLVMValueRef instruction, unsigned operand,
                                   unsigned component, unsigned part)
{
    LLVMValueRef value = LLVMGetOperand(instruction, operand);
    return vector_of(widener, value, component_count(LLVMTypeOf(value)) > 1 ? component : 0, part);
}

static LLVMValueRef build_wide_call(struct widener *widener, LLVMValueRef call, unsigned part)
{
    enum { MOST_OPERANDS = 3 };
    const struct primitive *primitive = called_primitive(call);
    LLVMValueRef operands[MOST_OPERANDS] = {operand_vector(widener, call, 0, 0, part)};
    for (unsigned i = 1; i < data_operand_count(call); i++)
        operands[i] = primitive->wide_form == WIDE_WITH_FLAG ? LLVMGetOperand(call, i)
                                                             : operand_vector(widener, call, i, 0, part);
    if (primitive->wide_form == WIDE_BY_NAME)
        return build_named_vector_call(widener->backend, call, operands);
    LLVMTypeRef overloads[] = {wide_type(widener, component_type(LLVMTypeOf(call), 0)), LLVMTypeOf(operands[0]), NULL};
    return build_intrinsic(widener->backend, primitive->name, overloads + (primitive->wide_form != WIDE_CONVERTING),
                           operands);
}

static LLVMValueRef build_wide_gep(struct widener *widener, LLVMValueRef gep, unsigned part)
{
    unsigned count = data_operand_count(gep);
    LLVMValueRef operands[count];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(gep, i);
        operands[i] = is_uniform(shape_of(widener->shapes, operand)) ? first_of(widener, operand)
                                                                     : vector_of(widener, operand, 0, part);
    }
    return build_like(widener, gep, operands, false);
}

static LLVMValueRef build_wide_bitcast(struct widener *widener, LLVMValueRef cast, unsigned component, unsigned part)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    unsigned count = component_count(LLVMTypeOf(source));
    LLVMValueRef pieces[count];
    for (unsigned i = 0; i < count; i++)
        pieces[i] = vector_of(widener, source, i, part);
    LLVMTypeRef scalar = component_type(LLVMTypeOf(cast), 0);
    return build_bit_field(widener, pieces, count, component * bit_width(scalar), scalar);
}

/* The component that an instruction inserts or extracts, or -1 if that is not constant. */
static int64_t chosen_component(LLVMValueRef instruction)
{
    if (LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction))
        return LLVMGetIndices(instruction)[0];
    int64_t index = -1;
    constant_integer(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1), &index);
    return index < component_count(LLVMTypeOf(LLVMGetOperand(instruction, 0))) ? index : -1;
}

/* NULL if the instruction has no vector form. */
static LLVMValueRef build_operation(struct widener *widener, LLVMValueRef instruction, unsigned component,
                                    unsigned part)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = opcode_of(instruction);
#define OPERAND(index) operand_vector(widener, instruction, index, component, part)
    switch (opcode) {
    case LLVMExtractElement:
    case LLVMExtractValue:
        return chosen_component(instruction) < 0
                   ? NULL
                   : operand_vector(widener, instruction, 0, chosen_component(instruction), part);
    case LLVMInsertElement:
    case LLVMInsertValue:
        return chosen_component(instruction) < 0 ? NULL : OPERAND(chosen_component(instruction) == component);
    case LLVMBitCast:
        return build_wide_bitcast(widener, instruction, component, part);
    case LLVMGetElementPtr:
        return build_wide_gep(widener, instruction, part);
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, OPERAND(0), "");
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, OPERAND(0), "");
    default:
        break;
    }
    LLVMValueRef special = opcode == LLVMTrunc ? build_half_product(widener, instruction, part)
                                               : build_mask_logic(widener, instruction, part);
    if (special)
        return special;
    /* Before AVX-512, x86 has an instruction for the signed conversion alone. */
    if (opcode == LLVMUIToFP && LLVMGetNNeg(instruction))
        opcode = LLVMSIToFP;
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode, OPERAND(0),
                             wide_type(widener, component_type(LLVMTypeOf(instruction), 0)), "");
    if (opcode != LLVMSelect && !LLVMIsACmpInst(instruction) && !LLVMIsABinaryOperator(instruction))
        return NULL;
    LLVMValueRef first = OPERAND(0), second = OPERAND(1), source = LLVMGetOperand(instruction, 0);
    if (opcode == LLVMSelect) {
        bool is_scalar = LLVMTypeOf(source) == widener->backend->i1 && is_uniform(shape_of(widener->shapes, source));
        return LLVMBuildSelect(builder, is_scalar ? first_of(widener, source) : first, second, OPERAND(2), "");
    }
#undef OPERAND
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), first, second, "");
    if (is_division(instruction) && has_kind(LLVMTypeOf(instruction), LLVMIntegerTypeKind))
        return build_division(widener, instruction, first, second);
    return build_like(widener, instruction, (LLVMValueRef[]){first, second}, false);
}

static void widen_call(struct widener *widener, LLVMValueRef call)
{
    FOR_EACH_PART (part, widener) {
        LLVMValueRef result = build_wide_call(widener, call, part);
        bool is_struct = has_kind(LLVMTypeOf(call), LLVMStructTypeKind);
        for (unsigned c = 0; c < component_count(LLVMTypeOf(call)); c++)
            set_vector(widener, call, c, part, is_struct ? build_component(widener, result, c) : result);
    }
}

void widen_operation(struct widener *widener, LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction)) {
        widen_call(widener, instruction);
        return;
    }
    for (unsigned c = 0; c < component_count(LLVMTypeOf(instruction)); c++) {
        FOR_EACH_PART (part, widener) {
            LLVMValueRef vector = build_operation(widener, instruction, c, part);
            if (!vector) {
                widen_by_lanes(widener, instruction);
                return;
            }
            set_vector(widener, instruction, c, part, vector);
        }
    }
}

static void widen_linear(struct widener *widener, LLVMValueRef instruction, struct shape shape)
{
    struct wide *wide = wide_of(widener, instruction);
    unsigned count = data_operand_count(instruction);
    LLVMValueRef operands[count + 1], holds = constant_of(widener->backend->i1, 1);
    bool is_plain = true;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        operands[i] = first_of(widener, operand);
        is_plain &= is_uniform(shape_of(widener->shapes, operand));
        if (shape.likely)
            holds = LLVMBuildAnd(widener->builder, holds_of(widener, operand), holds, "");
    }
    if (shape.guard != GUARD_NONE)
        holds = LLVMBuildAnd(widener->builder, build_guard(widener, instruction, shape.guard), holds, "");
    if (shape.likely)
        wide->holds = holds;
    else if (shape.guard != GUARD_NONE)
        give_up_unless(widener, holds);
    wide->first = build_like(widener, instruction, operands, is_plain);
}

void widen_instruction(struct widener *widener, LLVMValueRef instruction)
{
    struct shape shape = shape_of(widener->shapes, instruction);
    const struct access_plan *plan = map_get(&widener->plans, instruction);
    if (plan && plan->group->leader == instruction && shape.kind == SHAPE_VARYING)
        widen_accesses(widener, plan);
    if (is_sub_group_call(instruction))
        widen_sub_group_call(widener, instruction);
    else if (shape.kind == SHAPE_LINEAR)
        widen_linear(widener, instruction, shape);
    else if (plan)
        return;
    else if (LLVMIsAFenceInst(instruction))
        build_like(widener, instruction, NULL, true);
    else if (access_pointer(instruction))
        widen_atomic(widener, instruction);
    else if (map_get(&widener->calls, instruction))
        widen_subroutine_call(widener, instruction, map_get(&widener->calls, instruction));
    else if (LLVMIsACallInst(instruction) && !is_widened_call(instruction))
        widen_by_lanes(widener, instruction);
    else if (!widen_long_conversion(widener, instruction) && !widen_long_comparison(widener, instruction))
        widen_operation(widener, instruction);
}
