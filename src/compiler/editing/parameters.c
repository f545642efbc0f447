/* Makes the calls that stand for parameters, and replaces them. */
#include "compiler/editing/parameters.h"

#include "compiler/editing/editing.h"
#include "compiler/support/llvm.h"

#include <stdlib.h>
#include <string.h>

LLVMValueRef build_parameter(LLVMBuilderRef builder, unsigned number, LLVMTypeRef type)
{
    static const char *const attributes[] = {"memory", "nounwind", "nosync", "speculatable", "willreturn"};
    char *name = format_text(PARAMETER_FUNCTION "%u", number);
    LLVMValueRef call = call_by_name(builder, name, type, NULL, 0);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, attributes[i], 0);
    add_attribute(LLVMGetCalledValue(call), LLVMAttributeReturnIndex, "noundef", 0);
    free(name);
    return call;
}

struct rounding {
    LLVMBuilderRef builder;
    struct map known;
    LLVMValueRef *replaced;
    size_t replaced_count;
};

/* It is deleted later, since `known` may hold it. */
static void replace(struct rounding *rounding, LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    APPEND(rounding->replaced, rounding->replaced_count, instruction);
}

static bool has_parametric_factors(struct rounding *rounding, LLVMValueRef product)
{
    LLVMValueRef a = LLVMGetOperand(product, 0), b = LLVMGetOperand(product, 1);
    return is_constant_or_parametric(a, &rounding->known) && is_constant_or_parametric(b, &rounding->known) &&
           (is_parametric(a, &rounding->known) || is_parametric(b, &rounding->known));
}

static LLVMValueRef with_flags_of(LLVMValueRef model, LLVMValueRef instruction)
{
    if (LLVMIsAInstruction(instruction))
        LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(model));
    return instruction;
}

/* A product of constants is rounded before it is added to anything, and a quotient by a constant becomes a product
 * where the options allow that. */
static void round_instruction(struct rounding *rounding, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = rounding->builder;
    LLVMOpcode opcode = opcode_of(instruction);
    bool is_fused = primitive_of(instruction) == PRIMITIVE_FMULADD;
    if (!is_fused && opcode != LLVMFMul && opcode != LLVMFDiv)
        return;
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    LLVMPositionBuilderBefore(builder, instruction);
    if (opcode != LLVMFDiv && has_parametric_factors(rounding, instruction)) {
        LLVMValueRef result = LLVMBuildFMul(builder, a, b, "");
        replace(rounding, instruction,
                is_fused ? LLVMBuildFAdd(builder, result, LLVMGetOperand(instruction, 2), "") : result);
    } else if (opcode == LLVMFDiv && LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReciprocal &&
               is_parametric(b, &rounding->known) && !is_constant_or_parametric(a, &rounding->known)) {
        LLVMValueRef one = splat_constant(LLVMTypeOf(b), LLVMConstReal(component_type(LLVMTypeOf(b), 0), 1));
        replace(rounding, instruction,
                with_flags_of(instruction, LLVMBuildFMul(builder, a, LLVMBuildFDiv(builder, one, b, ""), "")));
    }
}

void round_as_constants(LLVMValueRef function)
{
    struct pool pool = {0};
    struct rounding rounding = {LLVMCreateBuilderInContext(LLVMGetValueContext(function)), .known.pool = &pool};
    FOR_EACH_IN_FUNCTION (instruction, function)
        round_instruction(&rounding, instruction);
    for (size_t i = 0; i < rounding.replaced_count; i++)
        LLVMInstructionEraseFromParent(rounding.replaced[i]);
    free(rounding.replaced);
    LLVMDisposeBuilder(rounding.builder);
    anycl__pool_free(&pool);
}

LLVMValueRef build_invariant_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef variable)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMValueRef load = LLVMBuildLoad2(builder, type, variable, "");
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(context, "invariant.load", strlen("invariant.load")),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return load;
}

/* Neither LLVM nor ptxas may conclude anything from the marker, so the variable is one that a loader could set. */
static LLVMValueRef add_variable(LLVMModuleRef module, unsigned number, unsigned address_space)
{
    LLVMTypeRef type = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    char *name = format_text("__anycl_value_%u", number);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, type, name, address_space);
    LLVMSetInitializer(variable, LLVMConstInt(type, parameter_marker(number), false));
    LLVMSetExternallyInitialized(variable, true);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetVisibility(variable, LLVMHiddenVisibility);
    LLVMSetAlignment(variable, sizeof(uint64_t));
    free(name);
    return variable;
}

void load_parameters_from_memory(LLVMModuleRef module, unsigned address_space)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module) {
        if (parameter_number(function) < 0 || !LLVMGetFirstUse(function))
            continue;
        LLVMValueRef variable = add_variable(module, (unsigned)parameter_number(function), address_space);
        for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
            LLVMValueRef call = LLVMGetUser(use);
            LLVMPositionBuilderBefore(builder, call);
            replace_instruction(call, build_invariant_load(builder, LLVMTypeOf(call), variable));
        }
    }
    LLVMDisposeBuilder(builder);
}
