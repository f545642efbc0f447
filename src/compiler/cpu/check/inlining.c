/* Functions that take or give pointers are inlined, so that every pointer is followed within one function. So are those
 * with barriers. Nothing is simplified meanwhile, and the others may still become subroutines. */
#include "compiler/cpu/check/checks.h"
#include "compiler/cpu/lower/lower.h"

#include <string.h>

static bool passes_pointers(LLVMValueRef function)
{
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        if (is_pointer(parameter))
            return true;
    return has_kind(LLVMGetReturnType(LLVMGlobalGetValueType(function)), LLVMPointerTypeKind);
}

struct choice {
    struct map inlined, reached;
};

/* An image, a sampler or an event is a pointer too. What a built-in function does with its own data is not checked. */
static bool is_trusted(LLVMValueRef function)
{
    return !has_mark(function, USER_FUNCTION_MARK) &&
           (!passes_pointers(function) || strstr(value_name(function), "ocl_image") ||
            strstr(value_name(function), "sampler") || strstr(value_name(function), "wait_group_events") ||
            find_attribute(function, LLVMAttributeFunctionIndex, "noinline"));
}

static bool choose(struct choice *choice, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || is_trusted(function) || map_get(&choice->reached, function))
        return map_get(&choice->inlined, function) == choice;
    map_put(&choice->reached, function, function);
    bool has_barriers = false;
    FOR_EACH_IN_FUNCTION (call, function) {
        LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
        has_barriers |= callee && (choose(choice, callee) || is_collective_call(call));
    }
    if (has_barriers || passes_pointers(function))
        map_put(&choice->inlined, function, has_barriers ? (void *)choice : function);
    return has_barriers;
}

#define POSTPONED_MARK MARK_PREFIX "postponed"

static void postpone_others(struct backend *backend)
{
    struct choice choice = {{.pool = backend->pool}, {.pool = backend->pool}};
    FOR_EACH_FUNCTION (function, backend->module)
        if (has_mark(function, USER_FUNCTION_MARK))
            choose(&choice, function);
    FOR_EACH_FUNCTION (function, backend->module) {
        /* A kernel, or what runs a program's constructors, goes into its item function in any case. */
        LLVMUseRef use = LLVMGetFirstUse(function);
        LLVMValueRef call = use ? LLVMIsACallInst(LLVMGetUser(use)) : NULL;
        bool is_entry = call && is_item_function(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
        if (!is_entry && !map_get(&choice.inlined, function) &&
            find_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline")) {
            remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
            add_mark(function, POSTPONED_MARK);
        }
    }
}

void inline_pointer_functions(struct backend *backend)
{
    LLVMValueRef *constants = NULL;
    size_t count = 0;
    /* The inliner would fold a read past the end of a constant into poison. */
    FOR_EACH_GLOBAL (global, backend->module)
        if (LLVMIsGlobalConstant(global))
            POOL_APPEND(backend->pool, constants, count, global);
    for (size_t i = 0; i < count; i++)
        LLVMSetGlobalConstant(constants[i], false);
    postpone_others(backend);
    optimize_module(backend, "function(lower-expect),always-inline");
    for (size_t i = 0; i < count; i++)
        LLVMSetGlobalConstant(constants[i], true);
    FOR_EACH_FUNCTION (function, backend->module)
        if (has_mark(function, POSTPONED_MARK))
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
}
