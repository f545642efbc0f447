/* Lets a program for AMD use the built-ins that were compiled for the neutral triple. The two number their address
 * spaces alike but for one: AMD has a space for private memory, where the neutral triple uses the generic one. */
#include "compiler/gpu/amd/amd.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* A built-in has at most one private pointer and it comes last, so no other part of the mangled name changes. */
static void use_generic_overload(LLVMModuleRef module, LLVMValueRef declaration)
{
    static const char qualifier[] = "U3AS5";
    const char *name = value_name(declaration), *place = strstr(name, qualifier);
    if (!place)
        return;
    char *generic_name = format_text("%.*s%s", (int)(place - name), name, place + strlen(qualifier));
    redirect_declaration(module, declaration, generic_name);
    free(generic_name);
}

static LLVMValueRef convert(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value : LLVMBuildPointerCast(builder, value, type, "");
}

static void convert_pointer_arguments(LLVMValueRef call, LLVMBuilderRef builder, void *state)
{
    (void)state;
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (!callee || LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) ||
        LLVMCountParams(callee) != LLVMGetNumArgOperands(call))
        return;
    unsigned count = LLVMCountParams(callee);
    LLVMValueRef *arguments = allocate(count, sizeof *arguments);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = convert(builder, LLVMGetOperand(call, i), LLVMTypeOf(LLVMGetParam(callee, i)));
    LLVMValueRef result = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
    replace_instruction(call, convert(builder, result, LLVMTypeOf(call)));
    free(arguments);
}

static void remove_generic_lifetime(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (starts_with(callee_name(instruction), "llvm.lifetime.") &&
        LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == SPACE_GENERIC)
        LLVMInstructionEraseFromParent(instruction);
}

/* The builder takes the space of a new variable from the module's data layout. */
static void move_to_private_space(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)state;
    if (!LLVMIsAAllocaInst(instruction) || LLVMGetPointerAddressSpace(LLVMTypeOf(instruction)) != SPACE_GENERIC)
        return;
    LLVMValueRef variable =
        LLVMBuildArrayAlloca(builder, LLVMGetAllocatedType(instruction), LLVMGetOperand(instruction, 0), "");
    LLVMSetAlignment(variable, LLVMGetAlignment(instruction));
    replace_instruction(instruction, convert(builder, variable, LLVMTypeOf(instruction)));
}

/* LLVM reads a built-in's variables into the space that the module's data layout names, whatever their types say. */
static bool add_neutral_builtins(struct gpu_build *build, LLVMModuleRef module)
{
    static const char private_space[] = "-A5";
    char *layout = copy_text(LLVMGetDataLayoutStr(module));
    const char *place = strstr(layout, private_space);
    char *neutral = format_text("%.*s%s", (int)(place - layout), layout, place + strlen(private_space));
    LLVMSetDataLayout(module, neutral);
    bool added = add_builtins(build, module, BUILTINS_AMDGPU);
    LLVMSetDataLayout(module, layout);
    free(neutral);
    free(layout);
    return added;
}

static void find_system_scope(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    enum { SCOPE_OF_ALL_DEVICES = 3 };
    (void)builder;
    if (!strstr(callee_name(instruction), "12memory_scope"))
        return;
    LLVMValueRef scope = LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1);
    *(bool *)state |= !LLVMIsAConstantInt(scope) || LLVMConstIntGetZExtValue(scope) == SCOPE_OF_ALL_DEVICES;
}

/* The built-ins' atomics have the system's scope. Memory beyond the GPU's own may know only addition and exchange, so
 * LLVM makes a loop of every other operation unless it is told that the memory is ordinary, as clang tells it. */
static void narrow_to_device(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    static const char *const promises[] = {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory"};
    (void)builder, (void)state;
    if (!LLVMIsAtomic(instruction))
        return;
    LLVMContextRef context = LLVMGetValueContext(instruction);
    if (LLVMGetAtomicSyncScopeID(instruction) == LLVMGetSyncScopeID(context, "", 0))
        LLVMSetAtomicSyncScopeID(instruction, LLVMGetSyncScopeID(context, "agent", strlen("agent")));
    for (size_t i = 0; i < COUNT_OF(promises) && LLVMIsAAtomicRMWInst(instruction); i++)
        LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, promises[i], strlen(promises[i])),
                        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

bool prepare_for_amd(struct gpu_build *build, LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    /* This brings a call of one more built-in, and needs each format as a constant. */
    if (LLVMGetNamedFunction(module, "printf") &&
        !(inline_functions(module, "sroa", build->log) &&
          run_passes(module, "function(instcombine),amdgpu-printf-runtime-binding", machine, build->log)))
        return false;
    FOR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function))
            use_generic_overload(module, function);
    /* No operation reaches beyond the device unless the program names a scope that does. */
    bool has_system_scope = false;
    visit_instructions(module, find_system_scope, &has_system_scope);
    if (!add_neutral_builtins(build, module))
        return false;
    if (!has_system_scope)
        visit_instructions(module, narrow_to_device, NULL);
    visit_instructions(module, convert_pointer_arguments, NULL);
    if (!inline_functions(module, "sroa", build->log))
        return false;
    visit_instructions(module, remove_generic_lifetime, NULL);
    visit_instructions(module, move_to_private_space, NULL);
    return true;
}
