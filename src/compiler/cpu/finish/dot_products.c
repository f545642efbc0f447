/* The dot product of the four bytes in two words stays one operation until the code is wide. It then becomes products
 * of 16-bit numbers that are added in pairs, which is one instruction on x86-64 at every level. */
#include "compiler/cpu/passes.h"

/* The even or the odd bytes of each word, as two 32-bit numbers that 16 bits hold. */
static LLVMValueRef extend_bytes(struct backend *backend, LLVMValueRef words, bool are_signed, bool are_odd)
{
    LLVMBuilderRef builder = backend->builder;
    unsigned count = 2 * component_count(LLVMTypeOf(words));
    LLVMTypeRef type = LLVMVectorType(LLVMInt16TypeInContext(backend->context), count);
    LLVMValueRef pairs = LLVMBuildBitCast(builder, words, type, ""), byte = constant_of(type, 8);
    pairs = are_odd ? pairs : LLVMBuildShl(builder, pairs, byte, "");
    pairs = LLVMBuildBinOp(builder, are_signed ? LLVMAShr : LLVMLShr, pairs, byte, "");
    /* Seeing the shifts, LLVM would extend bytes, and miss the instruction. */
    return LLVMBuildSExt(builder, LLVMBuildFreeze(builder, pairs, ""), LLVMVectorType(backend->i32, count), "");
}

static LLVMValueRef take_alternate_lanes(struct backend *backend, LLVMValueRef vector, unsigned first)
{
    unsigned count = component_count(LLVMTypeOf(vector)) / 2;
    LLVMValueRef *lanes = pool_allocate(backend->pool, count, sizeof *lanes);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = constant_of(backend->i32, first + 2 * i);
    return LLVMBuildShuffleVector(backend->builder, vector, vector, LLVMConstVector(lanes, count), "");
}

static LLVMValueRef add_two_products(struct backend *backend, LLVMValueRef call, bool are_odd)
{
    LLVMValueRef a = extend_bytes(backend, LLVMGetOperand(call, 0), primitive_of(call) == PRIMITIVE_DOT_SS, are_odd);
    LLVMValueRef b = extend_bytes(backend, LLVMGetOperand(call, 1), primitive_of(call) != PRIMITIVE_DOT_UU, are_odd);
    LLVMValueRef products = LLVMBuildMul(backend->builder, a, b, "");
    return LLVMBuildAdd(backend->builder, take_alternate_lanes(backend, products, 0),
                        take_alternate_lanes(backend, products, 1), "");
}

void lower_dot_products(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        enum primitive_id id = primitive_of(call);
        if (id != PRIMITIVE_DOT_UU && id != PRIMITIVE_DOT_US && id != PRIMITIVE_DOT_SS)
            continue;
        build_before(backend, call);
        LLVMValueRef even = add_two_products(backend, call, false), odd = add_two_products(backend, call, true);
        LLVMValueRef sum = LLVMBuildAdd(backend->builder, even, odd, "");
        replace_instruction(call, LLVMBuildBitCast(backend->builder, sum, LLVMTypeOf(call), ""));
    }
}
