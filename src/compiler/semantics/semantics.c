/* The order of the steps. */
#include "compiler/semantics/semantics.h"

#include "compiler/analysis/ir.h"
#include "compiler/support/llvm.h"

LLVMModuleRef define_semantics(LLVMModuleRef module, struct buffer *log)
{
    define_values(module);
    remove_empty_assembly(module);
    if (!run_passes(module, "function(mem2reg)", NULL, log)) {
        LLVMDisposeModule(module);
        return NULL;
    }
    FOR_EACH_FUNCTION (function, module)
        wrap_signed_arithmetic(function, BEFORE_INLINING);
    return remove_recursion(module, log);
}
