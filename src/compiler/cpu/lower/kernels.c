/* The first passes: the module gets its built-ins, and the back end its list of kernels. */
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/front/front.h"
#include "compiler/library/library.h"

void add_builtins_to_module(struct backend *backend)
{
    FOR_EACH_GLOBAL (global, backend->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL)
            backend->global_variable_size += size_of(backend, LLVMGlobalGetValueType(global));
    /* All of the program's own functions are inlined. Only built-ins may ask to stay apart. */
    FOR_EACH_FUNCTION (function, backend->module) {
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

void list_kernels(struct backend *backend)
{
    LLVMValueRef constructor = gather_constructors(backend), destructor = gather_destructors(backend);
    FOR_EACH_FUNCTION (function, backend->module)
        if (is_kernel(function))
            add_kernel(backend, function, ORDINARY_KERNEL);
    add_kernel(backend, constructor, CONSTRUCTOR);
    add_kernel(backend, destructor, DESTRUCTOR);
}
