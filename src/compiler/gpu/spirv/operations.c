/* LLVM's instructions as SPIR-V's, which keeps Booleans apart from integers. */
#include "compiler/analysis/parameters.h"
#include "compiler/gpu/spirv/writer.h"
#include "compiler/support/memory.h"

/* Instructions that take the same operands in both. */
static const SpvOp plain_operations[] = {
    [LLVMFNeg] = SpvOpFNegate,
    [LLVMAdd] = SpvOpIAdd,
    [LLVMFAdd] = SpvOpFAdd,
    [LLVMSub] = SpvOpISub,
    [LLVMFSub] = SpvOpFSub,
    [LLVMMul] = SpvOpIMul,
    [LLVMFMul] = SpvOpFMul,
    [LLVMUDiv] = SpvOpUDiv,
    [LLVMSDiv] = SpvOpSDiv,
    [LLVMFDiv] = SpvOpFDiv,
    [LLVMURem] = SpvOpUMod,
    [LLVMSRem] = SpvOpSRem,
    [LLVMFRem] = SpvOpFRem,
    [LLVMShl] = SpvOpShiftLeftLogical,
    [LLVMLShr] = SpvOpShiftRightLogical,
    [LLVMAShr] = SpvOpShiftRightArithmetic,
    [LLVMAnd] = SpvOpBitwiseAnd,
    [LLVMOr] = SpvOpBitwiseOr,
    [LLVMXor] = SpvOpBitwiseXor,
    [LLVMTrunc] = SpvOpUConvert,
    [LLVMZExt] = SpvOpUConvert,
    [LLVMSExt] = SpvOpSConvert,
    [LLVMFPToUI] = SpvOpConvertFToU,
    [LLVMFPToSI] = SpvOpConvertFToS,
    [LLVMUIToFP] = SpvOpConvertUToF,
    [LLVMSIToFP] = SpvOpConvertSToF,
    [LLVMFPTrunc] = SpvOpFConvert,
    [LLVMFPExt] = SpvOpFConvert,
    [LLVMPtrToInt] = SpvOpConvertPtrToU,
    [LLVMIntToPtr] = SpvOpConvertUToPtr,
    [LLVMBitCast] = SpvOpBitcast,
    [LLVMExtractElement] = SpvOpVectorExtractDynamic,
    [LLVMInsertElement] = SpvOpVectorInsertDynamic,
};

static const SpvOp integer_comparisons[] = {
    [LLVMIntEQ] = SpvOpIEqual,        [LLVMIntNE] = SpvOpINotEqual,
    [LLVMIntUGT] = SpvOpUGreaterThan, [LLVMIntUGE] = SpvOpUGreaterThanEqual,
    [LLVMIntULT] = SpvOpULessThan,    [LLVMIntULE] = SpvOpULessThanEqual,
    [LLVMIntSGT] = SpvOpSGreaterThan, [LLVMIntSGE] = SpvOpSGreaterThanEqual,
    [LLVMIntSLT] = SpvOpSLessThan,    [LLVMIntSLE] = SpvOpSLessThanEqual,
};

static const SpvOp float_comparisons[LLVMRealPredicateTrue + 1] = {
    [LLVMRealOEQ] = SpvOpFOrdEqual,         [LLVMRealONE] = SpvOpFOrdNotEqual,
    [LLVMRealOGT] = SpvOpFOrdGreaterThan,   [LLVMRealOGE] = SpvOpFOrdGreaterThanEqual,
    [LLVMRealOLT] = SpvOpFOrdLessThan,      [LLVMRealOLE] = SpvOpFOrdLessThanEqual,
    [LLVMRealUEQ] = SpvOpFUnordEqual,       [LLVMRealUNE] = SpvOpFUnordNotEqual,
    [LLVMRealUGT] = SpvOpFUnordGreaterThan, [LLVMRealUGE] = SpvOpFUnordGreaterThanEqual,
    [LLVMRealULT] = SpvOpFUnordLessThan,    [LLVMRealULE] = SpvOpFUnordLessThanEqual,
    [LLVMRealORD] = SpvOpOrdered,           [LLVMRealUNO] = SpvOpUnordered,
};

static bool is_boolean(LLVMValueRef value)
{
    LLVMTypeRef type = lane_type(LLVMTypeOf(value));
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

static spirv_id refuse_operation(struct writer *writer, LLVMValueRef operation)
{
    char *text = LLVMPrintValueToString(operation);
    refuse(writer, "LLVM's operation", text);
    LLVMDisposeMessage(text);
    return 0;
}

static spirv_id write_plain(struct writer *writer, LLVMValueRef operation, SpvOp op)
{
    uint32_t operands[3];
    size_t count = (size_t)LLVMGetNumOperands(operation);
    if (op == SpvOpNop || count > COUNT_OF(operands))
        return refuse_operation(writer, operation);
    for (unsigned i = 0; i < count; i++)
        operands[i] = operand_id(writer, operation, i);
    return compute(writer, op, type_id_of(writer, operation), (struct words){operands, count});
}

static void state_fast_math(struct writer *writer, LLVMValueRef instruction, spirv_id id)
{
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
    uint32_t mode = (flags & LLVMFastMathNoNaNs ? SpvFPFastMathModeNotNaNMask : 0) |
                    (flags & LLVMFastMathNoInfs ? SpvFPFastMathModeNotInfMask : 0) |
                    (flags & LLVMFastMathNoSignedZeros ? SpvFPFastMathModeNSZMask : 0) |
                    (flags & LLVMFastMathAllowReciprocal ? SpvFPFastMathModeAllowRecipMask : 0) |
                    (flags == LLVMFastMathAll ? SpvFPFastMathModeFastMask : 0);
    if (mode)
        decorate(writer, WORDS(id, SpvDecorationFPFastMathMode, mode));
}

/* Drivers vectorise by this promise, and Intel's CPU runtime runs some loops too far without it. */
static void state_no_wrap(struct writer *writer, LLVMValueRef instruction, spirv_id id)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if ((opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul) || !LLVMGetNSW(instruction))
        return;
    decorate(writer, WORDS(id, SpvDecorationNoSignedWrap));
    writer->states_no_wrap = true;
}

static spirv_id widen_boolean(struct writer *writer, LLVMValueRef boolean, LLVMTypeRef type, bool is_signed)
{
    return compute(writer, SpvOpSelect, type_id(writer, type),
                   WORDS(value_id(writer, boolean), integer_constant(writer, type, is_signed ? -1 : 1),
                         integer_constant(writer, type, 0)));
}

static LLVMTypeRef integers_like(LLVMValueRef value, unsigned bits)
{
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetValueContext(value), bits);
    unsigned width = lane_count(LLVMTypeOf(value));
    return width == 1 ? integer : LLVMVectorType(integer, width);
}

static spirv_id write_on_booleans(struct writer *writer, LLVMValueRef operation, LLVMOpcode opcode)
{
    LLVMValueRef source = LLVMGetOperand(operation, 0);
    switch (opcode) {
    case LLVMAnd:
    case LLVMMul:
        return write_plain(writer, operation, SpvOpLogicalAnd);
    case LLVMOr:
        return write_plain(writer, operation, SpvOpLogicalOr);
    case LLVMXor:
    case LLVMAdd:
    case LLVMSub:
        return write_plain(writer, operation, SpvOpLogicalNotEqual);
    case LLVMZExt:
    case LLVMSExt:
        return widen_boolean(writer, source, LLVMTypeOf(operation), opcode == LLVMSExt);
    case LLVMUIToFP:
    case LLVMSIToFP:
        return compute(writer, SpvOpConvertSToF, type_id_of(writer, operation),
                       WORDS(widen_boolean(writer, source, integers_like(source, 32), opcode == LLVMSIToFP)));
    default:
        return refuse_operation(writer, operation);
    }
}

static spirv_id write_truncation_to_boolean(struct writer *writer, LLVMValueRef operation)
{
    LLVMValueRef source = LLVMGetOperand(operation, 0);
    spirv_id one = integer_constant(writer, LLVMTypeOf(source), 1);
    spirv_id bit = compute(writer, SpvOpBitwiseAnd, type_id_of(writer, source), WORDS(value_id(writer, source), one));
    return compute(writer, SpvOpIEqual, type_id_of(writer, operation), WORDS(bit, one));
}

static spirv_id as_integer(struct writer *writer, LLVMValueRef value)
{
    if (is_boolean(value))
        return widen_boolean(writer, value, integers_like(value, 32), true);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return compute(writer, SpvOpConvertPtrToU, integer_type(writer, 64), WORDS(find_operand(writer, value).id));
    return value_id(writer, value);
}

static spirv_id write_integer_comparison(struct writer *writer, LLVMValueRef comparison)
{
    return compute(
        writer, integer_comparisons[LLVMGetICmpPredicate(comparison)], type_id_of(writer, comparison),
        WORDS(as_integer(writer, LLVMGetOperand(comparison, 0)), as_integer(writer, LLVMGetOperand(comparison, 1))));
}

static spirv_id write_selection(struct writer *writer, LLVMValueRef selection)
{
    spirv_id condition = operand_id(writer, selection, 0);
    unsigned width = is_wide(LLVMTypeOf(selection)) ? 2 : lane_count(LLVMTypeOf(selection));
    if (lane_count(LLVMTypeOf(LLVMGetOperand(selection, 0))) == 1)
        condition = splat(writer, condition, integer_type(writer, 1), width);
    return compute(writer, SpvOpSelect, type_id_of(writer, selection),
                   WORDS(condition, operand_id(writer, selection, 1), operand_id(writer, selection, 2)));
}

static spirv_id write_shuffle(struct writer *writer, LLVMValueRef shuffle)
{
    uint32_t operands[2 + MAX_LANES] = {operand_id(writer, shuffle, 0), operand_id(writer, shuffle, 1)};
    size_t count = 2;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle) && i < MAX_LANES; i++)
        operands[count++] = (uint32_t)LLVMGetMaskValue(shuffle, i); /* both take -1 for an undefined lane */
    return compute(writer, SpvOpVectorShuffle, type_id_of(writer, shuffle), (struct words){operands, count});
}

/* The index is the last operand, and a literal in SPIR-V where it is known. */
static spirv_id write_lane_access(struct writer *writer, LLVMValueRef access, LLVMOpcode opcode)
{
    LLVMValueRef vector = LLVMGetOperand(access, 0), index = LLVMGetOperand(access, LLVMGetNumOperands(access) - 1);
    if (!LLVMIsAConstantInt(index) || LLVMConstIntGetZExtValue(index) >= lane_count(LLVMTypeOf(vector)))
        return write_plain(writer, access, plain_operations[opcode]);
    uint32_t lane = (uint32_t)LLVMConstIntGetZExtValue(index);
    if (opcode == LLVMExtractElement)
        return compute(writer, SpvOpCompositeExtract, type_id_of(writer, access),
                       WORDS(value_id(writer, vector), lane));
    return compute(writer, SpvOpCompositeInsert, type_id_of(writer, access),
                   WORDS(operand_id(writer, access, 1), value_id(writer, vector), lane));
}

static spirv_id write_member_access(struct writer *writer, LLVMValueRef access, SpvOp op)
{
    struct buffer operands = {0};
    if (op == SpvOpCompositeInsert)
        append_word(&operands, operand_id(writer, access, 1));
    append_word(&operands, operand_id(writer, access, 0));
    for (unsigned i = 0; i < LLVMGetNumIndices(access); i++)
        append_word(&operands, LLVMGetIndices(access)[i]);
    spirv_id id = compute(writer, op, type_id_of(writer, access), words_in(&operands));
    anycl__buffer_free(&operands);
    return id;
}

static spirv_id write_memory_access(struct writer *writer, LLVMValueRef access, bool is_store)
{
    LLVMTypeRef type = access_type(access), stored = stored_type(type);
    if (LLVMIsAtomic(access))
        return refuse_operation(writer, access);
    spirv_id pointer = pointer_to(writer, access_pointer(access), type_id(writer, stored));
    uint32_t flags = SpvMemoryAccessAlignedMask | (LLVMGetVolatile(access) ? SpvMemoryAccessVolatileMask : 0);
    if (is_store) {
        LLVMValueRef value = LLVMGetOperand(access, 0);
        spirv_id id = stored == type ? value_id(writer, value) : widen_boolean(writer, value, stored, false);
        perform(writer, SpvOpStore, WORDS(pointer, id, flags, LLVMGetAlignment(access)));
        return 0;
    }
    spirv_id id = compute(writer, SpvOpLoad, type_id(writer, stored), WORDS(pointer, flags, LLVMGetAlignment(access)));
    if (stored == type)
        return id;
    return compute(writer, SpvOpINotEqual, type_id(writer, type), WORDS(id, integer_constant(writer, stored, 0)));
}

static struct operand write_offset(struct writer *writer, LLVMValueRef offset)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(offset);
    struct buffer operands = {0};
    append_word(&operands, pointer_to(writer, LLVMGetOperand(offset, 0), type_id(writer, type)));
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(offset); i++) {
        LLVMValueRef index = LLVMGetOperand(offset, i);
        append_word(&operands, value_id(writer, index));
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind)
            type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index));
        else if (i > 1)
            type = LLVMGetElementType(type);
    }
    struct operand result = {.pointee = type_id(writer, type)};
    SpvOp op = LLVMIsInBounds(offset) ? SpvOpInBoundsPtrAccessChain : SpvOpPtrAccessChain;
    result.id = compute(writer, op, pointer_type(writer, result.pointee, space_of(offset)), words_in(&operands));
    anycl__buffer_free(&operands);
    return result;
}

static struct operand write_space_cast(struct writer *writer, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    if (LLVMIsAConstantPointerNull(source))
        return find_operand(writer, LLVMConstNull(LLVMTypeOf(cast)));
    struct operand result = find_operand(writer, source);
    spirv_id type = pointer_type(writer, result.pointee ? result.pointee : integer_type(writer, 8), space_of(cast));
    if (space_of(cast) == SPIRV_GENERIC && space_of(source) != SPIRV_CONSTANT)
        result.id = compute(writer, SpvOpPtrCastToGeneric, type, WORDS(result.id));
    else if (space_of(source) == SPIRV_GENERIC && space_of(cast) != SPIRV_CONSTANT)
        result.id = compute(writer, SpvOpGenericCastToPtr, type, WORDS(result.id));
    else
        result.id = compute(writer, SpvOpConvertUToPtr, type, WORDS(as_integer(writer, source)));
    return result;
}

/* Intel's runtime would turn a NaN into the greatest uint. */
spirv_id write_saturated_conversion(struct writer *writer, LLVMValueRef call, SpvOp op)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    spirv_id number = value_id(writer, real);
    if (op == SpvOpConvertFToU) {
        spirv_id is_nan = compute(writer, SpvOpIsNan, type_id(writer, integers_like(real, 1)), WORDS(number));
        number = compute(writer, SpvOpSelect, type_id_of(writer, real),
                         WORDS(is_nan, value_id(writer, LLVMConstNull(LLVMTypeOf(real))), number));
    }
    spirv_id id = compute(writer, op, type_id_of(writer, call), WORDS(number));
    decorate(writer, WORDS(id, SpvDecorationSaturatedConversion));
    return id;
}

/* All that is left of an empty `asm`. */
static spirv_id write_fence(struct writer *writer)
{
    uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask |
                         SpvMemorySemanticsCrossWorkgroupMemoryMask;
    perform(writer, SpvOpMemoryBarrier,
            WORDS(word_constant(writer, SpvScopeWorkgroup), word_constant(writer, semantics)));
    return 0;
}

/* patches.c makes an ordinary constant of it. */
static spirv_id write_parameter(struct writer *writer, LLVMValueRef call)
{
    struct words value = WORDS((uint32_t)parameter_number(call), 0);
    value.count = bit_width(LLVMTypeOf(call)) / 32;
    return declare(writer, SpvOpSpecConstant, type_id_of(writer, call), value);
}

static spirv_id write_call(struct writer *writer, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee))
        return refuse(writer, "inline assembly or a call through a pointer", NULL);
    if (parameter_number(call) >= 0)
        return write_parameter(writer, call);
    if (calls_intrinsic(call, "fptosi.sat"))
        return write_saturated_conversion(writer, call, SpvOpConvertFToS);
    if (calls_intrinsic(call, "fptoui.sat"))
        return write_saturated_conversion(writer, call, SpvOpConvertFToU);
    return LLVMIsDeclaration(callee) ? write_builtin_call(writer, call) : write_function_call(writer, call, callee);
}

static spirv_id write_arithmetic(struct writer *writer, LLVMValueRef operation, LLVMOpcode opcode)
{
    if (opcode >= COUNT_OF(plain_operations) || plain_operations[opcode] == SpvOpNop)
        return refuse_operation(writer, operation);
    LLVMValueRef first = LLVMGetOperand(operation, 0);
    if (opcode == LLVMBitCast && type_id_of(writer, operation) == type_id_of(writer, first))
        return value_id(writer, first);
    if (opcode != LLVMBitCast && (is_wide(LLVMTypeOf(operation)) || is_wide(LLVMTypeOf(first))))
        return refuse_operation(writer, operation);
    if (is_boolean(first))
        return write_on_booleans(writer, operation, opcode);
    if (is_boolean(operation))
        return opcode == LLVMTrunc ? write_truncation_to_boolean(writer, operation)
                                   : refuse_operation(writer, operation);
    spirv_id id = write_plain(writer, operation, plain_operations[opcode]);
    if (LLVMIsABinaryOperator(operation) && LLVMCanValueUseFastMathFlags(operation))
        state_fast_math(writer, operation, id);
    else if (LLVMIsAInstruction(operation))
        state_no_wrap(writer, operation, id);
    return id;
}

static spirv_id write_value(struct writer *writer, LLVMValueRef operation, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMICmp:
        return write_integer_comparison(writer, operation);
    case LLVMFCmp:
        return write_plain(writer, operation, float_comparisons[LLVMGetFCmpPredicate(operation)]);
    case LLVMSelect:
        return write_selection(writer, operation);
    case LLVMShuffleVector:
        return write_shuffle(writer, operation);
    case LLVMExtractElement:
    case LLVMInsertElement:
        return write_lane_access(writer, operation, opcode);
    case LLVMExtractValue:
        return write_member_access(writer, operation, SpvOpCompositeExtract);
    case LLVMInsertValue:
        return write_member_access(writer, operation, SpvOpCompositeInsert);
    case LLVMLoad:
    case LLVMStore:
        return write_memory_access(writer, operation, opcode == LLVMStore);
    case LLVMCall:
        return write_call(writer, operation);
    case LLVMFence:
        return write_fence(writer);
    case LLVMFreeze:
        return operand_id(writer, operation, 0);
    default:
        return write_arithmetic(writer, operation, opcode);
    }
}

struct operand write_operation(struct writer *writer, LLVMValueRef operation)
{
    LLVMOpcode opcode =
        LLVMIsAConstantExpr(operation) ? LLVMGetConstOpcode(operation) : LLVMGetInstructionOpcode(operation);
    if (opcode == LLVMGetElementPtr)
        return write_offset(writer, operation);
    if (opcode == LLVMAddrSpaceCast)
        return write_space_cast(writer, operation);
    return (struct operand){write_value(writer, operation, opcode), 0};
}
