/* Prepares halves for the vectoriser. lowering.c does the rest. */
#include "compiler/cpu/passes.h"

/* LLVM may fuse the operation or not, and the builds of a kernel must agree. As floats the product is exact, so that
 * fusing changes nothing. */
static void widen_product_sum(struct backend *backend, LLVMValueRef call)
{
    LLVMTypeRef floats = type_like(LLVMTypeOf(call), LLVMFloatTypeInContext(backend->context));
    LLVMValueRef terms[3];
    for (unsigned i = 0; i < COUNT_OF(terms); i++)
        terms[i] = LLVMBuildFPExt(backend->builder, LLVMGetOperand(call, i), floats, "");
    LLVMValueRef sum = build_intrinsic(backend, "llvm.fmuladd", (LLVMTypeRef[]){floats, NULL}, terms);
    replace_instruction(call, LLVMBuildFPTrunc(backend->builder, sum, LLVMTypeOf(call), ""));
}

static LLVMValueRef reinterpret_as_integers(struct backend *backend, LLVMValueRef halves)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(halves), LLVMInt16TypeInContext(backend->context));
    return LLVMBuildBitCast(backend->builder, halves, type, "");
}

static void load_integers(struct backend *backend, LLVMValueRef load)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(load), LLVMInt16TypeInContext(backend->context));
    LLVMValueRef bits = LLVMBuildLoad2(backend->builder, type, access_pointer(load), "");
    LLVMSetAlignment(bits, LLVMGetAlignment(load));
    LLVMSetVolatile(bits, LLVMGetVolatile(load));
    LLVMSetOrdering(bits, LLVMGetOrdering(load));
    size_t count;
    LLVMValueMetadataEntry *marks = LLVMInstructionGetAllMetadataOtherThanDebugLoc(load, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(bits, LLVMValueMetadataEntriesGetKind(marks, i),
                        LLVMMetadataAsValue(backend->context, LLVMValueMetadataEntriesGetMetadata(marks, i)));
    LLVMDisposeValueMetadataEntries(marks);
    replace_instruction(load, LLVMBuildBitCast(backend->builder, bits, LLVMTypeOf(load), ""));
}

/* In memory they are integers, for which LLVM has better masked and shuffled accesses. */
void settle_halves(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function) {
        LLVMValueRef value = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
        if (!is_half(LLVMTypeOf(value)))
            continue;
        build_before(backend, instruction);
        if (LLVMIsAStoreInst(instruction))
            LLVMSetOperand(instruction, 0, reinterpret_as_integers(backend, value));
        else if (LLVMIsALoadInst(instruction))
            load_integers(backend, instruction);
        else if (primitive_of(instruction) == PRIMITIVE_FMULADD)
            widen_product_sum(backend, instruction);
    }
}
