/* Each rule here replaces one source of poison or undef in clang's output with a definite value. */
#include "compiler/semantics/semantics.h"

#include "compiler/editing/editing.h"
#include "compiler/support/llvm.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LANES = 16,
    NARROW_BITS = 16 /* every float holds the ends of such an integer's range */
};

static LLVMValueRef real_constant(LLVMTypeRef type, double number)
{
    return splat_constant(type, LLVMConstReal(component_type(type, 0), number));
}

static LLVMValueRef build_real_test(LLVMBuilderRef builder, LLVMRealPredicate predicate, LLVMValueRef real,
                                    double bound)
{
    return LLVMBuildFCmp(builder, predicate, real, real_constant(LLVMTypeOf(real), bound), "");
}

/* A NaN gives the bound. */
static LLVMValueRef build_limit(LLVMBuilderRef builder, LLVMRealPredicate inside, LLVMValueRef real, double bound)
{
    return LLVMBuildSelect(builder, build_real_test(builder, inside, real, bound), real,
                           real_constant(LLVMTypeOf(real), bound), "");
}

LLVMValueRef build_saturated_conversion(LLVMBuilderRef builder, LLVMValueRef real, LLVMTypeRef type, bool is_signed)
{
    int bits = (int)bit_width(component_type(type, 0));
    double end = ldexp(1, bits - is_signed);
    if (is_signed)
        real = LLVMBuildSelect(builder, build_real_test(builder, LLVMRealORD, real, 0), real,
                               LLVMConstNull(LLVMTypeOf(real)), "");
    real = build_limit(builder, LLVMRealOGT, real, is_signed ? -end : 0);
    if (bits <= NARROW_BITS) {
        LLVMTypeRef words = type_like(type, LLVMInt32TypeInContext(LLVMGetTypeContext(type)));
        return LLVMBuildTrunc(
            builder, LLVMBuildFPToSI(builder, build_limit(builder, LLVMRealOLT, real, end - 1), words, ""), type, "");
    }
    LLVMValueRef greatest = LLVMBuildLShr(builder, LLVMConstAllOnes(type), constant_of(type, is_signed), "");
    return LLVMBuildSelect(builder, build_real_test(builder, LLVMRealOLT, real, end),
                           LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real, type, ""), greatest, "");
}

/* No back end has the intrinsic for `long long`. A half cannot hold the ends of an integer's range. */
static void saturate_conversion(LLVMBuilderRef builder, LLVMValueRef conversion, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion);
    bool is_widened = is_half(LLVMTypeOf(real));
    if (is_widened)
        real = LLVMBuildFPExt(builder, real, type_like(type, LLVMFloatTypeInContext(LLVMGetTypeContext(type))), "");
    if (bit_width(component_type(type, 0)) > 64)
        replace_instruction(conversion, build_saturated_conversion(builder, real, type, is_signed));
    else if (is_widened || !LLVMIsACallInst(conversion))
        replace_instruction(conversion, call_intrinsic(builder, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                                                       (LLVMTypeRef[]){type, LLVMTypeOf(real), NULL}, &real));
}

/* By 0 the quotient is 0, and by -1 it wraps around, so both are the dividend times the divisor. Both remainders are 0.
 * The new divisor derives from the old one alone, and so stays uniform if that was. */
static void define_division(LLVMBuilderRef builder, LLVMValueRef division)
{
    LLVMOpcode opcode = opcode_of(division);
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef divisor = LLVMGetOperand(division, 1), one = constant_of(type, 1);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMValueRef is_special = is_signed
                                  ? LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildAdd(builder, divisor, one, ""), one, "")
                                  : LLVMBuildIsNull(builder, divisor, "");
    if (LLVMIsNull(is_special))
        return;
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, LLVMGetOperand(division, 0),
                                         LLVMBuildSelect(builder, is_special, one, divisor, ""), "");
    if (opcode == LLVMSDiv)
        result = LLVMBuildMul(builder, result, LLVMBuildSelect(builder, is_special, divisor, one, ""), "");
    else if (opcode == LLVMUDiv)
        result = LLVMBuildSelect(builder, is_special, divisor, result, "");
    replace_instruction(division, result);
}

/* A subscript beyond a vector names its last component. */
static void limit_subscript(LLVMBuilderRef builder, LLVMValueRef access)
{
    unsigned operand = LLVMGetNumOperands(access) - 1;
    LLVMValueRef index = LLVMGetOperand(access, operand);
    LLVMValueRef last = constant_of(LLVMTypeOf(index), component_count(LLVMTypeOf(LLVMGetOperand(access, 0))) - 1);
    LLVMSetOperand(access, operand,
                   LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, index, last, ""), index, last, ""));
}

/* The fourth component of a vector of three is stored, copied and reinterpreted with the others. */
static void fill_unnamed_lanes(LLVMBuilderRef builder, LLVMValueRef shuffle)
{
    LLVMValueRef source = LLVMGetOperand(shuffle, 0), lanes[MOST_LANES];
    unsigned count = LLVMGetNumMaskElements(shuffle), length = component_count(LLVMTypeOf(source));
    if (count > MOST_LANES || !LLVMIsNull(LLVMGetOperand(shuffle, 1)))
        return;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetValueContext(shuffle));
    for (unsigned i = 0; i < count; i++)
        lanes[i] = constant_of(i32, LLVMGetMaskValue(shuffle, i) < 0 ? (int)length : LLVMGetMaskValue(shuffle, i));
    replace_instruction(shuffle, LLVMBuildShuffleVector(builder, source, LLVMGetOperand(shuffle, 1),
                                                        LLVMConstVector(lanes, count), ""));
}

/* A bool in a buffer may hold any byte. */
static void accept_any_truth(LLVMBuilderRef builder, LLVMValueRef truncation)
{
    LLVMValueRef load = LLVMGetOperand(truncation, 0);
    if (!LLVMIsALoadInst(load) || bit_width(LLVMTypeOf(truncation)) != 1)
        return;
    LLVMContextRef context = LLVMGetValueContext(load);
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(context, "range", strlen("range")), NULL);
    replace_instruction(truncation, LLVMBuildIsNotNull(builder, load, ""));
}

/* clang zeroes a variable where it is declared. That leaves the result of a function that ends without `return`, and
 * variables whose declarations a jump passes. */
static void zero_variable(LLVMBuilderRef builder, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    if (has_kind(type, LLVMArrayTypeKind) || has_kind(type, LLVMStructTypeKind) ||
        has_kind(type, LLVMTargetExtTypeKind) || has_kind(type, LLVMPointerTypeKind))
        return;
    LLVMValueRef start = variable;
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    LLVMPositionBuilderBefore(builder, start);
    LLVMSetAlignment(LLVMBuildStore(builder, LLVMConstNull(type), variable), LLVMGetAlignment(variable));
}

/* SPIR-V has no null sampler or image, and no way to copy one as bytes. */
static bool zeroes_handle(LLVMValueRef call)
{
    LLVMValueRef variable = primitive_of(call) == PRIMITIVE_MEMCPY ? LLVMIsAAllocaInst(LLVMGetOperand(call, 0)) : NULL;
    return variable && has_kind(LLVMGetAllocatedType(variable), LLVMTargetExtTypeKind) &&
           LLVMIsAGlobalVariable(LLVMGetOperand(call, 1));
}

static void define_call(LLVMBuilderRef builder, LLVMValueRef call)
{
    if (primitive_of(call) == PRIMITIVE_TO_SIGNED || primitive_of(call) == PRIMITIVE_TO_UNSIGNED)
        saturate_conversion(builder, call, primitive_of(call) == PRIMITIVE_TO_SIGNED);
    else if (zeroes_handle(call))
        LLVMInstructionEraseFromParent(call);
    else if (primitive_of(call) == PRIMITIVE_CTLZ || primitive_of(call) == PRIMITIVE_CTTZ ||
             primitive_of(call) == PRIMITIVE_ABS)
        LLVMSetOperand(call, 1, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(call, 1)))); /* no operand gives poison */
}

/* The promise of finite numbers lets a product with 0 vanish, and lets built-ins take their relaxed forms. On anything
 * else its flags would gain little, and would make poison of `float least = INFINITY`. */
static void assume_finite(LLVMValueRef instruction)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    if (!LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, FINITE_MATH_ATTRIBUTE,
                                       strlen(FINITE_MATH_ATTRIBUTE)))
        return;
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
    if (opcode_of(instruction) == LLVMFMul || primitive_of(instruction) == PRIMITIVE_FMULADD)
        LLVMSetFastMathFlags(instruction, flags | LLVMFastMathNoNaNs);
    else if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
        LLVMSetFastMathFlags(instruction, flags | LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
}

/* What clang has folded to poison, such as 1 / 0, is 0. */
static LLVMValueRef defined_constant(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant))
        return has_kind(type, LLVMTargetExtTypeKind) ? constant : LLVMConstNull(type);
    if (!LLVMIsAConstantVector(constant) || component_count(type) > MOST_LANES)
        return constant;
    LLVMValueRef lanes[MOST_LANES];
    for (unsigned i = 0; i < component_count(type); i++)
        lanes[i] = defined_constant(LLVMGetAggregateElement(constant, i));
    return LLVMConstVector(lanes, component_count(type));
}

static void define_instruction(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)state;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(instruction, i, defined_constant(LLVMGetOperand(instruction, i)));
    if (LLVMCanValueUseFastMathFlags(instruction))
        assume_finite(instruction);
    LLVMOpcode opcode = opcode_of(instruction);
    if (is_division(instruction))
        define_division(builder, instruction);
    else if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        saturate_conversion(builder, instruction, opcode == LLVMFPToSI);
    else if (opcode == LLVMExtractElement || opcode == LLVMInsertElement)
        limit_subscript(builder, instruction);
    else if (opcode == LLVMShuffleVector)
        fill_unnamed_lanes(builder, instruction);
    else if (opcode == LLVMTrunc)
        accept_any_truth(builder, instruction);
    else if (opcode == LLVMAlloca)
        zero_variable(builder, instruction);
    else if (opcode == LLVMCall)
        define_call(builder, instruction);
}

void define_values(LLVMModuleRef module)
{
    visit_instructions(module, define_instruction, NULL);
}
