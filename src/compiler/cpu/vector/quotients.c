/* No vector unit divides integers, so they are divided as doubles. */
#include "compiler/analysis/parameters.h"
#include "compiler/cpu/vector/widener.h"

static LLVMValueRef finish_division(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend,
                                    LLVMValueRef divisor, LLVMValueRef quotient)
{
    if (opcode_of(division) == LLVMSDiv || opcode_of(division) == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(widener->builder, dividend, LLVMBuildMul(widener->builder, quotient, divisor, ""), "");
}

/* For ratios that are not near an integer. A sum with 1.5 * 2^52 has the nearest integer in its low bits, which is much
 * cheaper than a conversion to unsigned. */
static LLVMValueRef build_floor(struct widener *widener, LLVMValueRef ratio, LLVMTypeRef type)
{
    LLVMTypeRef real = LLVMGetElementType(LLVMTypeOf(ratio));
    ratio = LLVMBuildFSub(widener->builder, ratio, build_splat(widener, LLVMConstReal(real, 0.5)), "");
    ratio = LLVMBuildFAdd(widener->builder, ratio, build_splat(widener, LLVMConstReal(real, 0x1.8p52)), "");
    return LLVMBuildTrunc(widener->builder, build_reinterpretation(widener, ratio, widener->backend->i64), type, "");
}

/* A double has room for a quotient of 32-bit integers. With a half added to the dividend, the ratio is far enough from
 * any integer that a rounded reciprocal serves too. */
static LLVMValueRef build_short_division(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend,
                                         LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = opcode_of(division);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMTypeRef real = LLVMDoubleTypeInContext(widener->backend->context), reals = wide_type(widener, real);
    LLVMOpcode conversion = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef numerator = LLVMBuildCast(builder, conversion, dividend, reals, ""), ratio;
    LLVMValueRef half = build_splat(widener, LLVMConstReal(real, 0.5));
    if (is_signed)
        half = build_intrinsic(widener->backend, "llvm.copysign", (LLVMTypeRef[]){reals, NULL},
                               (LLVMValueRef[]){half, numerator});
    numerator = LLVMBuildFAdd(builder, numerator, half, "");
    if (is_uniform(shape_of(widener->shapes, LLVMGetOperand(division, 1)))) {
        LLVMValueRef denominator = LLVMBuildCast(builder, conversion, build_component(widener, divisor, 0), real, "");
        ratio =
            LLVMBuildFMul(builder, numerator,
                          build_splat(widener, LLVMBuildFDiv(builder, LLVMConstReal(real, 1), denominator, "")), "");
    } else {
        ratio = LLVMBuildFDiv(builder, numerator, LLVMBuildCast(builder, conversion, divisor, reals, ""), "");
    }
    LLVMValueRef quotient =
        is_signed ? LLVMBuildFreeze(builder, LLVMBuildFPToSI(builder, ratio, LLVMTypeOf(dividend), ""), "")
                  : build_floor(widener, ratio, LLVMTypeOf(dividend));
    return finish_division(widener, division, dividend, divisor, quotient);
}

static LLVMValueRef build_magnitude(struct widener *widener, LLVMValueRef vector)
{
    return build_intrinsic(widener->backend, "llvm.abs", (LLVMTypeRef[]){LLVMTypeOf(vector), NULL},
                           (LLVMValueRef[]){vector, constant_of(widener->backend->i1, 0)});
}

/* The reciprocal is 2^-50 too small, which is more than the four roundings can make up for. So the first quotient is
 * low by under 25,000, and the second, of what is left, by at most 1. */
static LLVMValueRef build_unsigned_quotient(struct widener *widener, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef real = LLVMDoubleTypeInContext(widener->backend->context), reals = wide_type(widener, real);
    LLVMValueRef reciprocal = LLVMBuildFDiv(builder, build_splat(widener, LLVMConstReal(real, 1 - 0x1p-50)),
                                            LLVMBuildUIToFP(builder, divisor, reals, ""), "");
    LLVMValueRef quotient = LLVMConstNull(LLVMTypeOf(dividend)), rest = dividend;
    for (unsigned step = 0; step < 2; step++) {
        LLVMValueRef ratio = LLVMBuildFMul(builder, LLVMBuildUIToFP(builder, rest, reals, ""), reciprocal, "");
        LLVMValueRef share = LLVMBuildFreeze(builder, LLVMBuildFPToUI(builder, ratio, LLVMTypeOf(rest), ""), "");
        quotient = LLVMBuildAdd(builder, quotient, share, "");
        rest = LLVMBuildSub(builder, rest, LLVMBuildMul(builder, share, divisor, ""), "");
    }
    LLVMValueRef is_low = LLVMBuildICmp(builder, LLVMIntUGE, rest, divisor, "");
    return LLVMBuildAdd(builder, quotient, LLVMBuildZExt(builder, is_low, LLVMTypeOf(rest), ""), "");
}

static LLVMValueRef build_long_division(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend,
                                        LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = opcode_of(division);
    LLVMValueRef quotient;
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        quotient =
            build_unsigned_quotient(widener, build_magnitude(widener, dividend), build_magnitude(widener, divisor));
        LLVMValueRef is_negative = LLVMBuildICmp(builder, LLVMIntSLT, LLVMBuildXor(builder, dividend, divisor, ""),
                                                 LLVMConstNull(LLVMTypeOf(dividend)), "");
        quotient = LLVMBuildSelect(builder, is_negative, LLVMBuildNeg(builder, quotient, ""), quotient, "");
    } else {
        quotient = build_unsigned_quotient(widener, dividend, divisor);
    }
    return finish_division(widener, division, dividend, divisor, quotient);
}

/* Ids and sizes nearly always fit in 31 bits. */
static LLVMValueRef build_mostly_short_division(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend,
                                                LLVMValueRef divisor)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef longs = LLVMTypeOf(dividend), ints = wide_type(widener, widener->backend->i32);
    LLVMValueRef bits = LLVMBuildFreeze(builder, LLVMBuildOr(builder, dividend, divisor, ""), ""), result;
    LLVMValueRef is_long = LLVMBuildICmp(builder, LLVMIntUGT, bits, constant_of(longs, INT32_MAX), "");
    struct fork fork = begin_usual(widener, build_none(widener, is_long), &result, 1);
    result = build_short_division(widener, division, LLVMBuildTrunc(builder, dividend, ints, ""),
                                  LLVMBuildTrunc(builder, divisor, ints, ""));
    result = LLVMBuildZExt(builder, result, longs, "");
    begin_rare(widener, &fork);
    result = build_like(widener, division, (LLVMValueRef[]){dividend, divisor}, false);
    end_fork(widener, &fork);
    return result;
}

LLVMValueRef build_division(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend, LLVMValueRef divisor)
{
    unsigned bits = bit_width(component_type(LLVMTypeOf(dividend), 0));
    int64_t number = 0;
    bool is_shift = constant_integer(LLVMGetOperand(division, 1), &number) && number > 0 && !(number & (number - 1));
    if (is_parametric(LLVMGetOperand(division, 1), NULL)) /* see derive_from_parameters */
        return build_like(widener, division, (LLVMValueRef[]){dividend, divisor}, false);
    if (bits <= 32 && !LLVMIsConstant(divisor))
        return build_short_division(widener, division, dividend, divisor);
    if (bits != 64 || is_shift)
        return build_like(widener, division, (LLVMValueRef[]){dividend, divisor}, false);
    /* Only AVX-512 converts 64-bit lanes. */
    return (widener->backend->plan->has_mask_registers ? build_long_division : build_mostly_short_division)(
        widener, division, dividend, divisor);
}
