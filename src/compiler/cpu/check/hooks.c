/* Each hook is reached through a function of its own, which vector code calls for each lane that gets there. */
#include "compiler/cpu/check/checks.h"
#include "compiler/cpu/passes.h"

#include <stddef.h>
#include <string.h>

#define LAUNCH_QUERY "anycl.check.launch"
#define ITEM_QUERY "anycl.check.item"

enum { MOST_PARAMETERS = 6, ONLY_INACCESSIBLE_MEMORY = 3 << 2 };

/* The types after the frame: w for 32 bits, l for 64, and i for the work-item. */
static const struct {
    const char *name, *parameters;
    size_t offset;
} hooks[] = {
    [HOOK_FAULT] = {"anycl.check.fault", "wiwll", offsetof(struct check_hooks, fault)},
    [HOOK_ACCESS] = {"anycl.check.access", "wiwlw", offsetof(struct check_hooks, access)},
    [HOOK_SYNCHRONIZE] = {"anycl.check.synchronize", "wiw", offsetof(struct check_hooks, synchronize)},
    [HOOK_REMEMBER] = {"anycl.check.remember", "lllw", offsetof(struct check_hooks, remember)},
    [HOOK_RECALL] = {"anycl.check.recall", "l", offsetof(struct check_hooks, recall)},
};

/* What the hook gives where no checker is at hand, as in a program's constructors. NULL if it gives nothing. */
static LLVMValueRef unchecked_result(struct backend *backend, enum hook hook)
{
    LLVMValueRef extent[] = {constant_of(backend->i64, UNKNOWN_START), constant_of(backend->i64, UNKNOWN_SIZE),
                             constant_of(backend->i64, 0)};
    return hook == HOOK_SYNCHRONIZE ? constant_of(backend->i32, 1)
           : hook == HOOK_RECALL    ? add_constant(backend, LLVMConstArray2(backend->i64, extent, COUNT_OF(extent)))
                                    : NULL;
}

static void build_body(struct backend *backend, LLVMValueRef function, enum hook hook, LLVMValueRef otherwise)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef arguments[MOST_PARAMETERS];
    LLVMGetParams(function, arguments);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    LLVMBasicBlockRef checked = add_block(backend, ""), unchecked = add_block(backend, "");
    LLVMValueRef flags = build_constant_offset(backend, arguments[0], offsetof(struct abi_launch, flags));
    flags = LLVMBuildLoad2(builder, backend->i64, flags, "");
    build_likely_branch(backend, build_has_flag(backend, flags, ABI_LAUNCH_CHECKED), checked, unchecked);

    build_in(backend, unchecked);
    LLVMBuildRet(builder, otherwise);
    build_in(backend, checked);
    arguments[0] = build_constant_offset(backend, arguments[0], -(int64_t)sizeof(struct check_frame));
    LLVMValueRef callee = build_constant_offset(backend, arguments[0], (int64_t)hooks[hook].offset);
    LLVMValueRef result =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), LLVMBuildLoad2(builder, backend->pointer, callee, ""),
                       arguments, LLVMCountParams(function), "");
    LLVMSetTailCall(result, true);
    LLVMBuildRet(builder, otherwise ? result : NULL);
}

static LLVMValueRef add_hook(struct backend *backend, enum hook hook)
{
    LLVMTypeRef types[MOST_PARAMETERS] = {backend->pointer};
    unsigned count = 1;
    for (const char *kind = hooks[hook].parameters; *kind; kind++)
        types[count++] = *kind == 'l' ? backend->i64 : backend->i32;
    LLVMValueRef otherwise = unchecked_result(backend, hook);
    LLVMTypeRef result = otherwise ? LLVMTypeOf(otherwise) : LLVMVoidTypeInContext(backend->context);
    LLVMValueRef function = add_function(backend, hooks[hook].name, LLVMFunctionType(result, types, count, false));
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    /* That one must keep its place among atomic operations. */
    if (hook != HOOK_SYNCHRONIZE)
        add_attribute(function, LLVMAttributeFunctionIndex, "memory", ONLY_INACCESSIBLE_MEMORY);

    LLVMBuilderRef builder = backend->builder;
    backend->builder = LLVMCreateBuilderInContext(backend->context);
    build_body(backend, function, hook, otherwise);
    LLVMDisposeBuilder(backend->builder);
    backend->builder = builder;
    return function;
}

/* A function that is not inlined yet has no parameter to ask. */
LLVMValueRef build_item_number(struct backend *backend)
{
    return build_pure_call(backend, ITEM_QUERY, (LLVMValueRef[]){LLVMConstNull(backend->i32)}, 1);
}

LLVMValueRef build_hook(struct backend *backend, enum hook hook, const LLVMValueRef *arguments)
{
    LLVMValueRef function = LLVMGetNamedFunction(backend->module, hooks[hook].name);
    LLVMValueRef all[MOST_PARAMETERS] = {
        build_pure_call(backend, LAUNCH_QUERY, (LLVMValueRef[]){LLVMConstNull(backend->pointer)}, 1)};
    for (unsigned i = 0; hooks[hook].parameters[i]; i++)
        all[i + 1] = hooks[hook].parameters[i] == 'i' ? build_item_number(backend) : *arguments++;
    return build_call(backend, function ? function : add_hook(backend, hook), all);
}

LLVMValueRef build_if(struct backend *backend, LLVMValueRef instruction, LLVMValueRef condition,
                      enum likelihood likelihood)
{
    LLVMBuilderRef builder = backend->builder;
    if (LLVMIsAConstantInt(condition) && !LLVMIsNull(condition)) {
        build_before(backend, instruction);
        return instruction;
    }
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(instruction);
    split_before(backend, instruction);
    LLVMBasicBlockRef then = LLVMInsertBasicBlockInContext(backend->context, rest, "");
    if (likelihood == RARELY)
        build_likely_branch(backend, LLVMBuildNot(builder, condition, ""), rest, then);
    else
        LLVMBuildCondBr(builder, condition, then, rest);
    LLVMPositionBuilderAtEnd(builder, then);
    LLVMValueRef end = LLVMBuildBr(builder, rest);
    build_before(backend, end);
    return end;
}

/* A checked build has its vectors along dimension 0, so a work-item's index is its linear local id. */
void lower_check_queries(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        if (strcmp(callee_name(call), LAUNCH_QUERY) == 0) {
            replace_instruction(call, LLVMGetParam(function, ITEM_LAUNCH));
        } else if (strcmp(callee_name(call), ITEM_QUERY) == 0) {
            build_before(backend, call);
            replace_instruction(call,
                                LLVMBuildTrunc(backend->builder, LLVMGetParam(function, ITEM_INDEX), backend->i32, ""));
        }
    }
}
