/* No CPU level computes with halves, so each operation widens its operands to floats and rounds its result. A float has
 * more than twice a half's digits, so that rounds as one operation on halves would. This comes last, since LLVM's
 * optimiser would undo it. LLVM's own expansion calls a library, or goes lane by lane. */
#include "compiler/cpu/passes.h"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET_NAN = 0x7e00,
    HALF_LEAST_NORMAL = 0x400,
    EXTRA_DIGITS = 23 - 10,
    REBIAS = (127 - 15) << 23,
    FLOAT_QUIET = 1 << 22,
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_OF_LEAST_NORMAL = REBIAS + (1 << 23),
    FLOAT_OF_OVERFLOW = (127 + 16) << 23,
    FLOAT_OF_SUBNORMAL_SHIFT = 126 << 23, /* 0.5, whose last digit is worth the least half */
    DOUBLE_EXTRA_DIGITS = (1 << (52 - 23)) - 1
};

static LLVMTypeRef floats_like(struct backend *backend, LLVMValueRef value)
{
    return type_like(LLVMTypeOf(value), LLVMFloatTypeInContext(backend->context));
}

static LLVMTypeRef integers_like(struct backend *backend, LLVMValueRef value, unsigned bits)
{
    return type_like(LLVMTypeOf(value), LLVMIntTypeInContext(backend->context, bits));
}

static LLVMValueRef bits_of(struct backend *backend, LLVMValueRef real)
{
    unsigned bits = bit_width(component_type(LLVMTypeOf(real), 0));
    return LLVMBuildBitCast(backend->builder, real, integers_like(backend, real, bits), "");
}

static LLVMValueRef as_floats(struct backend *backend, LLVMValueRef bits)
{
    return LLVMBuildBitCast(backend->builder, bits, floats_like(backend, bits), "");
}

static LLVMValueRef apply(struct backend *backend, LLVMOpcode opcode, LLVMValueRef value, int64_t number)
{
    return LLVMBuildBinOp(backend->builder, opcode, value, constant_of(LLVMTypeOf(value), number), "");
}

static LLVMValueRef choose_below(struct backend *backend, LLVMValueRef value, int64_t bound, LLVMValueRef below,
                                 LLVMValueRef otherwise)
{
    LLVMValueRef test = LLVMBuildICmp(backend->builder, LLVMIntSLT, value, constant_of(LLVMTypeOf(value), bound), "");
    return LLVMBuildSelect(backend->builder, test, below, otherwise, "");
}

/* A half's exponent and digits where a float has them, and its sign. */
static LLVMValueRef spread_bits(struct backend *backend, LLVMValueRef half, LLVMValueRef *sign)
{
    LLVMValueRef bits = LLVMBuildSExt(backend->builder, bits_of(backend, half), integers_like(backend, half, 32), "");
    *sign = apply(backend, LLVMAnd, bits, INT32_MIN);
    return apply(backend, LLVMShl, apply(backend, LLVMAnd, bits, HALF_SIGN - 1), EXTRA_DIGITS);
}

/* Both conversions give the bits that the instructions do, a NaN's included. Flushing subnormals changes neither. */
static LLVMValueRef widen(struct backend *backend, LLVMValueRef half)
{
    LLVMBuilderRef builder = backend->builder;
    if (backend->target->converts_halves)
        return LLVMBuildFPExt(builder, half, floats_like(backend, half), "");
    LLVMValueRef sign, digits = spread_bits(backend, half, &sign);
    LLVMValueRef least = as_floats(backend, constant_of(LLVMTypeOf(digits), FLOAT_OF_LEAST_NORMAL));
    LLVMValueRef raised = as_floats(backend, apply(backend, LLVMAdd, digits, FLOAT_OF_LEAST_NORMAL));
    LLVMValueRef bits = apply(backend, LLVMOr, digits, FLOAT_INFINITY);
    bits = choose_below(backend, digits, (HALF_INFINITY << EXTRA_DIGITS) + 1, bits,
                        apply(backend, LLVMOr, bits, FLOAT_QUIET));
    bits = choose_below(backend, digits, HALF_INFINITY << EXTRA_DIGITS, apply(backend, LLVMAdd, digits, REBIAS), bits);
    bits = choose_below(backend, digits, HALF_LEAST_NORMAL << EXTRA_DIGITS,
                        bits_of(backend, LLVMBuildFSub(builder, raised, least, "")), bits);
    return as_floats(backend, LLVMBuildOr(builder, bits, sign, ""));
}

static LLVMValueRef narrow(struct backend *backend, LLVMValueRef real, LLVMTypeRef type)
{
    LLVMBuilderRef builder = backend->builder;
    if (backend->target->converts_halves)
        return LLVMBuildFPTrunc(builder, real, type, "");
    LLVMValueRef whole = bits_of(backend, real), size = apply(backend, LLVMAnd, whole, INT32_MAX);
    LLVMValueRef kept = apply(backend, LLVMLShr, size, EXTRA_DIGITS);
    LLVMValueRef to_even = LLVMBuildAdd(builder, size, apply(backend, LLVMAnd, kept, 1), "");
    LLVMValueRef normal = apply(backend, LLVMAdd, to_even, (1 << (EXTRA_DIGITS - 1)) - 1 - REBIAS);
    LLVMValueRef shift = as_floats(backend, constant_of(LLVMTypeOf(size), FLOAT_OF_SUBNORMAL_SHIFT));
    LLVMValueRef subnormal = bits_of(backend, LLVMBuildFAdd(builder, as_floats(backend, size), shift, ""));

    LLVMValueRef bits = apply(backend, LLVMOr, apply(backend, LLVMAnd, kept, HALF_SIGN - 1), HALF_QUIET_NAN);
    bits = choose_below(backend, size, FLOAT_INFINITY + 1, constant_of(LLVMTypeOf(size), HALF_INFINITY), bits);
    bits = choose_below(backend, size, FLOAT_OF_OVERFLOW, apply(backend, LLVMLShr, normal, EXTRA_DIGITS), bits);
    bits = choose_below(backend, size, FLOAT_OF_LEAST_NORMAL, subnormal, bits);
    bits = LLVMBuildOr(builder, bits, apply(backend, LLVMAnd, apply(backend, LLVMLShr, whole, 16), HALF_SIGN), "");
    return LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, bits, integers_like(backend, real, 16), ""), type, "");
}

/* The float's last digit records whether any was lost, so that rounding again cannot go wrong. */
static LLVMValueRef round_to_odd(struct backend *backend, LLVMValueRef real)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef bits = bits_of(backend, real);
    LLVMValueRef lost =
        apply(backend, LLVMAdd, apply(backend, LLVMAnd, bits, DOUBLE_EXTRA_DIGITS), DOUBLE_EXTRA_DIGITS);
    bits = apply(backend, LLVMAnd, LLVMBuildOr(builder, bits, lost, ""), ~(int64_t)DOUBLE_EXTRA_DIGITS);
    return LLVMBuildFPTrunc(builder, LLVMBuildBitCast(builder, bits, LLVMTypeOf(real), ""), floats_like(backend, real),
                            "");
}

/* A float of the same class, so subnormal if the half is. */
static LLVMValueRef build_classmate(struct backend *backend, LLVMValueRef half)
{
    LLVMValueRef sign, digits = spread_bits(backend, half, &sign);
    digits = choose_below(backend, digits, HALF_INFINITY << EXTRA_DIGITS, digits,
                          apply(backend, LLVMOr, digits, FLOAT_INFINITY));
    return as_floats(backend, LLVMBuildOr(backend->builder, digits, sign, ""));
}

static LLVMValueRef lower_cast(struct backend *backend, LLVMValueRef cast)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef operand = LLVMGetOperand(cast, 0);
    LLVMOpcode opcode = opcode_of(cast);
    if (is_half(LLVMTypeOf(operand)))
        return opcode == LLVMFPExt ? LLVMBuildFPCast(builder, widen(backend, operand), LLVMTypeOf(cast), "")
                                   : LLVMBuildCast(builder, opcode, widen(backend, operand), LLVMTypeOf(cast), "");
    if (opcode != LLVMFPTrunc)
        operand = LLVMBuildCast(builder, opcode, operand, floats_like(backend, cast), "");
    else if (has_kind(component_type(LLVMTypeOf(operand), 0), LLVMDoubleTypeKind))
        operand = round_to_odd(backend, operand);
    return narrow(backend, operand, LLVMTypeOf(cast));
}

/* These change the sign alone, even a NaN's. */
static LLVMValueRef lower_sign_change(struct backend *backend, LLVMValueRef change)
{
    LLVMValueRef bits = bits_of(backend, LLVMGetOperand(change, 0));
    bits = opcode_of(change) == LLVMFNeg ? apply(backend, LLVMXor, bits, HALF_SIGN)
                                         : apply(backend, LLVMAnd, bits, HALF_SIGN - 1);
    if (primitive_of(change) == PRIMITIVE_COPYSIGN)
        bits = LLVMBuildOr(backend->builder, bits,
                           apply(backend, LLVMAnd, bits_of(backend, LLVMGetOperand(change, 1)), HALF_SIGN), "");
    return LLVMBuildBitCast(backend->builder, bits, LLVMTypeOf(change), "");
}

static LLVMValueRef lower_call(struct backend *backend, LLVMValueRef call)
{
    const struct primitive *primitive = called_primitive(call);
    if (primitive->id == PRIMITIVE_FABS || primitive->id == PRIMITIVE_COPYSIGN)
        return lower_sign_change(backend, call);
    if (primitive->id != PRIMITIVE_IS_FPCLASS && primitive->wide_form != WIDE_LANEWISE)
        return NULL;
    LLVMValueRef *operands = list_operands(backend, call);
    LLVMTypeRef overloads[] = {floats_like(backend, call), NULL};
    if (primitive->id == PRIMITIVE_IS_FPCLASS) {
        operands[0] = build_classmate(backend, operands[0]);
        return build_intrinsic(backend, primitive->name, overloads, operands);
    }
    for (unsigned i = 0; i < data_operand_count(call); i++)
        operands[i] = widen(backend, operands[i]);
    return narrow(backend, build_intrinsic(backend, primitive->name, overloads, operands), LLVMTypeOf(call));
}

/* NULL for an instruction that only moves halves. */
static LLVMValueRef lower_operation(struct backend *backend, LLVMValueRef operation)
{
    LLVMOpcode opcode = opcode_of(operation);
    if (opcode == LLVMFNeg)
        return lower_sign_change(backend, operation);
    if (opcode == LLVMCall)
        return lower_call(backend, operation);
    if (LLVMIsACastInst(operation) && opcode != LLVMBitCast)
        return lower_cast(backend, operation);
    if (opcode != LLVMFCmp && !LLVMIsABinaryOperator(operation))
        return NULL;
    LLVMValueRef x = widen(backend, LLVMGetOperand(operation, 0)), y = widen(backend, LLVMGetOperand(operation, 1));
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(backend->builder, LLVMGetFCmpPredicate(operation), x, y, "");
    return narrow(backend, LLVMBuildBinOp(backend->builder, opcode, x, y, ""), LLVMTypeOf(operation));
}

void lower_halves(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (!is_half(LLVMTypeOf(instruction)) &&
            !(LLVMGetNumOperands(instruction) && is_half(LLVMTypeOf(LLVMGetOperand(instruction, 0)))))
            continue;
        build_before(backend, instruction);
        LLVMValueRef lowered = lower_operation(backend, instruction);
        if (lowered)
            replace_instruction(instruction, lowered);
    }
}
