/* The built-ins that compute: maths, integer and relational functions, and conversions. */
#include "compiler/gpu/spirv/builtins.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

/* Where OpenCL C lets a scalar stand beside vectors, SPIR-V needs a vector. */
static spirv_id widened_argument(const struct builtin_call *call, unsigned index)
{
    LLVMValueRef value = argument(call, index);
    unsigned width = lane_count(LLVMTypeOf(value)) == 1 ? lane_count(LLVMTypeOf(call->instruction)) : 1;
    return splat(call->writer, value_id(call->writer, value), type_id_of(call->writer, value), width);
}

/* `second_result` is what the last argument points to, or 0 if it is no pointer. */
static spirv_id write_with_second_result(const struct builtin_call *call, spirv_id second_result)
{
    uint32_t operands[MAX_BUILTIN_ARGUMENTS];
    unsigned count = 0;
    for (; count < call->argument_count && count < MAX_BUILTIN_ARGUMENTS; count++) {
        bool is_pointer = second_result && count == call->argument_count - 1;
        operands[count] = is_pointer ? pointer_argument(call, count, second_result) : widened_argument(call, count);
    }
    return compute_extended(call->writer, call->code, call->type, (struct words){operands, count});
}

static spirv_id write_extended(const struct builtin_call *call)
{
    return write_with_second_result(call, 0);
}

static spirv_id write_with_float_result(const struct builtin_call *call)
{
    return write_with_second_result(call, call->type);
}

static spirv_id write_with_integer_result(const struct builtin_call *call)
{
    return write_with_second_result(call, vector_type(call->writer, integer_type(call->writer, 32), call->first.width));
}

static spirv_id write_dot(const struct builtin_call *call)
{
    return compute(call->writer, call->first.width == 1 ? SpvOpFMul : SpvOpDot, call->type,
                   WORDS(argument_id(call, 0), argument_id(call, 1)));
}

static spirv_id conditions_type(const struct builtin_call *call)
{
    return vector_type(call->writer, integer_type(call->writer, 1), call->first.width);
}

static spirv_id write_test(const struct builtin_call *call)
{
    struct words operands =
        call->argument_count == 1 ? WORDS(argument_id(call, 0)) : WORDS(argument_id(call, 0), argument_id(call, 1));
    return truth_value(call, compute(call->writer, call->code, conditions_type(call), operands));
}

static spirv_id write_any_or_all(const struct builtin_call *call)
{
    spirv_id zero = integer_constant(call->writer, LLVMTypeOf(argument(call, 0)), 0);
    spirv_id signs = compute(call->writer, SpvOpSLessThan, conditions_type(call), WORDS(argument_id(call, 0), zero));
    if (call->first.width > 1)
        signs = compute(call->writer, call->code, integer_type(call->writer, 1), WORDS(signs));
    return truth_value(call, signs);
}

/* SpvOpNop where the bits stay as they are. */
static SpvOp choose_conversion(enum number_kind from, enum number_kind to, bool saturates, bool keeps_size)
{
    if (from == NUMBER_FLOAT && to != NUMBER_FLOAT)
        return to == NUMBER_SIGNED ? SpvOpConvertFToS : SpvOpConvertFToU;
    if (from != NUMBER_FLOAT && to == NUMBER_FLOAT)
        return from == NUMBER_SIGNED ? SpvOpConvertSToF : SpvOpConvertUToF;
    if (saturates && from != to)
        return from == NUMBER_SIGNED ? SpvOpSatConvertSToU : SpvOpSatConvertUToS;
    if (keeps_size)
        return SpvOpNop;
    return from == NUMBER_FLOAT ? SpvOpFConvert : from == NUMBER_SIGNED ? SpvOpSConvert : SpvOpUConvert;
}

static spirv_id write_conversion(const struct builtin_call *call)
{
    bool to_float = LLVMGetTypeKind(lane_type(LLVMTypeOf(call->instruction))) != LLVMIntegerTypeKind;
    enum number_kind from = call->first.kind;
    enum number_kind to = to_float ? NUMBER_FLOAT : *call->suffix == 'u' ? NUMBER_UNSIGNED : NUMBER_SIGNED;
    bool saturates = strstr(call->suffix, "_sat");
    SpvOp op = choose_conversion(from, to, saturates, LLVMTypeOf(call->instruction) == LLVMTypeOf(argument(call, 0)));
    if (op == SpvOpNop)
        return argument_id(call, 0);

    spirv_id id = from == NUMBER_FLOAT && !to_float
                      ? write_saturated_conversion(call->writer, call->instruction, op)
                      : compute(call->writer, op, call->type, WORDS(argument_id(call, 0)));
    if (saturates && from == to)
        decorate(call->writer, WORDS(id, SpvDecorationSaturatedConversion));
    SpvFPRoundingMode rounding = named_rounding(call->suffix);
    if (rounding != SpvFPRoundingModeMax && (from == NUMBER_FLOAT || to_float))
        decorate(call->writer, WORDS(id, SpvDecorationFPRoundingMode, rounding));
    return id;
}

#define EXTENDED(name, code)   \
    {                          \
        #name, write_extended, \
        {                      \
            OpenCLstd_##code   \
        }                      \
    }
#define BY_SIGN(name, code)                         \
    {                                               \
        #name, write_extended,                      \
        {                                           \
            0, OpenCLstd_S##code, OpenCLstd_U##code \
        }                                           \
    }

const struct builtin math_builtins[] = {
    EXTENDED(acos, Acos),
    EXTENDED(acosh, Acosh),
    EXTENDED(acospi, Acospi),
    EXTENDED(asin, Asin),
    EXTENDED(asinh, Asinh),
    EXTENDED(asinpi, Asinpi),
    EXTENDED(atan, Atan),
    EXTENDED(atan2, Atan2),
    EXTENDED(atanh, Atanh),
    EXTENDED(atanpi, Atanpi),
    EXTENDED(atan2pi, Atan2pi),
    EXTENDED(cbrt, Cbrt),
    EXTENDED(ceil, Ceil),
    EXTENDED(copysign, Copysign),
    EXTENDED(cos, Cos),
    EXTENDED(cosh, Cosh),
    EXTENDED(cospi, Cospi),
    EXTENDED(erfc, Erfc),
    EXTENDED(erf, Erf),
    EXTENDED(exp, Exp),
    EXTENDED(exp2, Exp2),
    EXTENDED(exp10, Exp10),
    EXTENDED(expm1, Expm1),
    EXTENDED(fabs, Fabs),
    EXTENDED(fdim, Fdim),
    EXTENDED(floor, Floor),
    EXTENDED(fma, Fma),
    EXTENDED(fmax, Fmax),
    EXTENDED(fmin, Fmin),
    EXTENDED(fmod, Fmod),
    EXTENDED(hypot, Hypot),
    EXTENDED(ilogb, Ilogb),
    EXTENDED(ldexp, Ldexp),
    EXTENDED(lgamma, Lgamma),
    EXTENDED(log, Log),
    EXTENDED(log2, Log2),
    EXTENDED(log10, Log10),
    EXTENDED(log1p, Log1p),
    EXTENDED(logb, Logb),
    EXTENDED(mad, Mad),
    EXTENDED(maxmag, Maxmag),
    EXTENDED(minmag, Minmag),
    EXTENDED(nan, Nan),
    EXTENDED(nextafter, Nextafter),
    EXTENDED(pow, Pow),
    EXTENDED(pown, Pown),
    EXTENDED(powr, Powr),
    EXTENDED(remainder, Remainder),
    EXTENDED(rint, Rint),
    EXTENDED(rootn, Rootn),
    EXTENDED(round, Round),
    EXTENDED(rsqrt, Rsqrt),
    EXTENDED(sin, Sin),
    EXTENDED(sinh, Sinh),
    EXTENDED(sinpi, Sinpi),
    EXTENDED(sqrt, Sqrt),
    EXTENDED(tan, Tan),
    EXTENDED(tanh, Tanh),
    EXTENDED(tanpi, Tanpi),
    EXTENDED(tgamma, Tgamma),
    EXTENDED(trunc, Trunc),
    EXTENDED(half_cos, Half_cos),
    EXTENDED(half_divide, Half_divide),
    EXTENDED(half_exp, Half_exp),
    EXTENDED(half_exp2, Half_exp2),
    EXTENDED(half_exp10, Half_exp10),
    EXTENDED(half_log, Half_log),
    EXTENDED(half_log2, Half_log2),
    EXTENDED(half_log10, Half_log10),
    EXTENDED(half_powr, Half_powr),
    EXTENDED(half_recip, Half_recip),
    EXTENDED(half_rsqrt, Half_rsqrt),
    EXTENDED(half_sin, Half_sin),
    EXTENDED(half_sqrt, Half_sqrt),
    EXTENDED(half_tan, Half_tan),
    EXTENDED(native_cos, Native_cos),
    EXTENDED(native_divide, Native_divide),
    EXTENDED(native_exp, Native_exp),
    EXTENDED(native_exp2, Native_exp2),
    EXTENDED(native_exp10, Native_exp10),
    EXTENDED(native_log, Native_log),
    EXTENDED(native_log2, Native_log2),
    EXTENDED(native_log10, Native_log10),
    EXTENDED(native_powr, Native_powr),
    EXTENDED(native_recip, Native_recip),
    EXTENDED(native_rsqrt, Native_rsqrt),
    EXTENDED(native_sin, Native_sin),
    EXTENDED(native_sqrt, Native_sqrt),
    EXTENDED(native_tan, Native_tan),
    EXTENDED(degrees, Degrees),
    EXTENDED(mix, Mix),
    EXTENDED(radians, Radians),
    EXTENDED(step, Step),
    EXTENDED(smoothstep, Smoothstep),
    EXTENDED(sign, Sign),
    EXTENDED(cross, Cross),
    EXTENDED(distance, Distance),
    EXTENDED(length, Length),
    EXTENDED(normalize, Normalize),
    EXTENDED(fast_distance, Fast_distance),
    EXTENDED(fast_length, Fast_length),
    EXTENDED(fast_normalize, Fast_normalize),
    EXTENDED(clz, Clz),
    EXTENDED(ctz, Ctz),
    EXTENDED(popcount, Popcount),
    EXTENDED(rotate, Rotate),
    EXTENDED(bitselect, Bitselect),
    EXTENDED(select, Select),
    EXTENDED(shuffle, Shuffle),
    EXTENDED(shuffle2, Shuffle2),
    BY_SIGN(abs, Abs),
    BY_SIGN(abs_diff, Abs_diff),
    BY_SIGN(add_sat, Add_sat),
    BY_SIGN(sub_sat, Sub_sat),
    BY_SIGN(hadd, Hadd),
    BY_SIGN(rhadd, Rhadd),
    BY_SIGN(mad_hi, Mad_hi),
    BY_SIGN(mad_sat, Mad_sat),
    BY_SIGN(mul_hi, Mul_hi),
    BY_SIGN(mad24, Mad24),
    BY_SIGN(mul24, Mul24),
    BY_SIGN(upsample, _Upsample),
    {"clamp", write_extended, {OpenCLstd_FClamp, OpenCLstd_SClamp, OpenCLstd_UClamp}},
    {"max", write_extended, {OpenCLstd_FMax_common, OpenCLstd_SMax, OpenCLstd_UMax}},
    {"min", write_extended, {OpenCLstd_FMin_common, OpenCLstd_SMin, OpenCLstd_UMin}},
    {"fract", write_with_float_result, {OpenCLstd_Fract}},
    {"modf", write_with_float_result, {OpenCLstd_Modf}},
    {"sincos", write_with_float_result, {OpenCLstd_Sincos}},
    {"frexp", write_with_integer_result, {OpenCLstd_Frexp}},
    {"lgamma_r", write_with_integer_result, {OpenCLstd_Lgamma_r}},
    {"remquo", write_with_integer_result, {OpenCLstd_Remquo}},
    {"dot", write_dot, {0}},
    {"isequal", write_test, {SpvOpFOrdEqual}},
    {"isnotequal", write_test, {SpvOpFUnordNotEqual}},
    {"isgreater", write_test, {SpvOpFOrdGreaterThan}},
    {"isgreaterequal", write_test, {SpvOpFOrdGreaterThanEqual}},
    {"isless", write_test, {SpvOpFOrdLessThan}},
    {"islessequal", write_test, {SpvOpFOrdLessThanEqual}},
    {"islessgreater", write_test, {SpvOpFOrdNotEqual}},
    {"isordered", write_test, {SpvOpOrdered}},
    {"isunordered", write_test, {SpvOpUnordered}},
    {"isfinite", write_test, {SpvOpIsFinite}},
    {"isinf", write_test, {SpvOpIsInf}},
    {"isnan", write_test, {SpvOpIsNan}},
    {"isnormal", write_test, {SpvOpIsNormal}},
    {"signbit", write_test, {SpvOpSignBitSet}},
    {"any", write_any_or_all, {SpvOpAny}},
    {"all", write_any_or_all, {SpvOpAll}},
    {"convert_*", write_conversion, {0}},
    {0},
};
