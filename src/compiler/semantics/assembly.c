/* An `asm` statement without instructions is advice to the compiler. With "memory" among what it clobbers, it becomes a
 * fence that costs no instruction. An output is the input that is tied to it, as in `asm("" : "+r"(x))`. */
#include "compiler/semantics/semantics.h"

#include "compiler/editing/editing.h"
#include "compiler/support/llvm.h"

#include <stdlib.h>
#include <string.h>

static const char *next_constraint(const char *constraints)
{
    constraints += strcspn(constraints, ",");
    return constraints + (*constraints == ',');
}

/* The argument that is tied to an output, or NULL. Outputs have an argument only if they are in memory. */
static LLVMValueRef find_tied_input(LLVMValueRef call, const char *constraints, unsigned output)
{
    for (unsigned argument = 0; *constraints && *constraints != '~'; constraints = next_constraint(constraints)) {
        char *end;
        if (strtoul(constraints, &end, 10) == output && end != constraints)
            return LLVMGetOperand(call, argument);
        argument += constraints[0] != '=' || constraints[1] == '*';
    }
    return NULL;
}

static LLVMValueRef build_outputs(LLVMBuilderRef builder, LLVMValueRef call, const char *constraints)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    bool has_several = has_kind(type, LLVMStructTypeKind);
    LLVMValueRef outputs = LLVMConstNull(type);
    const char *next = constraints;
    for (unsigned output = 0, field = 0; *next == '='; next = next_constraint(next), output++) {
        if (next[1] == '*')
            continue;
        LLVMValueRef input = find_tied_input(call, constraints, output);
        if (input && LLVMTypeOf(input) != (has_several ? component_type(type, field) : type))
            return NULL;
        if (input)
            outputs = has_several ? LLVMBuildInsertValue(builder, outputs, input, field, "") : input;
        field++;
    }
    return outputs;
}

static void remove_if_empty(LLVMValueRef call, LLVMBuilderRef builder, void *state)
{
    (void)state;
    LLVMValueRef assembly = LLVMIsACallInst(call) ? LLVMIsAInlineAsm(LLVMGetCalledValue(call)) : NULL;
    size_t length = 0;
    const char *text = assembly ? LLVMGetInlineAsmAsmString(assembly, &length) : NULL;
    if (!text || strspn(text, " \t\r\n") < length)
        return;
    const char *constraints = LLVMGetInlineAsmConstraintString(assembly, &length);
    if (LLVMGetFirstUse(call)) {
        LLVMValueRef outputs = build_outputs(builder, call, constraints);
        if (!outputs)
            return;
        LLVMReplaceAllUsesWith(call, outputs);
    }
    if (strstr(constraints, "~{memory}"))
        LLVMBuildFence(builder, LLVMAtomicOrderingAcquireRelease, true, "");
    LLVMInstructionEraseFromParent(call);
}

void remove_empty_assembly(LLVMModuleRef module)
{
    visit_instructions(module, remove_if_empty, NULL);
}
