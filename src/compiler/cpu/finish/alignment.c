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
