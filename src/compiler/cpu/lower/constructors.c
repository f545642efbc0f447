/* The constructors and destructors of C++ program-scope objects. Clang lists the former in a variable, and registers
 * the latter by calling __cxa_atexit from them. */
#include "compiler/cpu/lower/lower.h"

#include <stdlib.h>

static LLVMValueRef begin_function(struct backend *backend, const char *name)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(backend->context), NULL, 0, false);
    LLVMValueRef function = add_function(backend, name, type);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    return function;
}

LLVMValueRef gather_constructors(struct backend *backend)
{
    enum { FUNCTION_FIELD = 1 };
    LLVMValueRef list = LLVMGetNamedGlobal(backend->module, "llvm.global_ctors");
    if (!list)
        return NULL;
    LLVMValueRef function = begin_function(backend, "anycl.constructor"), entries = LLVMGetInitializer(list);
    for (int i = 0; i < LLVMGetNumOperands(entries); i++)
        build_call(backend, LLVMGetOperand(LLVMGetOperand(entries, i), FUNCTION_FIELD), NULL);
    LLVMBuildRetVoid(backend->builder);
    LLVMDeleteGlobal(list);
    return function;
}

static void call_destructor(struct backend *backend, LLVMValueRef registration)
{
    LLVMValueRef destructor = underlying_object(LLVMGetOperand(registration, 0));
    LLVMValueRef object = LLVMGetOperand(registration, 1);
    if (LLVMIsAGlobalAlias(destructor))
        destructor = LLVMAliasGetAliasee(destructor);
    if (!LLVMIsAFunction(destructor) || LLVMCountParams(destructor) > 1 || !LLVMIsConstant(object)) {
        backend_error(backend, "a destructor is registered for an object that is not at program scope");
        return;
    }
    if (LLVMCountParams(destructor))
        object = LLVMBuildPointerCast(backend->builder, object, LLVMTypeOf(LLVMGetParam(destructor, 0)), "");
    build_call(backend, destructor, &object);
}

LLVMValueRef gather_destructors(struct backend *backend)
{
    LLVMValueRef *registrations = NULL;
    size_t count = 0;
    FOR_EACH_FUNCTION (function, backend->module)
        FOR_EACH_IN_FUNCTION (call, function)
            if (primitive_of(call) == PRIMITIVE_AT_EXIT)
                APPEND(registrations, count, call);
    if (!count)
        return NULL;
    LLVMValueRef function = begin_function(backend, "anycl.destructor");
    while (count--) {
        call_destructor(backend, registrations[count]);
        replace_instruction(registrations[count], constant_of(backend->i32, 0));
    }
    LLVMBuildRetVoid(backend->builder);
    free(registrations);
    return function;
}
