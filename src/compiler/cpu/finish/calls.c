/* Variants and their loops become one function, and the functions that stay apart lose the parameters they do not need.
 */
#include "compiler/cpu/passes.h"

static bool will_be_inlined(LLVMValueRef function)
{
    return find_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
}

static LLVMValueRef user_as_call(LLVMUseRef use)
{
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    return call && LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) == use ? call : NULL;
}

static LLVMValueRef caller_of(LLVMValueRef call)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
}

/* Inlining from the outside in copies each variant once. */
void join_functions(struct backend *backend)
{
    LLVMValueRef *inner = NULL;
    size_t count = 0;
    FOR_EACH_FUNCTION (function, backend->module) {
        LLVMValueRef call = LLVMGetFirstUse(function) ? user_as_call(LLVMGetFirstUse(function)) : NULL;
        if (call && will_be_inlined(function) && will_be_inlined(caller_of(call)))
            POOL_APPEND(backend->pool, inner, count, function);
    }
    for (size_t i = 0; i < count; i++)
        remove_attribute(inner[i], LLVMAttributeFunctionIndex, "alwaysinline");
    optimize_module(backend, "always-inline");
    for (size_t i = 0; i < count; i++)
        add_attribute(inner[i], LLVMAttributeFunctionIndex, "alwaysinline", 0);
    optimize_module(backend, "always-inline,globaldce");
}

/* NULL unless every call gives the same constant, perhaps by way of its caller's parameters. `known` maps a parameter
 * to its constant, or to itself. */
static LLVMValueRef constant_behind(LLVMValueRef value, struct map *known)
{
    if (!LLVMIsAArgument(value))
        return LLVMIsConstant(value) ? value : NULL;
    LLVMValueRef function = LLVMGetParamParent(value), common = map_get(known, value);
    if (common)
        return common == value ? NULL : common;
    map_put(known, value, value);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != value)
        index++;
    if (find_attribute(function, index + 1, "byval"))
        return NULL;
    FOR_EACH_USE (use, function) {
        LLVMValueRef given = user_as_call(use) ? constant_behind(LLVMGetOperand(LLVMGetUser(use), index), known) : NULL;
        if (!given || (common && given != common))
            return NULL;
        common = given;
    }
    map_put(known, value, common ? common : value);
    return common;
}

/* A subroutine uses few of an item function's parameters, and some are the same constant in every call. */
void trim_parameters(struct backend *backend)
{
    struct map known = {.pool = backend->pool};
    bool has_subroutines = false;
    FOR_EACH_FUNCTION (function, backend->module) {
        if (LLVMIsDeclaration(function) || !find_attribute(function, LLVMAttributeFunctionIndex, "noinline"))
            continue;
        has_subroutines = true;
        for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
            if (LLVMGetFirstUse(parameter) && constant_behind(parameter, &known))
                LLVMReplaceAllUsesWith(parameter, constant_behind(parameter, &known));
    }
    if (has_subroutines)
        optimize_module(backend, "deadargelim");
}
