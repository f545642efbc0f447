/* Turns clang's output into the module that the back ends take. */
#include "compiler/front/front.h"

#include "compiler/analysis/ir.h"
#include "compiler/front/debugging.h"
#include "compiler/front/guise.h"
#include "compiler/front/parameters/parameters.h"
#include "compiler/front/source.h"
#include "compiler/semantics/semantics.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <llvm-c/Comdat.h>
#include <string.h>

#define CONSTRUCTOR_PREFIX "_GLOBAL__sub_I_"

/* How C++ for OpenCL is made to spell address spaces for NVPTX, and how OpenCL C spells them there. */
static const struct {
    const char *name, *number;
} address_spaces[] = {
    {"U8CLglobal", "U3AS1"}, {"U7CLlocal", "U3AS3"}, {"U10CLconstant", "U3AS4"},
    {"U9CLprivate", ""},     {"U9CLgeneric", ""},
};

bool is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    bool has_convention = convention == LLVMPTXKernelCallConv || convention == LLVMSPIRKERNELCallConv ||
                          convention == LLVMAMDGPUKERNELCallConv;
    return has_convention && !LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage;
}

static void respell(const char *name, struct buffer *spelling)
{
    while (*name) {
        size_t i = 0;
        while (i < COUNT_OF(address_spaces) && !starts_with(name, address_spaces[i].name))
            i++;
        if (i < COUNT_OF(address_spaces)) {
            anycl__buffer_append_text(spelling, address_spaces[i].number);
            name += strlen(address_spaces[i].name);
        } else {
            anycl__buffer_append(spelling, name++, 1);
        }
    }
}

/* A function that is still undefined is a built-in, or else a mistake under any name. */
static void respell_builtin(LLVMModuleRef module, LLVMValueRef function)
{
    if (!starts_with(value_name(function), "_Z") || !strstr(value_name(function), "CL"))
        return;
    struct buffer spelling = {0};
    respell(value_name(function), &spelling);
    LLVMValueRef existing = LLVMGetNamedFunction(module, buffer_contents(&spelling));
    if (!existing) {
        LLVMSetValueName2(function, spelling.data, spelling.size);
    } else if (existing != function) {
        LLVMReplaceAllUsesWith(function, existing);
        LLVMDeleteFunction(function);
    }
    anycl__buffer_free(&spelling);
}

/* This also gives a body to a C99 `inline` function, which drivers let a program use without an extern one. */
static void make_internal(LLVMValueRef global)
{
    LLVMSetComdat(global, NULL);
    if (LLVMGetLinkage(global) != LLVMPrivateLinkage)
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

static void finish_function(LLVMModuleRef module, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function)) {
        respell_builtin(module, function);
    } else if (is_kernel(function)) {
        LLVMSetComdat(function, NULL);
        LLVMSetLinkage(function, LLVMExternalLinkage);
    } else {
        make_internal(function);
        if (starts_with(value_name(function), CONSTRUCTOR_PREFIX)) /* and ends with the file's name */
            LLVMSetValueName2(function, CONSTRUCTOR_PREFIX, strlen(CONSTRUCTOR_PREFIX));
    }
}

/* These would keep whatever has the attribute `used` or `annotate` alive, and the annotations' text. */
static void remove_attribute_lists(LLVMModuleRef module)
{
    static const char *const lists[] = {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (LLVMGetNamedGlobal(module, lists[i]))
            LLVMDeleteGlobal(LLVMGetNamedGlobal(module, lists[i]));
}

/* Programs include whole libraries of their own, and call little of them. Callers mostly follow their callees. */
static void remove_unused_functions(LLVMModuleRef module)
{
    for (bool has_removed = true; has_removed;) {
        has_removed = false;
        for (LLVMValueRef function = LLVMGetLastFunction(module), next; function; function = next) {
            next = LLVMGetPreviousFunction(function);
            if (LLVMGetLinkage(function) == LLVMInternalLinkage && !LLVMGetFirstUse(function)) {
                LLVMDeleteFunction(function);
                has_removed = true;
            }
        }
    }
}

void front_finish_module(LLVMModuleRef module)
{
    remove_attribute_lists(module);
    LLVMSetSourceFileName(module, "", 0);
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        finish_function(module, function);
    }
    FOR_EACH_GLOBAL (variable, module)
        if (!LLVMIsDeclaration(variable) && !starts_with(value_name(variable), "llvm."))
            make_internal(variable);
    remove_unused_functions(module);
}

LLVMModuleRef front_read_module(const struct buffer *bitcode, LLVMContextRef context, struct buffer *log)
{
    LLVMModuleRef module = read_bitcode(context, bitcode->data, bitcode->size);
    if (!module)
        return NULL;
    front_finish_module(module);
    prepare_debug_information(module, log);
    if (call_parameters(module, log) && check_kernel_sizes(module, log))
        return define_semantics(module, log);
    LLVMDisposeModule(module);
    return NULL;
}

static LLVMModuleRef compile(struct source *source, const struct front_target *target, LLVMContextRef context,
                             struct buffer *log)
{
    struct buffer bitcode = {0};
    bool compiled = front_run_clang(source, target, &bitcode, log);
    LLVMModuleRef module = compiled ? front_read_module(&bitcode, context, log) : NULL;
    anycl__buffer_free(&bitcode);
    return module;
}

/* For source that names these types unconditionally. Its literals are floats on a device without doubles. */
static LLVMModuleRef compile_and_drop(struct source *source, const struct front_target *target, uint32_t types,
                                      LLVMContextRef context, struct buffer *log)
{
    struct front_target with_types = *target;
    with_types.absent_features &= ~types;
    uint32_t flags = source->options.flags;
    source->options.flags |= types & FEATURE_DOUBLE ? OPTION_SINGLE_PRECISION_CONSTANT : 0;
    LLVMModuleRef module = compile(source, &with_types, context, log);
    source->options.flags = flags;
    if (module && types && !remove_kernels_with(module, types, log)) {
        LLVMDisposeModule(module);
        return NULL;
    }
    return module;
}

LLVMModuleRef front_compile(struct source *source, const struct front_target *target, LLVMContextRef context,
                            struct buffer *log)
{
    static const uint32_t attempts[] = {0, FEATURE_DOUBLE, FEATURE_HALF, FEATURE_DOUBLE | FEATURE_HALF};
    struct pool pool = {0};
    const struct front_target seen = guise_target(source, target, &pool);
    /* A guise without halves does not drop their kernels: it gives way. */
    const uint32_t absent = (seen.absent_features & FEATURE_DOUBLE) | (target->absent_features & FEATURE_HALF);
    bool no_warnings = source->no_warnings;
    source->no_warnings |= absent & FEATURE_DOUBLE; /* or there would be one for each literal without a suffix */
    LLVMModuleRef module = NULL;
    for (size_t i = 0; i < COUNT_OF(attempts) && !module; i++) {
        if (attempts[i] & ~absent)
            continue;
        struct buffer messages = {0};
        module = compile_and_drop(source, &seen, attempts[i], context, attempts[i] == absent ? log : &messages);
        if (module)
            anycl__buffer_append(log, buffer_contents(&messages), messages.size);
        anycl__buffer_free(&messages);
    }
    source->no_warnings = no_warnings;
    anycl__pool_free(&pool);
    return module;
}
