/* Programs hand memory from malloc to kernels that take float8 pointers, which works on GPUs because it is copied. An
 * unaligned move costs nothing when the address is aligned, so no access to a buffer claims more than it must. That
 * goes for scalars too, which the code generator merges into vectors. A non-temporal move has no unaligned form. */
#include "compiler/cpu/passes.h"

void relax_alignment(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (access, function) {
        if ((!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) ||
            LLVMGetMetadata(access, metadata_kind(backend, "nontemporal")))
            continue;
        uint64_t element = size_of(backend, component_type(access_type(access), 0));
        uint64_t bits = element | sizeof(uint64_t), needed = bits & -bits;
        if (LLVMGetAlignment(access) > needed && !LLVMIsConstant(underlying_object(access_pointer(access))))
            LLVMSetAlignment(access, needed);
    }
}

/* LLVM aligns the stack for spills only in a function that has a frame pointer. Otherwise most spills of wide vectors
 * straddle two cache lines, and one that straddles two pages makes its loop several times slower. */
void align_spills(struct backend *backend, LLVMValueRef function)
{
    enum { STACK_ALIGNMENT = 16 };
    FOR_EACH_IN_FUNCTION (instruction, function) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        if (8 * STACK_ALIGNMENT < backend->target->vector_bits && has_kind(type, LLVMVectorTypeKind) &&
            size_of(backend, type) > STACK_ALIGNMENT) {
            LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
            return;
        }
    }
}
