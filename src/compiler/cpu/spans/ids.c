/* The ids are the digits of the position. With rows of 4, x = position % 4 and y = position / 4. Most kernels put them
 * together again, as in y * 4 + x, and any such sum has the same value for x = position and y = 0. Those are just what
 * the parameters hold, so a sum of that kind goes back to using them, and is linear. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/spans/spans.h"

enum { MOST_DEPTH = 6, MOST_IDS = 9 };

struct id {
    LLVMValueRef parameter, value;
    unsigned digit;
    bool is_local; /* so both are small, and can be extended */
};

struct deriver {
    struct backend *backend;
    LLVMValueRef function;
    const struct span *span;
    struct id ids[MOST_IDS];
    unsigned id_count;
};

/* What a step of each digit adds to a value, modulo its type. */
struct weights {
    uint64_t of[3];
};

static const struct id *find_id(const struct deriver *deriver, LLVMValueRef value)
{
    for (const struct id *id = deriver->ids; id < deriver->ids + deriver->id_count; id++)
        if (id->value == value)
            return id;
    return NULL;
}

/* What the value is a sum of: this many times that operand. It is 0 for a value that is no sum. */
static uint64_t factor_of(const struct deriver *deriver, LLVMValueRef value, unsigned operand)
{
    int64_t number = 0;
    const struct id *id = find_id(deriver, LLVMGetOperand(value, 0));
    switch (is_exact_sum(value, true) ? LLVMAdd : opcode_of(value)) {
    case LLVMAdd:
    case LLVMTrunc:
        return 1;
    case LLVMSub:
        return operand ? UINT64_MAX : 1;
    case LLVMMul:
        return constant_integer(LLVMGetOperand(value, !operand), &number) ? number : 0;
    case LLVMShl:
        return !operand && constant_integer(LLVMGetOperand(value, 1), &number) && (uint64_t)number < 64
                   ? UINT64_C(1) << number
                   : 0;
    case LLVMZExt:
    case LLVMSExt:
        return id && id->is_local;
    case LLVMGetElementPtr:
        if (operand == 0)
            return 1;
        return LLVMTypeOf(LLVMGetOperand(value, operand)) == deriver->backend->i64 && gep_step(value, operand).index
                   ? gep_step(value, operand).scale
                   : 0;
    default:
        return 0;
    }
}

static bool may_be_sum(LLVMValueRef value, unsigned depth)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return depth < MOST_DEPTH && LLVMIsAInstruction(value) && data_operand_count(value) &&
           (has_kind(type, LLVMPointerTypeKind) || (has_kind(type, LLVMIntegerTypeKind) && bit_width(type) <= 64));
}

static struct weights weigh(const struct deriver *deriver, LLVMValueRef value, unsigned depth)
{
    struct weights sum = {0};
    const struct id *id = find_id(deriver, value);
    if (id)
        sum.of[id->digit] = 1;
    for (unsigned i = 0; !id && may_be_sum(value, depth) && i < data_operand_count(value); i++) {
        uint64_t factor = factor_of(deriver, value, i);
        struct weights term = factor ? weigh(deriver, LLVMGetOperand(value, i), depth + 1) : (struct weights){0};
        for (unsigned digit = 0; digit < 3; digit++)
            sum.of[digit] += factor * term.of[digit];
    }
    return sum;
}

static bool counts_positions(const struct deriver *deriver, struct weights weights)
{
    for (unsigned digit = 1; digit < deriver->span->digit_count; digit++)
        if (weights.of[digit] != weights.of[digit - 1] * deriver->span->size[digit - 1])
            return false;
    return weights.of[0] != 0;
}

/* The same sum of the parameters. Its terms may overflow where the original's did not, so it has no flags. */
static LLVMValueRef build_from_parameters(const struct deriver *deriver, LLVMValueRef value, unsigned depth)
{
    LLVMBuilderRef builder = deriver->backend->builder;
    if (find_id(deriver, value))
        return find_id(deriver, value)->parameter;
    struct weights weights = weigh(deriver, value, depth);
    if (!(weights.of[0] | weights.of[1] | weights.of[2]))
        return value;
    unsigned count = data_operand_count(value);
    LLVMValueRef *operands = list_operands(deriver->backend, value);
    for (unsigned i = 0; i < count; i++)
        if (factor_of(deriver, value, i))
            operands[i] = build_from_parameters(deriver, operands[i], depth + 1);
    if (LLVMIsAGetElementPtrInst(value))
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), operands[0], operands + 1, count - 1, "");
    if (LLVMIsACastInst(value))
        return LLVMBuildCast(builder, opcode_of(value), operands[0], LLVMTypeOf(value), "");
    return LLVMBuildBinOp(builder, opcode_of(value) == LLVMOr ? LLVMAdd : opcode_of(value), operands[0], operands[1],
                          "");
}

static void restore_sums(const struct deriver *deriver)
{
    FOR_EACH_IN_FUNCTION (sum, deriver->function) {
        if (!may_be_sum(sum, 0) || find_id(deriver, sum) || !counts_positions(deriver, weigh(deriver, sum, 0)))
            continue;
        build_before(deriver->backend, sum);
        LLVMReplaceAllUsesWith(sum, build_from_parameters(deriver, sum, 0));
    }
}

/* It stands for the parameter until define_id, so that the definitions can use the parameters themselves. */
static void add_id(struct deriver *deriver, unsigned number, unsigned digit)
{
    LLVMValueRef parameter = LLVMGetParam(deriver->function, number);
    LLVMValueRef value = LLVMBuildFreeze(deriver->backend->builder, LLVMGetPoison(LLVMTypeOf(parameter)), "");
    LLVMReplaceAllUsesWith(parameter, value);
    deriver->ids[deriver->id_count++] = (struct id){parameter, value, digit, number < ITEM_LOCAL_ID + 3};
}

static void define_id(const struct deriver *deriver, const struct id *id)
{
    struct backend *backend = deriver->backend;
    LLVMBuilderRef builder = backend->builder;
    const struct span *span = deriver->span;
    LLVMTypeRef type = LLVMTypeOf(id->parameter);
    LLVMValueRef position = LLVMGetParam(deriver->function, ITEM_LOCAL_ID), value = position, first = id->parameter;
    build_before(backend, id->value);
    for (unsigned digit = 0; digit < id->digit; digit++)
        value = LLVMBuildUDiv(builder, value, constant_of(backend->i32, span->size[digit]), "");
    if (id->digit + 1 < span->digit_count)
        value = LLVMBuildURem(builder, value, constant_of(backend->i32, span->size[id->digit]), "");
    /* Left to LLVM, the uniform difference would be mixed with the digit. */
    if (id->digit == 0 && !id->is_local)
        first =
            LLVMBuildFreeze(builder, LLVMBuildSub(builder, first, LLVMBuildZExt(builder, position, type, ""), ""), "");
    if (!id->is_local)
        value = LLVMBuildAdd(builder, first, LLVMBuildZExt(builder, value, type, ""), "");
    replace_instruction(id->value, value);
}

static void assume(const struct deriver *deriver, unsigned number, uint64_t value)
{
    LLVMValueRef parameter = LLVMGetParam(deriver->function, number);
    LLVMReplaceAllUsesWith(parameter, constant_of(LLVMTypeOf(parameter), (int64_t)value));
}

static void assume_sizes(const struct deriver *deriver)
{
    const struct span *span = deriver->span;
    for (unsigned d = 0; d < 3 && span->size[d]; d++) {
        if (span->kind == SPAN_ROWS_OF_RANGE) {
            assume(deriver, ITEM_GLOBAL_SIZE + d, span->size[d]);
            continue;
        }
        assume(deriver, ITEM_LOCAL_SIZE + d, span->size[d]);
        assume(deriver, ITEM_ENQUEUED_SIZE + d, span->size[d]);
        if (span->size[d] == 1)
            assume(deriver, ITEM_LOCAL_ID + d, 0);
    }
}

void derive_spanned_ids(struct backend *backend, const struct item *item)
{
    struct deriver deriver = {backend, item->function, .span = &item->span};
    assume_sizes(&deriver);
    optimize_function(backend, item->function, "sccp," TIDY);
    build_before(backend, first_in_function(item->function));
    if (item->span.kind == SPAN_GROUPS) {
        add_id(&deriver, ITEM_LOCAL_ID, 0);
        add_id(&deriver, ITEM_GROUP_ID, 1);
    }
    for (unsigned d = 0; item->span.kind != SPAN_GROUPS && d < item->span.digit_count; d++) {
        add_id(&deriver, ITEM_LOCAL_ID + d, d);
        add_id(&deriver, ITEM_GLOBAL_ID + d, d);
        add_id(&deriver, ITEM_NARROW_GLOBAL_ID + d, d);
    }
    restore_sums(&deriver);
    for (unsigned i = 0; i < deriver.id_count; i++)
        define_id(&deriver, &deriver.ids[i]);
}
