/* An image has no memcpy to call, and as a loop a copy is vectorised across work-items like any other code. */
#include "compiler/cpu/passes.h"

#include <string.h>

enum { DESTINATION, SOURCE, LENGTH };

/* A private array can be interleaved only if all its accesses have one size, so that of its first scalar is best. */
static uint64_t preferred_unit(struct backend *backend, LLVMValueRef call)
{
    for (unsigned i = DESTINATION; i <= SOURCE; i++) {
        LLVMValueRef object = underlying_object(LLVMGetOperand(call, i));
        if (!LLVMIsAAllocaInst(object))
            continue;
        LLVMTypeRef type = LLVMGetAllocatedType(object);
        while (has_kind(type, LLVMArrayTypeKind) || (component_count(type) && component_type(type, 0) != type))
            type = has_kind(type, LLVMArrayTypeKind) ? LLVMGetElementType(type) : component_type(type, 0);
        if (component_count(type))
            return size_of(backend, type);
    }
    return sizeof(uint32_t);
}

static void expand_block_copy(struct backend *backend, LLVMValueRef call)
{
    LLVMBuilderRef builder = backend->builder;
    bool is_fill = primitive_of(call) == PRIMITIVE_MEMSET;
    LLVMValueRef destination = LLVMGetOperand(call, DESTINATION), source = LLVMGetOperand(call, SOURCE);
    int64_t length = 1;
    constant_integer(LLVMGetOperand(call, LENGTH), &length);
    uint64_t sizes = length | preferred_unit(backend, call) | sizeof(uint64_t) | argument_alignment(call, DESTINATION) |
                     (is_fill ? 0 : argument_alignment(call, SOURCE));
    unsigned unit = sizes & -sizes;
    LLVMTypeRef type = LLVMIntTypeInContext(backend->context, 8 * unit);

    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call);
    split_before(backend, call);
    LLVMBasicBlockRef start = add_block(backend, "");
    LLVMValueRef bytes = LLVMBuildZExt(builder, LLVMGetOperand(call, LENGTH), backend->i64, "");
    LLVMValueRef count = LLVMBuildUDiv(builder, bytes, constant_of(backend->i64, unit), "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, count, ""), rest, start);
    LLVMPositionBuilderAtEnd(builder, start);
    struct counted_loop loop = begin_loop(backend, count);
    LLVMValueRef index = loop.index, value;
    if (primitive_of(call) == PRIMITIVE_MEMMOVE) {
        LLVMValueRef forwards =
            LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildPtrToInt(builder, destination, backend->i64, ""),
                          LLVMBuildPtrToInt(builder, source, backend->i64, ""), "");
        LLVMValueRef from_end = LLVMBuildAdd(builder, count, LLVMBuildNot(builder, index, ""), "");
        index = LLVMBuildSelect(builder, forwards, index, from_end, "");
    }
    if (is_fill)
        value =
            LLVMBuildMul(builder, LLVMBuildZExt(builder, source, type, ""), constant_of(type, UINT64_MAX / 255), "");
    else
        value = build_load(backend, type, LLVMBuildInBoundsGEP2(builder, type, source, &index, 1, ""), unit);
    build_store(backend, value, LLVMBuildInBoundsGEP2(builder, type, destination, &index, 1, ""), unit);
    end_loop(backend, loop);
    LLVMBuildBr(builder, rest);
    LLVMInstructionEraseFromParent(call);
}

void expand_block_copies(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function)
        if (primitive_of(call) == PRIMITIVE_MEMCPY || primitive_of(call) == PRIMITIVE_MEMMOVE ||
            primitive_of(call) == PRIMITIVE_MEMSET)
            expand_block_copy(backend, call);
}
