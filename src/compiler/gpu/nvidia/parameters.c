/* In PTX a parameter is an immediate operand, which the driver's compiler folds. A cubin has it in constant memory. */
#include "compiler/editing/parameters.h"

#include "compiler/gpu/nvidia/nvidia.h"

#include <stdlib.h>
#include <string.h>

static void write_as_immediate(LLVMValueRef call, LLVMBuilderRef builder, void *state)
{
    (void)state;
    if (parameter_number(call) < 0)
        return;
    unsigned bits = bit_width(LLVMTypeOf(call));
    char *text = format_text("mov.b%u $0, " PARAMETER_TOKEN "%d;", bits, parameter_number(call));
    const char *constraint = bits == 64 ? "=l" : "=r";
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraint, strlen(constraint), false, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMValueRef move = LLVMBuildCall2(builder, type, code, NULL, 0, "");
    LLVMAddCallSiteAttribute(move, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(LLVMGetTypeContext(type), attribute_kind("memory"), 0));
    replace_instruction(call, move);
    free(text);
}

void lower_parameters(LLVMModuleRef module, bool is_for_cubin)
{
    if (is_for_cubin)
        load_parameters_from_memory(module, SPACE_CONSTANT);
    else if (has_parameters(module))
        visit_instructions(module, write_as_immediate, NULL);
}
