/* Where lanes span the rows of a small group, an address in local memory is mostly a uniform value plus a function of
 * the position. Working that out for every position proves a pattern, which then needs no test. Sums are taken modulo
 * 2^32: a pattern's lanes are all active, so they lie within local memory and are far closer than that. */
#include "compiler/cpu/vector/memory/pattern.h"

enum { MOST_STEPS = 32, MOST_POSITIONS = 256 };

struct evaluation {
    const struct shapes *shapes;
    uint32_t position;
    unsigned budget; /* 0 once it has failed */
};

static uint32_t fail(struct evaluation *evaluation)
{
    evaluation->budget = 0;
    return 0;
}

static uint32_t evaluate(struct evaluation *evaluation, LLVMValueRef value, bool is_term);

static uint32_t evaluate_gep(struct evaluation *evaluation, LLVMValueRef gep)
{
    uint32_t sum = evaluate(evaluation, LLVMGetOperand(gep, 0), true);
    for (unsigned i = 1; i < data_operand_count(gep); i++) {
        struct gep_step step = gep_step(gep, i);
        sum += step.index ? evaluate(evaluation, step.index, true) * (uint32_t)step.scale : 0;
    }
    return sum;
}

static uint32_t evaluate_operation(struct evaluation *evaluation, LLVMValueRef value, bool is_term)
{
    LLVMOpcode opcode = is_exact_sum(value, true) ? LLVMAdd : opcode_of(value);
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    int64_t number = 0;
    if (opcode == LLVMAdd || opcode == LLVMSub) {
        uint32_t first = evaluate(evaluation, left, is_term), second = evaluate(evaluation, right, is_term);
        return opcode == LLVMAdd ? first + second : first - second;
    }
    bool is_shift = opcode == LLVMShl || opcode == LLVMLShr;
    if (!constant_integer(right, &number) || (is_shift && (uint64_t)number >= 32))
        return fail(evaluation);
    switch (opcode) {
    case LLVMMul:
        return evaluate(evaluation, left, is_term) * (uint32_t)number;
    case LLVMShl:
        return evaluate(evaluation, left, is_term) << number;
    case LLVMAnd:
        return evaluate(evaluation, left, false) & (uint32_t)number;
    case LLVMXor:
        return evaluate(evaluation, left, false) ^ (uint32_t)number;
    case LLVMLShr:
        return bit_width(LLVMTypeOf(value)) == 32 ? evaluate(evaluation, left, false) >> number : fail(evaluation);
    default:
        return fail(evaluation);
    }
}

/* The low 32 bits. Those of a term of the address may be off by something uniform. */
static uint32_t evaluate(struct evaluation *evaluation, LLVMValueRef value, bool is_term)
{
    int64_t number = 0;
    if (!evaluation->budget || bit_width(LLVMTypeOf(value)) < 32)
        return fail(evaluation);
    evaluation->budget--;
    if (value == LLVMGetParam(evaluation->shapes->cfg->function, ITEM_LOCAL_ID))
        return evaluation->position;
    if (constant_integer(value, &number) || (is_term && is_uniform(shape_of(evaluation->shapes, value))))
        return (uint32_t)number;
    if (LLVMIsAGetElementPtrInst(value))
        return evaluate_gep(evaluation, value);
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc)
        return evaluate(evaluation, LLVMGetOperand(value, 0), is_term);
    return LLVMIsABinaryOperator(value) ? evaluate_operation(evaluation, value, is_term) : fail(evaluation);
}

int64_t pattern_offset(const struct lane_pattern *pattern, unsigned lane)
{
    return (int64_t)(pattern->steps[lane] * pattern->spacing) * (pattern->has_records ? 1 : pattern->address.scale);
}

bool is_pattern_certain(const struct shapes *shapes, LLVMValueRef pointer, const struct lane_pattern *pattern,
                        unsigned width)
{
    unsigned count = shapes->request.position_count;
    if (address_space_of(pointer) != SPACE_LOCAL || count == 0 || count > MOST_POSITIONS)
        return false;
    uint32_t start = 0;
    for (unsigned position = 0; position < count; position++) {
        struct evaluation evaluation = {shapes, position, MOST_STEPS};
        uint32_t own = evaluate(&evaluation, pointer, true) - (uint32_t)pattern_offset(pattern, position % width);
        if (!evaluation.budget || (position % width && own != start))
            return false;
        start = own;
    }
    return true;
}
