/* Constants, attributes and calls. */
#include "compiler/editing.h"

#include <llvm-c/DebugInfo.h>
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

void edit_instructions(LLVMModuleRef module, void (*edit)(LLVMBuilderRef builder, LLVMValueRef instruction))
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_IN_FUNCTION (instruction, function) {
            LLVMPositionBuilderBefore(builder, instruction);
            LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
            edit(builder, instruction);
        }
    }
    LLVMDisposeBuilder(builder);
}
