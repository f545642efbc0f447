/* Operations that stay calls until the optimiser has finished, because it would take them apart. */
#include "compiler/cpu/passes.h"
#include "compiler/cpu/vector/widener.h"

#include <string.h>

#define OPAQUE "anycl.opaque."

static LLVMValueRef build_opaque(struct widener *widener, LLVMValueRef *arguments, unsigned count)
{
    unsigned bits = bit_width(component_type(LLVMTypeOf(arguments[0]), 0));
    const char *name =
        pool_format(widener->backend->pool, OPAQUE "%u.%u.%u", count, component_count(LLVMTypeOf(arguments[0])), bits);
    return build_pure_call(widener->backend, name, arguments, count);
}

LLVMValueRef build_optimization_barrier(struct widener *widener, LLVMValueRef lanes)
{
    return build_opaque(widener, &lanes, 1);
}

LLVMValueRef build_permutation(struct widener *widener, LLVMValueRef lanes, LLVMValueRef indices)
{
    return build_opaque(widener, (LLVMValueRef[]){lanes, indices}, 2);
}

LLVMValueRef build_pair_permutation(struct widener *widener, const LLVMValueRef pair[2], LLVMValueRef indices)
{
    return build_opaque(widener, (LLVMValueRef[]){pair[0], indices, pair[1]}, 3);
}

static LLVMValueRef call_instruction(struct backend *backend, const char *name, LLVMValueRef *operands)
{
    return build_intrinsic(backend, name, (LLVMTypeRef[]){NULL}, operands);
}

static bool is_widest(const struct backend *backend, LLVMTypeRef type)
{
    return 8 * size_of(backend, type) == backend->target->vector_bits;
}

/* LLVM has no shuffle by variable indices, but finds an instruction for the general form where there is one. */
static LLVMValueRef expand_permutation(struct backend *backend, LLVMValueRef lanes, LLVMValueRef indices)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(lanes);
    if (backend->target->has_gathers && is_widest(backend, type) && LLVMGetElementType(type) == backend->i32)
        return call_instruction(
            backend, backend->target->has_mask_registers ? "llvm.x86.avx512.permvar.si.512" : "llvm.x86.avx2.permd",
            (LLVMValueRef[]){lanes, indices});
    LLVMValueRef result = LLVMGetPoison(type);
    indices = LLVMBuildAnd(builder, indices, constant_of(type, LLVMGetVectorSize(type) - 1), "");
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = constant_of(backend->i32, i), index = LLVMBuildExtractElement(builder, indices, lane, "");
        result = LLVMBuildInsertElement(builder, result, LLVMBuildExtractElement(builder, lanes, index, ""), lane, "");
    }
    return result;
}

static LLVMValueRef expand_pair_permutation(struct backend *backend, LLVMValueRef *operands)
{
    LLVMValueRef indices = operands[1];
    LLVMTypeRef type = LLVMTypeOf(indices);
    if (backend->target->has_mask_registers && is_widest(backend, type))
        return call_instruction(backend,
                                LLVMGetElementType(type) == backend->i32 ? "llvm.x86.avx512.vpermi2var.d.512"
                                                                         : "llvm.x86.avx512.vpermi2var.q.512",
                                operands);
    LLVMValueRef low = expand_permutation(backend, operands[0], indices),
                 high = expand_permutation(backend, operands[2], indices);
    return LLVMBuildSelect(backend->builder, build_has_flag(backend, indices, LLVMGetVectorSize(type)), high, low, "");
}

static LLVMValueRef expand_opaque(struct backend *backend, LLVMValueRef call)
{
    LLVMValueRef *operands = list_operands(backend, call);
    build_before(backend, call);
    if (data_operand_count(call) == 1)
        return LLVMTypeOf(call) == backend->i64 ? pin_to_register(backend, operands[0]) : operands[0];
    return data_operand_count(call) == 2 ? expand_permutation(backend, operands[0], operands[1])
                                         : expand_pair_permutation(backend, operands);
}

void lower_optimization_barriers(struct backend *backend)
{
    FOR_EACH_FUNCTION (function, backend->module) {
        if (strncmp(value_name(function), OPAQUE, strlen(OPAQUE)) != 0)
            continue;
        for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
            LLVMValueRef call = LLVMGetUser(use);
            replace_instruction(call, expand_opaque(backend, call));
        }
    }
}
