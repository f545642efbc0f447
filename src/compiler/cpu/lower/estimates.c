/* LLVM has no portable form of a processor's estimate of 1 / sqrt(x), nor of AVX-512's steps towards 2^x. Each passes
 * through the back end as a call, on numbers or on vectors of any length, and becomes instructions here. Each level
 * uses one instruction for all lengths, so scalar and vector code give the same bits. */
#include "compiler/cpu/lower/lower.h"

#include <string.h>

enum { NARROWEST_REGISTER = 128 };

/* AArch64's has 8 bits, which takes longer to refine than to divide. */
unsigned estimate_bits(const struct cpu_target *target)
{
    if (strncmp(target->triple, "x86_64", strlen("x86_64")) != 0)
        return 0;
    return target->has_mask_registers ? 14 : 11;
}

static unsigned lane_bits(LLVMValueRef x)
{
    return bit_width(component_type(LLVMTypeOf(x), 0));
}

static LLVMValueRef apply_to_register(struct backend *backend, enum primitive_id id, const LLVMValueRef *operands)
{
    enum { CURRENT_ROUNDING = 4, DOWNWARDS_AND_QUIET = 9 };
    LLVMValueRef x = operands[0];
    unsigned lanes = component_count(LLVMTypeOf(x));
    LLVMTypeRef no_overloads[] = {NULL};
    if (!backend->target->has_mask_registers)
        return build_intrinsic(backend, lanes == 8 ? "llvm.x86.avx.rsqrt.ps.256" : "llvm.x86.sse.rsqrt.ps",
                               no_overloads, &x);
    bool is_estimate = id == PRIMITIVE_ESTIMATE || id == PRIMITIVE_DOUBLE_ESTIMATE;
    const char *stem = is_estimate ? "rsqrt14" : id == PRIMITIVE_FRACTION ? "mask.reduce" : "mask.scalef";
    const char *name = pool_format(backend->pool, "llvm.x86.avx512.%s.p%c.%u", stem, lane_bits(x) == 32 ? 's' : 'd',
                                   lane_bits(x) * lanes);
    LLVMValueRef all_lanes = constant_of(LLVMIntTypeInContext(backend->context, lanes == 16 ? 16 : 8), -1);
    if (is_estimate)
        return build_intrinsic(backend, name, no_overloads, (LLVMValueRef[]){x, x, all_lanes});
    LLVMValueRef second = id == PRIMITIVE_FRACTION ? constant_of(backend->i32, DOWNWARDS_AND_QUIET) : operands[1];
    return build_intrinsic(backend, name, no_overloads,
                           (LLVMValueRef[]){x, second, x, all_lanes, constant_of(backend->i32, CURRENT_ROUNDING)});
}

/* `count` lanes of the two vectors laid end to end, from `first` on. The last lane stands for those beyond it. */
static LLVMValueRef take_lanes(struct backend *backend, LLVMValueRef low, LLVMValueRef high, unsigned first,
                               unsigned count)
{
    unsigned last = 2 * component_count(LLVMTypeOf(low)) - 1;
    LLVMValueRef *indices = pool_allocate(backend->pool, count, sizeof *indices);
    for (unsigned i = 0; i < count; i++)
        indices[i] = constant_of(backend->i32, first + i < last ? first + i : last);
    return LLVMBuildShuffleVector(backend->builder, low, high, LLVMConstVector(indices, count), "");
}

/* To `count` lanes from `first` on, where `count` is a power of two. */
static LLVMValueRef apply_to_lanes(struct backend *backend, LLVMValueRef call, unsigned first, unsigned count)
{
    if (lane_bits(call) * count > backend->target->vector_bits) {
        LLVMValueRef low = apply_to_lanes(backend, call, first, count / 2);
        return take_lanes(backend, low, apply_to_lanes(backend, call, first + count / 2, count / 2), 0, count);
    }
    LLVMTypeRef type = LLVMTypeOf(call), vector = LLVMVectorType(component_type(type, 0), component_count(type));
    LLVMValueRef *operands = list_operands(backend, call);
    for (unsigned i = 0; i < data_operand_count(call); i++) {
        LLVMValueRef whole = LLVMBuildBitCast(backend->builder, operands[i], vector, "");
        operands[i] = take_lanes(backend, whole, whole, first, count);
    }
    return apply_to_register(backend, primitive_of(call), operands);
}

void lower_estimates(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        if (primitive_of(call) < PRIMITIVE_ESTIMATE || primitive_of(call) > PRIMITIVE_FRACTION)
            continue;
        build_before(backend, call);
        unsigned count = component_count(LLVMTypeOf(call)), padded = NARROWEST_REGISTER / lane_bits(call);
        while (padded < count)
            padded *= 2;
        LLVMValueRef results = apply_to_lanes(backend, call, 0, padded);
        results = take_lanes(backend, results, results, 0, count);
        replace_instruction(call, LLVMBuildBitCast(backend->builder, results, LLVMTypeOf(call), ""));
    }
}
