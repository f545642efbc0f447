/* Says that an image's description can always be read and never changes, so that LLVM takes it out of loops, together
 * with all that derives from the format. An image is first a parameter, and in the end a load from the arguments. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/passes.h"

/* Only the image functions turn a global pointer into a constant one. */
static LLVMValueRef image_read_by(LLVMValueRef load)
{
    if (!LLVMIsALoadInst(load) || address_space_of(access_pointer(load)) != SPACE_CONSTANT)
        return NULL;
    LLVMValueRef object = underlying_object(access_pointer(load));
    return address_space_of(object) == SPACE_GLOBAL ? object : NULL;
}

void mark_images(struct backend *backend, LLVMValueRef function)
{
    const uint64_t size = sizeof(struct abi_image), alignment = _Alignof(struct abi_image);
    FOR_EACH_IN_FUNCTION (load, function) {
        LLVMValueRef image = image_read_by(load);
        if (!image)
            continue;
        set_mark(backend, load, "invariant.load", NULL);
        if (LLVMIsALoadInst(image)) {
            set_mark(backend, image, "dereferenceable", constant_of(backend->i64, size));
            set_mark(backend, image, "align", constant_of(backend->i64, alignment));
        }
        for (unsigned i = 0; LLVMIsAArgument(image) && i < LLVMCountParams(function); i++) {
            if (LLVMGetParam(function, i) == image) {
                add_attribute(function, i + 1, "dereferenceable", size);
                add_attribute(function, i + 1, "align", alignment);
            }
        }
    }
}
