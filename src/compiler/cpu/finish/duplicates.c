/* Each kernel and twin has its own copies of its subroutines. Those that have come out alike are compiled once. */
#include "bundle/containers/hash.h"
#include "compiler/cpu/passes.h"

#define SCOPES_KEY "anycl-scopes"

static bool may_be_merged(LLVMValueRef function)
{
    return LLVMGetLinkage(function) == LLVMInternalLinkage &&
           find_attribute(function, LLVMAttributeFunctionIndex, "noinline") && is_only_called(function);
}

/* LLVM's comparison does not look into alias scopes, and could take one promise for another. It does compare
 * attributes. Lists with the same scopes are one object. */
static void show_scopes(struct backend *backend, LLVMValueRef function)
{
    unsigned inside = metadata_kind(backend, "alias.scope"), outside = metadata_kind(backend, "noalias");
    struct hash hash = {0};
    FOR_EACH_IN_FUNCTION (instruction, function) {
        LLVMValueRef lists[] = {LLVMGetMetadata(instruction, inside), LLVMGetMetadata(instruction, outside)};
        hash = anycl__hash_extend(hash, (const void *)lists, sizeof lists);
    }
    char text[HASH_TEXT_SIZE];
    anycl__hash_format(hash, text);
    LLVMAddTargetDependentFunctionAttr(function, SCOPES_KEY, text);
}

void merge_subroutines(struct backend *backend)
{
    struct other {
        LLVMValueRef function;
        LLVMLinkage linkage;
    } *others = NULL;
    size_t other_count = 0, count = 0;
    FOR_EACH_FUNCTION (function, backend->module) {
        if (may_be_merged(function))
            count++;
        else if (!LLVMIsDeclaration(function))
            POOL_APPEND(backend->pool, others, other_count, (struct other){function, LLVMGetLinkage(function)});
    }
    if (count < 2)
        return;
    FOR_EACH_FUNCTION (function, backend->module)
        if (may_be_merged(function))
            show_scopes(backend, function);
    /* The pass leaves alone what has this linkage. */
    for (size_t i = 0; i < other_count; i++)
        LLVMSetLinkage(others[i].function, LLVMAvailableExternallyLinkage);
    optimize_module(backend, "mergefunc");
    for (size_t i = 0; i < other_count; i++)
        LLVMSetLinkage(others[i].function, others[i].linkage);
}
