/* The first passes: the module gets its built-ins, and the back end its list of kernels. */
#include "compiler/analysis/parameters.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/front/front.h"
#include "compiler/library/library.h"

void add_builtins_to_module(struct backend *backend)
{
    FOR_EACH_GLOBAL (global, backend->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL)
            backend->global_variable_size += size_of(backend, LLVMGlobalGetValueType(global));
    /* From here on `noinline` is for the slow paths of built-ins, and for what inlining.c chooses. */
    FOR_EACH_FUNCTION (function, backend->module) {
        if (!LLVMIsDeclaration(function))
            add_mark(function, USER_FUNCTION_MARK);
        if (find_attribute(function, LLVMAttributeFunctionIndex, "noinline"))
            add_mark(function, NOINLINE_MARK);
        if (find_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline"))
            add_mark(function, ALWAYS_INLINE_MARK);
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    }
    backend->failed |= !link_builtins(backend->module, BUILTINS_CPU, backend->log);
}

static void add_kernel(struct backend *backend, LLVMValueRef function, enum kernel_role role)
{
    if (function)
        POOL_APPEND(backend->pool, backend->kernels, backend->kernel_count,
                    (struct kernel){role, .item = begin_item(backend, function)});
}

/* See derive_from_parameters. */
static void add_empty_constructor(struct backend *backend)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(backend->context), NULL, 0, false);
    LLVMValueRef function = add_function(backend, "anycl.constructor", type);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    LLVMBuildRetVoid(backend->builder);
    add_kernel(backend, function, CONSTRUCTOR);
    backend->kernels[backend->kernel_count - 1].only_derives = true;
}

void list_kernels(struct backend *backend)
{
    LLVMValueRef constructor = gather_constructors(backend), destructor = gather_destructors(backend);
    FOR_EACH_FUNCTION (function, backend->module)
        if (is_kernel(function))
            add_kernel(backend, function, ORDINARY_KERNEL);
    add_kernel(backend, constructor, CONSTRUCTOR);
    if (!constructor && has_parameters(backend->module))
        add_empty_constructor(backend);
    add_kernel(backend, destructor, DESTRUCTOR);
}

void add_twins(struct backend *backend, twin_maker *change, bool replaces)
{
    struct kernel *kernels = NULL;
    unsigned count = 0;
    for (struct kernel *kernel = backend->kernels; kernel < backend->kernels + backend->kernel_count; kernel++) {
        POOL_APPEND(backend->pool, kernels, count, *kernel);
        struct kernel twin = *kernel;
        if (kernel->role != ORDINARY_KERNEL || !change(backend, &twin))
            continue;
        summarize_kernel(backend, &twin);
        if (replaces) {
            LLVMSetLinkage(kernel->item->function, LLVMInternalLinkage);
            kernels[count - 1] = twin;
        } else {
            POOL_APPEND(backend->pool, kernels, count, twin);
        }
    }
    backend->kernels = kernels;
    backend->kernel_count = count;
}
