/* Small edits to LLVM modules that several GPU passes make. */
#include "compiler/gpu/back_ends.h"
#include "compiler/memory.h"

#include <stdlib.h>
#include <string.h>

void visit_instructions(LLVMModuleRef module, instruction_visitor *visit, void *state)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_IN_FUNCTION (instruction, function) {
            LLVMPositionBuilderBefore(builder, instruction);
            visit(instruction, builder, state);
        }
    }
    LLVMDisposeBuilder(builder);
}

void redirect_declaration(LLVMModuleRef module, LLVMValueRef declaration, const char *name)
{
    LLVMValueRef existing = LLVMGetNamedFunction(module, name);
    if (existing)
        LLVMReplaceAllUsesWith(declaration, existing);
    else
        LLVMSetValueName2(declaration, name, strlen(name));
}

LLVMTypeRef lane_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned lane_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMValueRef call_by_name(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                          unsigned count)
{
    LLVMTypeRef *types = allocate(count, sizeof *types);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    free(types);

    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return LLVMBuildCall2(builder, type, function ? function : LLVMAddFunction(module, name, type), arguments, count,
                          "");
}

void set_text_attribute(LLVMValueRef function, const char *name, const char *value)
{
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    if (!value)
        return;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}
