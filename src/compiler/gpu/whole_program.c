/* The steps that make clang's module a whole program for a GPU: closed, linked, inlined and without its names. */
#include "builtins/gpu/options.h"
#include "compiler/analysis/call_graph.h"
#include "compiler/analysis/parameters.h"
#include "compiler/gpu/back_ends.h"
#include "compiler/semantics/semantics.h"
#include "compiler/support/memory.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

static bool belongs_to_llvm(LLVMValueRef global)
{
    return starts_with(value_name(global), "llvm.");
}

static void make_internal(LLVMValueRef global)
{
    if (LLVMIsDeclaration(global) || belongs_to_llvm(global))
        return;
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetComdat(global, NULL);
    LLVMSetSection(global, "");
}

static void close_function(LLVMValueRef function)
{
    set_text_attribute(function, "target-cpu", NULL);
    set_text_attribute(function, "target-features", NULL);
    set_text_attribute(function, "frame-pointer", NULL);
    if (is_kernel(function))
        return;
    make_internal(function);
    /* clang moves a kernel's body into a function of this name, which other kernels can call. */
    if (starts_with(value_name(function), "__clang_ocl_kern_imp_"))
        remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
}

static void drop_destructor(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (strcmp(callee_name(instruction), "__cxa_atexit") == 0)
        replace_instruction(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
}

bool close_program(LLVMModuleRef module, struct buffer *log)
{
    if (LLVMGetNamedGlobal(module, "llvm.global_dtors"))
        LLVMDeleteGlobal(LLVMGetNamedGlobal(module, "llvm.global_dtors"));
    visit_instructions(module, drop_destructor, NULL);
    LLVMStripModuleDebugInfo(module);
    LLVMSetSourceFileName(module, "", 0);
    LLVMSetModuleIdentifier(module, "", 0);

    FOR_EACH_FUNCTION (function, module)
        close_function(function);
    FOR_EACH_GLOBAL (global, module)
        make_internal(global);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias))
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    return run_passes(module, "globaldce", NULL, log);
}

static bool check_definition(LLVMValueRef global, struct buffer *log)
{
    if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global) || belongs_to_llvm(global) ||
        strcmp(value_name(global), "printf") == 0 || parameter_number(global) >= 0)
        return true;
    anycl__buffer_printf(log, "error: '%s' is used, but neither the program nor this target defines it\n",
                         value_name(global));
    return false;
}

static bool check_definitions(LLVMModuleRef module, struct buffer *log)
{
    bool defined = true;
    FOR_EACH_FUNCTION (function, module)
        defined &= check_definition(function, log);
    FOR_EACH_GLOBAL (global, module)
        defined &= check_definition(global, log);
    return defined;
}

static void define_as_constant(LLVMValueRef function, LLVMValueRef value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildRet(builder, value);
    LLVMDisposeBuilder(builder);
    make_internal(function);
}

static void define_options(LLVMModuleRef module, const struct gpu_build *build)
{
    uint32_t flags = build->options->flags;
    LLVMValueRef function = LLVMGetNamedFunction(module, "__anycl_options");
    if (!function)
        return;
    unsigned options = (flags & OPTION_CORRECT_DIVIDE_SQRT ? GPU_CORRECT_DIVIDE_SQRT : 0) |
                       (flags & OPTION_DENORMS_ARE_ZERO ? GPU_FLUSH_DENORMALS : 0) |
                       (build->has_narrow_arithmetic ? GPU_NARROW_ARITHMETIC : 0);
    define_as_constant(function, LLVMConstInt(LLVMInt32TypeInContext(LLVMGetModuleContext(module)), options, false));
}

static void define_collective_memory(LLVMModuleRef module)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "__anycl_collective_memory");
    if (!function)
        return;
    LLVMTypeRef type = LLVMArrayType2(LLVMInt64TypeInContext(LLVMGetModuleContext(module)), GPU_LARGEST_GROUP);
    LLVMValueRef slots = LLVMAddGlobalInAddressSpace(module, type, "slots", SPACE_LOCAL);
    LLVMSetInitializer(slots, LLVMGetUndef(type));
    LLVMSetAlignment(slots, sizeof(uint64_t));
    make_internal(slots);
    define_as_constant(function, slots);
}

/* -cl-mad-enable lets a product and a sum be fused even across statements. */
static void allow_fusing(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (LLVMIsABinaryOperator(instruction) && LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | LLVMFastMathAllowContract);
}

bool add_builtins(struct gpu_build *build, LLVMModuleRef module, enum builtin_target target)
{
    if (build->options->flags & OPTION_MAD_ENABLE)
        visit_instructions(module, allow_fusing, NULL);
    if (!link_builtins(module, target, build->log))
        return false;
    define_options(module, build);
    define_collective_memory(module);
    /* The inliner refuses to mix functions that treat subnormal numbers differently. */
    const char *denormals = build->options->flags & OPTION_DENORMS_ARE_ZERO ? "preserve-sign,preserve-sign" : NULL;
    FOR_EACH_FUNCTION (function, module) {
        set_text_attribute(function, "denormal-fp-math", NULL);
        set_text_attribute(function, "denormal-fp-math-f32", denormals);
    }
    return check_definitions(module, build->log);
}

void ignore_noinline(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    }
}

static bool is_inlinable(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !is_kernel(function) &&
           !find_attribute(function, LLVMAttributeFunctionIndex, "noinline");
}

static LLVMValueRef inlinable_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && is_inlinable(callee) ? callee : NULL;
}

/* The format of printf and the immediate operands of assembly, which images are in PTX, may come from any caller. */
static bool needs_constant(LLVMValueRef instruction)
{
    if (strcmp(callee_name(instruction), "printf") == 0)
        return !LLVMIsConstant(LLVMGetOperand(instruction, 0));
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    size_t length;
    const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(instruction), &length);
    return memchr(constraints, 'n', length) || memchr(constraints, 'i', length);
}

/* A call costs more than on a CPU, since arrays that it is given must leave the registers. */
static const struct inlining_policy policy = {.largest_inlined = 20000,
                                              .smallest_kept = 200,
                                              .least_saving = 2000,
                                              .inlinable_callee = inlinable_callee,
                                              .belongs_in_kernel = needs_constant};

static void keep_functions_apart(LLVMValueRef caller)
{
    struct pool pool = {0};
    struct call_graph graph = choose_kept_functions(caller, &policy, &pool);
    for (unsigned i = 0; i < graph.count; i++) {
        if (graph.order[i]->is_kept) {
            remove_attribute(graph.order[i]->llvm, LLVMAttributeFunctionIndex, "alwaysinline");
            add_attribute(graph.order[i]->llvm, LLVMAttributeFunctionIndex, "noinline", 0);
        }
    }
    anycl__pool_free(&pool);
}

static bool run_formatted(LLVMModuleRef module, char *passes, struct buffer *log)
{
    bool ran = run_passes(module, passes, NULL, log);
    free(passes);
    return ran;
}

bool inline_functions(LLVMModuleRef module, const char *promotion, struct buffer *log)
{
    if (!run_formatted(module, format_text("function(%s,early-cse,simplifycfg)", promotion), log))
        return false;
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !is_inlinable(function))
            keep_functions_apart(function);
    FOR_EACH_FUNCTION (function, module)
        if (is_inlinable(function))
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    bool inlined = run_formatted(module, format_text("always-inline,globaldce,function(%s)", promotion), log);
    FOR_EACH_FUNCTION (function, module)
        wrap_signed_arithmetic(function, AFTER_INLINING);
    return inlined;
}

bool check_constructors(LLVMModuleRef module, struct buffer *log)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!list)
        return true;
    if (LLVMGetArrayLength2(LLVMGlobalGetValueType(list)) == 0) {
        LLVMDeleteGlobal(list);
        return true;
    }
    anycl__buffer_append_text(log, "error: a program-scope object has a constructor that cannot be evaluated while "
                                   "compiling, and GPU drivers run none; initialise the object in a kernel\n");
    return false;
}

static void hide_name(LLVMValueRef global, unsigned *count)
{
    if (LLVMIsDeclaration(global) || belongs_to_llvm(global))
        return;
    char *name = format_text("__%u", (*count)++);
    LLVMSetValueName2(global, name, strlen(name));
    free(name);
}

void hide_names(LLVMModuleRef module)
{
    unsigned count = 0;
    FOR_EACH_FUNCTION (function, module)
        if (!is_kernel(function))
            hide_name(function, &count);
    FOR_EACH_GLOBAL (global, module)
        hide_name(global, &count);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias))
        hide_name(alias, &count);
}
