/* Constants, attributes and calls. */
#include "compiler/editing/editing.h"

#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

LLVMTypeRef type_like(LLVMTypeRef model, LLVMTypeRef scalar)
{
    return has_kind(model, LLVMVectorTypeKind) ? LLVMVectorType(scalar, LLVMGetVectorSize(model)) : scalar;
}

LLVMValueRef splat_constant(LLVMTypeRef type, LLVMValueRef scalar)
{
    unsigned count = component_count(type);
    LLVMValueRef elements[count];
    for (unsigned i = 0; i < count; i++)
        elements[i] = scalar;
    return LLVMTypeOf(scalar) == type ? scalar : LLVMConstVector(elements, count);
}

LLVMValueRef constant_of(LLVMTypeRef type, int64_t number)
{
    LLVMTypeRef scalar = component_type(type, 0);
    unsigned bits = bit_width(scalar);
    return splat_constant(
        type, LLVMConstInt(scalar, bits < 64 ? number & ~(UINT64_MAX << bits) : (uint64_t)number, bits > 64));
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

LLVMValueRef call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads, LLVMValueRef *arguments)
{
    size_t count = 0;
    while (overloads[count])
        count++;
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, count);
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    return LLVMBuildCall2(builder, type, function, arguments, LLVMCountParamTypes(type), "");
}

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
