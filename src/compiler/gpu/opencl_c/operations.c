/* Arithmetic, comparisons and conversions. Integers wrap around because they are unsigned. An operation is signed only
 * if it must be, or if it makes an index or counts a loop: see semantics/overflow.c. */
#include "compiler/gpu/opencl_c/writer.h"

static const struct {
    const char *symbol;
    enum number_kind kind;
} operators[] = {
    [LLVMAdd] = {"+", NUMBER_UNSIGNED},  [LLVMSub] = {"-", NUMBER_UNSIGNED},  [LLVMMul] = {"*", NUMBER_UNSIGNED},
    [LLVMUDiv] = {"/", NUMBER_UNSIGNED}, [LLVMSDiv] = {"/", NUMBER_SIGNED},   [LLVMURem] = {"%", NUMBER_UNSIGNED},
    [LLVMSRem] = {"%", NUMBER_SIGNED},   [LLVMShl] = {"<<", NUMBER_UNSIGNED}, [LLVMLShr] = {">>", NUMBER_UNSIGNED},
    [LLVMAShr] = {">>", NUMBER_SIGNED},  [LLVMAnd] = {"&", NUMBER_UNSIGNED},  [LLVMOr] = {"|", NUMBER_UNSIGNED},
    [LLVMXor] = {"^", NUMBER_UNSIGNED},  [LLVMFAdd] = {"+", NUMBER_FLOAT},    [LLVMFSub] = {"-", NUMBER_FLOAT},
    [LLVMFMul] = {"*", NUMBER_FLOAT},    [LLVMFDiv] = {"/", NUMBER_FLOAT},
};

static struct expression refuse_computation(struct writer *writer)
{
    return refuse_text(writer, "an operation of this kind, such as one on 128 bits", NULL);
}

/* The type that an operand has already, which spares a conversion. */
static struct c_type present_type(struct writer *writer, LLVMValueRef operation, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(operation, index);
    return LLVMIsAConstant(operand) ? c_type_of(writer, operand) : expression_of(writer, operand).type;
}

static struct expression write_binary(struct writer *writer, LLVMValueRef operation, LLVMOpcode opcode)
{
    bool is_bitwise = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
    if (is_wide(LLVMTypeOf(operation)) || (is_truth(LLVMTypeOf(operation)) && !is_bitwise))
        return refuse_computation(writer);
    struct c_type type = is_bitwise ? present_type(writer, operation, 0)
                                    : with_kind(c_type_of(writer, operation), operators[opcode].kind);
    bool is_promoted = type.number.kind != NUMBER_FLOAT && type.number.width == 1 && type.number.bits < 32;
    if ((opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) && type.number.width == 1 && !is_promoted &&
        LLVMIsAInstruction(operation) && LLVMGetNSW(operation))
        type = with_kind(type, NUMBER_SIGNED);
    const char *left = operand_as(writer, operation, 0, type), *right = operand_as(writer, operation, 1, type);
    if (!is_promoted || type.number.bits == 1)
        return (struct expression){TEXT("(%s %s %s)", left, operators[opcode].symbol, right), type};
    /* C would compute in int, which a product of two ushorts can overflow. */
    return (struct expression){TEXT("((%s)(%s%s %s %s))", type_name(writer, type),
                                    type.number.kind == NUMBER_UNSIGNED ? "(uint)" : "", left, operators[opcode].symbol,
                                    right),
                               type};
}

static struct c_type truth_for(struct c_type compared)
{
    if (compared.spaces || compared.number.width == 1)
        return number_of(NUMBER_UNSIGNED, 1, 1);
    return number_of(NUMBER_SIGNED, compared.number.bits, compared.number.width);
}

static unsigned spaces_unless_null(struct writer *writer, LLVMValueRef pointer)
{
    return LLVMIsAConstantPointerNull(pointer) ? 0 : spaces_of(writer, pointer);
}

static struct expression compare_integers(struct writer *writer, LLVMValueRef comparison)
{
    static const char *const symbols[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef left = LLVMGetOperand(comparison, 0), right = LLVMGetOperand(comparison, 1);
    struct c_type type = present_type(writer, comparison, 0);
    if (is_wide(LLVMTypeOf(left)) || (is_truth(LLVMTypeOf(left)) && predicate > LLVMIntNE))
        return refuse_computation(writer);
    if (type.spaces) {
        unsigned spaces = spaces_unless_null(writer, left) | spaces_unless_null(writer, right);
        type = bytes_in(spaces ? spaces : IN_GLOBAL);
    } else if (predicate > LLVMIntNE) {
        type = with_kind(type, predicate >= LLVMIntSGT ? NUMBER_SIGNED : NUMBER_UNSIGNED);
    }
    const char *first = value_as(writer, left, type), *second = value_as(writer, right, type);
    return (struct expression){TEXT("(%s %s %s)", first, symbols[predicate - LLVMIntEQ], second), truth_for(type)};
}

/* A predicate that holds for NaNs is the opposite of one that does not. */
static struct expression compare_reals(struct writer *writer, LLVMValueRef comparison)
{
    static const char *const symbols[] = {
        [LLVMRealOEQ] = "==", [LLVMRealOGT] = ">", [LLVMRealOGE] = ">=", [LLVMRealOLT] = "<", [LLVMRealOLE] = "<="};
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(comparison);
    bool is_opposite = predicate >= LLVMRealUNO;
    predicate = is_opposite ? LLVMRealPredicateTrue - predicate : predicate;
    struct c_type type = present_type(writer, comparison, 0);
    const char *left = operand_as(writer, comparison, 0, type), *right = operand_as(writer, comparison, 1, type);
    const char *text = predicate == LLVMRealONE              ? TEXT("islessgreater(%s, %s)", left, right)
                       : predicate == LLVMRealORD            ? TEXT("isordered(%s, %s)", left, right)
                       : predicate == LLVMRealPredicateFalse ? TEXT("(%s < %s)", left, left)
                                                             : TEXT("(%s %s %s)", left, symbols[predicate], right);
    return (struct expression){is_opposite ? TEXT("(!%s)", text) : text, truth_for(type)};
}

static struct expression write_choice(struct writer *writer, LLVMValueRef choice)
{
    struct c_type type = c_type_of(writer, choice);
    if (!type.spaces)
        type = present_type(writer, choice, LLVMIsAConstant(LLVMGetOperand(choice, 1)) ? 2 : 1);
    if (type.opaque)
        return refuse_text(writer, "a choice between images, samplers or events", NULL);
    bool is_by_lane = lane_count(LLVMTypeOf(LLVMGetOperand(choice, 0))) > 1;
    const char *condition = operand_as(writer, choice, 0, truth_for(is_by_lane ? type : bytes_in(IN_GLOBAL)));
    const char *yes = operand_as(writer, choice, 1, type), *no = operand_as(writer, choice, 2, type);
    if (is_by_lane)
        return (struct expression){TEXT("select(%s, %s, %s)", no, yes, condition), type};
    bool is_promoted = !type.spaces && type.number.width == 1 && type.number.bits < 32 && type.number.bits > 1;
    const char *text = TEXT("(%s ? %s : %s)", condition, yes, no);
    return (struct expression){is_promoted ? TEXT("((%s)%s)", type_name(writer, type), text) : text, type};
}

static struct expression convert_value(struct writer *writer, const char *text, struct c_type type)
{
    return (struct expression){
        TEXT(type.number.width == 1 ? "((%s)%s)" : "convert_%s(%s)", type_name(writer, type), text), type};
}

/* True is 1, or -1 if it is signed. */
static struct expression extend_truth(struct writer *writer, LLVMValueRef cast, enum number_kind kind)
{
    struct c_type type = c_type_of(writer, cast);
    struct c_type mask = number_of(NUMBER_SIGNED, type.number.bits, type.number.width);
    const char *truth = operand_as(writer, cast, 0, truth_for(type));
    if ((kind == NUMBER_SIGNED) == (type.number.width == 1))
        truth = TEXT("(-%s)", truth);
    if (type.number.width > 1 && type.number.kind != NUMBER_FLOAT)
        return (struct expression){truth, mask};
    return convert_value(writer, truth, with_kind(type, NUMBER_SIGNED));
}

static struct expression write_conversion(struct writer *writer, LLVMValueRef cast, enum number_kind from,
                                          enum number_kind to)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (is_wide(LLVMTypeOf(cast)) || is_wide(LLVMTypeOf(source)))
        return refuse_computation(writer);
    if (is_truth(LLVMTypeOf(source)))
        return extend_truth(writer, cast, from);
    struct c_type type = with_kind(c_type_of(writer, source), from);
    const char *text = value_as(writer, source, type);
    if (!is_truth(LLVMTypeOf(cast)))
        return convert_value(writer, text, with_kind(c_type_of(writer, cast), to));
    if (from == NUMBER_FLOAT)
        return refuse_computation(writer);
    const char *name = type_name(writer, type);
    return (struct expression){TEXT("((%s & (%s)1) != (%s)0)", text, name, name), truth_for(type)};
}

static struct expression write_reinterpretation(struct writer *writer, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (is_truth(LLVMTypeOf(cast)) || is_truth(LLVMTypeOf(source)))
        return refuse_computation(writer);
    struct c_type type = c_type_of(writer, cast);
    return (struct expression){convert_to(writer, expression_of(writer, source), type), type};
}

static struct expression write_space_cast(struct writer *writer, LLVMValueRef cast)
{
    struct expression source = expression_of(writer, LLVMGetOperand(cast, 0));
    struct c_type type = c_type_of(writer, cast);
    return source.type.spaces == type.spaces ? source : (struct expression){convert_to(writer, source, type), type};
}

static struct expression pointer_to_integer(struct writer *writer, LLVMValueRef cast)
{
    struct c_type stored = stored_c_type(writer, LLVMTypeOf(LLVMGetOperand(cast, 0)));
    const char *text = operand_as(writer, cast, 0, stored);
    if (is_wide(LLVMTypeOf(cast)) || is_truth(LLVMTypeOf(cast)))
        return refuse_computation(writer);
    return convert_value(writer, is_tagged(stored.spaces) ? text : TEXT("(size_t)%s", text), c_type_of(writer, cast));
}

static struct expression integer_to_pointer(struct writer *writer, LLVMValueRef cast)
{
    struct c_type type = c_type_of(writer, cast);
    const char *text = operand_as(writer, cast, 0, c_type_of(writer, LLVMGetOperand(cast, 0)));
    return convert_value(writer, is_tagged(type.spaces) ? text : TEXT("(size_t)%s", text), type);
}

static struct expression write_with_one_operand(struct writer *writer, LLVMValueRef operation, const char *before)
{
    struct c_type type = c_type_of(writer, operation);
    return (struct expression){TEXT("(%s%s)", before, operand_as(writer, operation, 0, type)), type};
}

struct expression write_computation(struct writer *writer, LLVMValueRef operation)
{
    LLVMOpcode opcode = LLVMIsAConstantExpr(operation) ? LLVMGetConstOpcode(operation) : opcode_of(operation);
    if (opcode < COUNT_OF(operators) && operators[opcode].symbol)
        return write_binary(writer, operation, opcode);
    switch (opcode) {
    case LLVMFNeg:
        return write_with_one_operand(writer, operation, "-");
    case LLVMFreeze:
        return write_with_one_operand(writer, operation, "");
    case LLVMICmp:
        return compare_integers(writer, operation);
    case LLVMFCmp:
        return compare_reals(writer, operation);
    case LLVMSelect:
        return write_choice(writer, operation);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMUIToFP:
        return write_conversion(writer, operation, NUMBER_UNSIGNED, NUMBER_UNSIGNED);
    case LLVMSExt:
    case LLVMSIToFP:
        return write_conversion(writer, operation, NUMBER_SIGNED, NUMBER_SIGNED);
    case LLVMFPToUI:
    case LLVMFPExt:
    case LLVMFPTrunc:
        return write_conversion(writer, operation, NUMBER_FLOAT, NUMBER_UNSIGNED);
    case LLVMFPToSI:
        return write_conversion(writer, operation, NUMBER_FLOAT, NUMBER_SIGNED);
    case LLVMBitCast:
        return write_reinterpretation(writer, operation);
    case LLVMAddrSpaceCast:
        return write_space_cast(writer, operation);
    case LLVMPtrToInt:
        return pointer_to_integer(writer, operation);
    case LLVMIntToPtr:
        return integer_to_pointer(writer, operation);
    case LLVMGetElementPtr:
        return write_offset(writer, operation);
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return write_lane_operation(writer, operation, opcode);
    case LLVMExtractValue:
        return write_exchange_result(writer, operation);
    default:
        return refuse_computation(writer);
    }
}
