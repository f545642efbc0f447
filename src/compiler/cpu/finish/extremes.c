/* Saturating conversions, fmin and fmax stay single operations until the code is wide, and become plain instructions
 * here. LLVM would convert x86's vectors lane by lane, and would give either zero as the minimum of 0 and -0. */
#include "compiler/cpu/passes.h"
#include "compiler/semantics/semantics.h"
#include "os/ascii.h"

#include <math.h>

enum { MOST_DEPTH = 6 };

/* Of a real value. They may be wider than its values, and hold unless it is a NaN. */
struct bounds {
    double least, greatest;
    bool may_be_nan;
};

static const struct bounds unbounded = {-INFINITY, INFINITY, true};

static struct bounds constant_bounds(LLVMValueRef constant)
{
    struct bounds bounds = {INFINITY, -INFINITY, false};
    bool is_vector = has_kind(LLVMTypeOf(constant), LLVMVectorTypeKind);
    for (unsigned i = 0; i < component_count(LLVMTypeOf(constant)); i++) {
        LLVMValueRef element = is_vector ? LLVMGetAggregateElement(constant, i) : constant;
        LLVMBool loses;
        double number = element && LLVMIsAConstantFP(element) ? LLVMConstRealGetDouble(element, &loses) : NAN;
        if (isnan(number))
            return unbounded;
        bounds = (struct bounds){fmin(bounds.least, number), fmax(bounds.greatest, number), false};
    }
    return bounds;
}

/* Where one operand is a NaN, the result is the other. */
static struct bounds minimum_bounds(struct bounds a, struct bounds b)
{
    double greatest = fmin(b.may_be_nan ? INFINITY : b.greatest, a.may_be_nan ? INFINITY : a.greatest);
    return (struct bounds){fmin(a.least, b.least), greatest, a.may_be_nan && b.may_be_nan};
}

static struct bounds negated(struct bounds bounds)
{
    return (struct bounds){-bounds.greatest, -bounds.least, bounds.may_be_nan};
}

/* The margin covers the rounding of a float, and keeps the sign. */
static struct bounds with_margin(double least, double greatest, bool may_be_nan)
{
    const double margin = 0x1p-20, large = 0x1p100;
    if (!(least > -large && greatest < large))
        return unbounded;
    return (struct bounds){least - fabs(least) * margin, greatest + fabs(greatest) * margin, may_be_nan};
}

static struct bounds sum_bounds(struct bounds a, struct bounds b)
{
    return with_margin(a.least + b.least, a.greatest + b.greatest, a.may_be_nan || b.may_be_nan);
}

static struct bounds product_bounds(struct bounds a, struct bounds b)
{
    double size = fmax(-a.least, a.greatest) * fmax(-b.least, b.greatest);
    return with_margin(a.least >= 0 && b.least >= 0 ? 0 : -size, size, a.may_be_nan || b.may_be_nan);
}

static struct bounds integer_bounds(LLVMValueRef integer, bool is_signed)
{
    if (LLVMIsAZExtInst(integer) || (is_signed && LLVMIsASExtInst(integer)))
        return integer_bounds(LLVMGetOperand(integer, 0), LLVMIsASExtInst(integer));
    double end = ldexp(1, (int)bit_width(component_type(LLVMTypeOf(integer), 0)) - is_signed);
    return (struct bounds){is_signed ? -end : 0, end, false};
}

static struct bounds bounds_of(LLVMValueRef value, unsigned depth);

static struct bounds operand_bounds(LLVMValueRef value, unsigned index, unsigned depth)
{
    return bounds_of(LLVMGetOperand(value, index), depth + 1);
}

static struct bounds call_bounds(LLVMValueRef call, unsigned depth)
{
    switch (primitive_of(call)) {
    case PRIMITIVE_MINNUM:
        return minimum_bounds(operand_bounds(call, 0, depth), operand_bounds(call, 1, depth));
    case PRIMITIVE_MAXNUM:
        return negated(
            minimum_bounds(negated(operand_bounds(call, 0, depth)), negated(operand_bounds(call, 1, depth))));
    case PRIMITIVE_FMA:
    case PRIMITIVE_FMULADD:
        return sum_bounds(product_bounds(operand_bounds(call, 0, depth), operand_bounds(call, 1, depth)),
                          operand_bounds(call, 2, depth));
    case PRIMITIVE_FLOOR:
    case PRIMITIVE_CEIL:
    case PRIMITIVE_TRUNC:
    case PRIMITIVE_RINT:
    case PRIMITIVE_ROUNDEVEN: {
        struct bounds bounds = operand_bounds(call, 0, depth);
        return (struct bounds){floor(bounds.least), ceil(bounds.greatest), bounds.may_be_nan};
    }
    default:
        return unbounded;
    }
}

static struct bounds bounds_of(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsConstant(value))
        return constant_bounds(value);
    if (depth == MOST_DEPTH)
        return unbounded;
    switch (opcode_of(value)) {
    case LLVMSIToFP:
    case LLVMUIToFP:
        return integer_bounds(LLVMGetOperand(value, 0), opcode_of(value) == LLVMSIToFP);
    case LLVMFAdd:
        return sum_bounds(operand_bounds(value, 0, depth), operand_bounds(value, 1, depth));
    case LLVMFSub:
        return sum_bounds(operand_bounds(value, 0, depth), negated(operand_bounds(value, 1, depth)));
    case LLVMFMul:
        return product_bounds(operand_bounds(value, 0, depth), operand_bounds(value, 1, depth));
    case LLVMCall:
        return call_bounds(value, depth);
    default:
        return unbounded;
    }
}

/* x86's instruction gives INT_MIN for whatever does not fit, which is right for one end already. NULL for other types.
 */
static LLVMValueRef build_x86_conversion(struct backend *backend, LLVMValueRef real, LLVMTypeRef type)
{
    enum { CURRENT_ROUNDING = 4 };
    LLVMBuilderRef builder = backend->builder;
    unsigned bits = 32 * component_count(type);
    if (!starts_with(backend->target->triple, "x86") || component_type(type, 0) != backend->i32 || bits < 128 ||
        bits > backend->target->vector_bits || bits & (bits - 1) ||
        !has_kind(component_type(LLVMTypeOf(real), 0), LLVMFloatTypeKind))
        return NULL;
    LLVMValueRef zero = LLVMConstNull(type);
    LLVMValueRef arguments[] = {real, zero, constant_of(LLVMInt16TypeInContext(backend->context), -1),
                                constant_of(backend->i32, CURRENT_ROUNDING)};
    const char *name = bits == 128   ? "llvm.x86.sse2.cvttps2dq"
                       : bits == 256 ? "llvm.x86.avx.cvtt.ps2dq.256"
                                     : "llvm.x86.avx512.mask.cvttps2dq.512";
    LLVMValueRef result = build_intrinsic(backend, name, (LLVMTypeRef[]){NULL}, arguments);
    LLVMValueRef end = LLVMBuildUIToFP(builder, constant_of(type, INT32_MIN), LLVMTypeOf(real), "");
    result = LLVMBuildXor(builder, result,
                          LLVMBuildSExt(builder, LLVMBuildFCmp(builder, LLVMRealOGE, real, end, ""), type, ""), "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, real, real, ""), result, zero, "");
}

/* A value that is known to fit, as after a clamp, needs only the instruction. x86 has the signed one at every level. */
static LLVMValueRef build_conversion(struct backend *backend, LLVMValueRef call, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(call);
    int bits = (int)bit_width(component_type(type, 0));
    double end = ldexp(1, bits - (is_signed || bits >= 32));
    struct bounds bounds = bounds_of(real, 0);
    if (bounds.may_be_nan || !(bounds.least > (is_signed ? -end : 0) - 1 && bounds.greatest < end)) {
        LLVMValueRef result = is_signed ? build_x86_conversion(backend, real, type) : NULL;
        return result ? result : build_saturated_conversion(backend->builder, real, type, is_signed);
    }
    return LLVMBuildCast(backend->builder, is_signed || bits >= 32 ? LLVMFPToSI : LLVMFPToUI, real, type, "");
}

static LLVMValueRef build_extreme(LLVMBuilderRef builder, LLVMValueRef call, LLVMRealPredicate is_better)
{
    LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1);
    LLVMValueRef better = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, is_better, x, y, ""), x, y, "");
    if (!bounds_of(y, 0).may_be_nan)
        return better;
    /* LLVM would join the two tests, and lose the instruction that makes the first choice. */
    if (!is_half(LLVMTypeOf(x)) && !(LLVMIsConstant(x) && LLVMIsConstant(y)))
        better = call_intrinsic(builder, "llvm.arithmetic.fence", (LLVMTypeRef[]){LLVMTypeOf(x), NULL}, &better);
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, y, y, ""), x, better, "");
}

void lower_extremes(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        bool is_signed = primitive_of(call) == PRIMITIVE_TO_SIGNED;
        if (!backend->target->saturates && (is_signed || primitive_of(call) == PRIMITIVE_TO_UNSIGNED)) {
            build_before(backend, call);
            replace_instruction(call, build_conversion(backend, call, is_signed));
        }
    }
    FOR_EACH_IN_FUNCTION (call, function) {
        bool is_minimum = primitive_of(call) == PRIMITIVE_MINNUM;
        if (is_minimum || primitive_of(call) == PRIMITIVE_MAXNUM) {
            build_before(backend, call);
            replace_instruction(call, build_extreme(backend->builder, call, is_minimum ? LLVMRealOLT : LLVMRealOGT));
        }
    }
}
