/* Nothing that clang said of the neutral triple's processor may reach the real one. */
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"

#include <string.h>

static void remove_string_attributes(LLVMValueRef function)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++) {
        unsigned length;
        const char *key = LLVMIsStringAttribute(attributes[i]) ? LLVMGetStringAttributeKind(attributes[i], &length) : 0;
        if (key && strncmp(key, MARK_PREFIX, strlen(MARK_PREFIX)) != 0)
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
    }
}

static void remove_call_attribute(LLVMValueRef call, const char *name)
{
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                    LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static void retarget_calls(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        if (!LLVMIsACallInst(call))
            continue;
        LLVMSetInstructionCallConv(call, LLVMCCallConv);
        remove_call_attribute(call, "noinline");
        remove_call_attribute(call, "convergent");
        if (primitive_of(call) == PRIMITIVE_HAS_FMA)
            replace_instruction(call, constant_of(backend->i32, backend->target->has_fma));
        else if (primitive_of(call) == PRIMITIVE_HAS_ROUNDING)
            replace_instruction(call, constant_of(backend->i32, backend->target->has_rounding));
        else if (primitive_of(call) == PRIMITIVE_HAS_SCALING)
            replace_instruction(call, constant_of(backend->i32, backend->target->has_mask_registers));
        else if (primitive_of(call) == PRIMITIVE_ESTIMATE_BITS)
            replace_instruction(call, constant_of(backend->i32, estimate_bits(backend->target)));
    }
}

static void retarget_function(struct backend *backend, LLVMValueRef function, bool has_barriers)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    remove_string_attributes(function);
    remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    if (find_primitive(function)->effects == EFFECTS_SYNCHRONIZES) {
        add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
        add_attribute(function, LLVMAttributeFunctionIndex, "noduplicate", 0);
    } else if (find_primitive(function)->wide_form == WIDE_SUB_GROUP) {
        static const char *const attributes[] = {"convergent", "memory", "nounwind", "willreturn"};
        for (size_t i = 0; i < COUNT_OF(attributes); i++)
            add_attribute(function, LLVMAttributeFunctionIndex, attributes[i], 0);
    }
    if (LLVMIsDeclaration(function))
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetVisibility(function, LLVMDefaultVisibility);
    set_target_attributes(backend, function);
    if (!find_attribute(function, LLVMAttributeFunctionIndex, "noinline"))
        add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    /* To LLVM, `restrict` would mean that a barrier cannot change what the pointer leads to. */
    for (unsigned i = 1; has_barriers && i <= LLVMCountParams(function); i++)
        remove_attribute(function, i, "noalias");
    retarget_calls(backend, function);
}

void retarget_module(struct backend *backend)
{
    LLVMSetTarget(backend->module, backend->target->triple);
    LLVMSetModuleDataLayout(backend->module, backend->layout);
    bool has_barriers = false;
    FOR_EACH_FUNCTION (function, backend->module)
        has_barriers |= find_primitive(function)->effects == EFFECTS_SYNCHRONIZES;
    FOR_EACH_FUNCTION (function, backend->module)
        if (!LLVMGetIntrinsicID(function))
            retarget_function(backend, function, has_barriers);
    /* Weak linkage keeps the functions, and keeps LLVM from concluding anything of parameters that are not yet used. */
    for (unsigned i = 0; i < backend->kernel_count; i++)
        LLVMSetLinkage(backend->kernels[i].item->function, LLVMWeakAnyLinkage);
    FOR_EACH_GLOBAL (global, backend->module) {
        if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAppendingLinkage)
            continue;
        LLVMSetLinkage(global, LLVMInternalLinkage);
        LLVMSetSection(global, "");
    }
}
