/* Integer operations that vector units lack, made of those that they have. */
#include "compiler/cpu/vector/widener.h"

/* Only AVX-512 converts 64-bit lanes, and ids nearly always fit in 32 bits. */
bool widen_long_conversion(struct widener *widener, LLVMValueRef conversion)
{
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = opcode_of(conversion);
    LLVMValueRef source = opcode == LLVMSIToFP || opcode == LLVMUIToFP ? LLVMGetOperand(conversion, 0) : NULL;
    if (!source || LLVMTypeOf(source) != backend->i64 || backend->plan->has_mask_registers)
        return false;
    LLVMTypeRef longs = wide_type(widener, backend->i64);
    LLVMValueRef bits = LLVMConstNull(longs), bias = constant_of(longs, opcode == LLVMSIToFP ? INT64_C(1) << 31 : 0);
    FOR_EACH_PART (part, widener)
        bits = LLVMBuildOr(
            builder, bits,
            LLVMBuildAdd(builder, LLVMBuildFreeze(builder, vector_of(widener, source, 0, part), ""), bias, ""), "");
    bits = LLVMBuildLShr(builder, bits, constant_of(longs, opcode == LLVMSIToFP ? 32 : 31), "");
    LLVMValueRef *vectors = wide_of(widener, conversion)->vectors;
    struct fork fork =
        begin_usual(widener, build_none(widener, LLVMBuildIsNotNull(builder, bits, "")), vectors, widener->parts);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef narrow =
            LLVMBuildTrunc(builder, vector_of(widener, source, 0, part), wide_type(widener, backend->i32), "");
        vectors[part] = LLVMBuildSIToFP(builder, narrow, wide_type(widener, LLVMTypeOf(conversion)), "");
    }
    begin_rare(widener, &fork);
    widen_operation(widener, conversion);
    end_fork(widener, &fork);
    return true;
}

/* Ids and their bounds nearly always fit in 32 bits, and sign extension keeps both kinds of order. */
bool widen_long_comparison(struct widener *widener, LLVMValueRef comparison)
{
    enum { FAR = 1 << 29 };
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    if (!LLVMIsAICmpInst(comparison) || LLVMTypeOf(LLVMGetOperand(comparison, 0)) != backend->i64 ||
        64 * widener->width <= backend->plan->vector_bits)
        return false;
    LLVMValueRef sides[2], fits = constant_of(backend->i64, 0);
    struct shape shapes[2];
    for (unsigned i = 0; i < 2; i++) {
        shapes[i] = shape_of(widener->shapes, LLVMGetOperand(comparison, i));
        if (!is_linear(shapes[i]) || shapes[i].stride < -FAR / MOST_LANES || shapes[i].stride > FAR / MOST_LANES)
            return false;
    }
    /* Only the signed comparisons are single instructions before AVX-512. They serve if no lane is negative. */
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_made_signed =
        predicate >= LLVMIntUGT && predicate <= LLVMIntULE && shapes[0].stride >= 0 && shapes[1].stride >= 0;
    predicate += is_made_signed ? LLVMIntSGT - LLVMIntUGT : 0;
    LLVMValueRef bias = constant_of(backend->i64, is_made_signed ? 0 : FAR);
    for (unsigned i = 0; i < 2; i++) {
        sides[i] = first_of(widener, LLVMGetOperand(comparison, i));
        fits = LLVMBuildOr(builder, fits, LLVMBuildAdd(builder, sides[i], bias, ""), "");
    }
    LLVMValueRef *vectors = wide_of(widener, comparison)->vectors;
    fits =
        LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildFreeze(builder, fits, ""), constant_of(backend->i64, 2 * FAR), "");
    struct fork fork = begin_usual(widener, fits, vectors, widener->parts);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef narrow[2];
        for (unsigned i = 0; i < 2; i++)
            narrow[i] = LLVMBuildAdd(builder, build_splat(widener, LLVMBuildTrunc(builder, sides[i], backend->i32, "")),
                                     lane_numbers(widener, backend->i32, part, shapes[i].stride), "");
        vectors[part] = condition_to_mask(widener, LLVMBuildICmp(builder, predicate, narrow[0], narrow[1], ""));
    }
    begin_rare(widener, &fork);
    widen_operation(widener, comparison);
    FOR_EACH_PART (part, widener)
        vectors[part] = condition_to_mask(widener, vectors[part]);
    end_fork(widener, &fork);
    return true;
}

/* The 32-bit value that a factor is an extension of, or NULL. */
static LLVMValueRef narrow_factor(const struct widener *widener, LLVMValueRef factor, LLVMOpcode extension)
{
    LLVMTypeRef i32 = widener->backend->i32;
    int64_t number = 0;
    if (constant_integer(factor, &number))
        return number == (extension == LLVMSExt ? (int64_t)(int32_t)number : (int64_t)(uint32_t)number)
                   ? constant_of(i32, number)
                   : NULL;
    return opcode_of(factor) == extension && LLVMTypeOf(LLVMGetOperand(factor, 0)) == i32 ? LLVMGetOperand(factor, 0)
                                                                                          : NULL;
}

/* The even or the odd lanes, extended in place to 64 bits. */
static LLVMValueRef build_alternate_lanes(struct widener *widener, LLVMValueRef vector, bool is_odd, bool is_signed)
{
    LLVMTypeRef type = LLVMVectorType(widener->backend->i64, widener->width / 2);
    LLVMValueRef pairs = LLVMBuildBitCast(widener->builder, LLVMBuildFreeze(widener->builder, vector, ""), type, ""),
                 half = constant_of(type, 32);
    if (!is_odd)
        pairs = LLVMBuildShl(widener->builder, pairs, half, "");
    return LLVMBuildBinOp(widener->builder, is_signed ? LLVMAShr : LLVMLShr, pairs, half, "");
}

/* x86 multiplies the even 32-bit lanes into 64-bit ones, so two products hold all halves without leaving their lanes.
 */
LLVMValueRef build_half_product(struct widener *widener, LLVMValueRef truncation, unsigned part)
{
    if (LLVMTypeOf(truncation) != widener->backend->i32 || !widener->backend->plan->multiplies_even_lanes)
        return NULL;
    LLVMValueRef product = LLVMGetOperand(truncation, 0), factors[2], products[2];
    int64_t shift = 0;
    if ((opcode_of(product) == LLVMLShr || opcode_of(product) == LLVMAShr) &&
        constant_integer(LLVMGetOperand(product, 1), &shift) && shift == 32)
        product = LLVMGetOperand(product, 0);
    if (opcode_of(product) != LLVMMul || LLVMTypeOf(product) != widener->backend->i64)
        return NULL;
    LLVMOpcode extension = opcode_of(LLVMGetOperand(product, 0)) == LLVMSExt ? LLVMSExt : LLVMZExt;
    for (unsigned i = 0; i < 2; i++)
        factors[i] = narrow_factor(widener, LLVMGetOperand(product, i), extension);
    if (!factors[0] || !factors[1])
        return NULL;
    for (unsigned odd = 0; odd < 2; odd++) {
        LLVMValueRef left =
            build_alternate_lanes(widener, vector_of(widener, factors[0], 0, part), odd, extension == LLVMSExt);
        LLVMValueRef right =
            build_alternate_lanes(widener, vector_of(widener, factors[1], 0, part), odd, extension == LLVMSExt);
        products[odd] = LLVMBuildBitCast(widener->builder, LLVMBuildMul(widener->builder, left, right, ""),
                                         wide_type(widener, widener->backend->i32), "");
    }
    int indices[MOST_LANES];
    for (unsigned i = 0; i < widener->width; i++)
        indices[i] = (int)(i - i % 2 + (shift != 0) + i % 2 * widener->width);
    return build_shuffle(widener, products[0], products[1], indices, widener->width);
}
