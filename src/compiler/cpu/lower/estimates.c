/* LLVM has no portable form of a processor's estimate of 1 / sqrt(x). It passes through the back end as a call of
 * __anycl_rsqrt_estimate, on a number or on a vector of any length, and becomes instructions here. Each level uses one
 * instruction for all lengths, so scalar and vector code give the same bits. */
#include "compiler/cpu/lower/lower.h"

#include <stdio.h>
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

static LLVMValueRef estimate_register(struct backend *backend, LLVMValueRef x)
{
    unsigned lanes = component_count(LLVMTypeOf(x));
    LLVMTypeRef no_overloads[] = {NULL};
    if (!backend->target->has_mask_registers)
        return build_intrinsic(backend, lanes == 8 ? "llvm.x86.avx.rsqrt.ps.256" : "llvm.x86.sse.rsqrt.ps",
                               no_overloads, &x);
    char name[64];
    snprintf(name, sizeof name, "llvm.x86.avx512.rsqrt14.p%c.%u", lane_bits(x) == 32 ? 's' : 'd', lane_bits(x) * lanes);
    LLVMValueRef all_lanes = constant_of(LLVMIntTypeInContext(backend->context, lanes == 16 ? 16 : 8), -1);
    return build_intrinsic(backend, name, no_overloads, (LLVMValueRef[]){x, x, all_lanes});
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

/* Of `count` lanes from `first` on, where `count` is a power of two. */
static LLVMValueRef estimate_lanes(struct backend *backend, LLVMValueRef x, unsigned first, unsigned count)
{
    if (lane_bits(x) * count <= backend->target->vector_bits)
        return estimate_register(backend, take_lanes(backend, x, x, first, count));
    LLVMValueRef low = estimate_lanes(backend, x, first, count / 2);
    LLVMValueRef high = estimate_lanes(backend, x, first + count / 2, count / 2);
    return take_lanes(backend, low, high, 0, count);
}

void lower_estimates(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        if (primitive_of(call) != PRIMITIVE_ESTIMATE && primitive_of(call) != PRIMITIVE_DOUBLE_ESTIMATE)
            continue;
        build_before(backend, call);
        LLVMTypeRef type = LLVMTypeOf(call);
        unsigned count = component_count(type), padded = NARROWEST_REGISTER / lane_bits(call);
        while (padded < count)
            padded *= 2;
        LLVMTypeRef vector = LLVMVectorType(component_type(type, 0), count);
        LLVMValueRef x = LLVMBuildBitCast(backend->builder, LLVMGetOperand(call, 0), vector, "");
        LLVMValueRef estimates = estimate_lanes(backend, x, 0, padded);
        estimates = take_lanes(backend, estimates, estimates, 0, count);
        replace_instruction(call, LLVMBuildBitCast(backend->builder, estimates, type, ""));
    }
}
