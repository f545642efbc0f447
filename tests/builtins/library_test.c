/* Checks the library against clang's list of the built-in functions, and the rules by which it is linked. */
#include "compiler/front/front.h"
#include "compiler/front/source.h"
#include "compiler/library/library.h"
#include "compiler/support/llvm.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

static struct buffer messages;
static LLVMContextRef context;

static LLVMModuleRef compile(const char *text, const char *options)
{
    struct build_input input = {.name = "test", .options = options, .text = {text, strlen(text)}};
    struct source source;
    assert_int_equal(source_open(&source, &input, NULL, 0, &messages), 0);
    LLVMModuleRef module = front_compile(&source, &front_cpu_target, context, &messages);
    source_close(&source);
    if (!module)
        fail_msg("%s", anycl__buffer_text(&messages));
    return module;
}

static LLVMModuleRef compile_and_link(const char *text, const char *options)
{
    LLVMModuleRef module = compile(text, options);
    assert_true(link_builtins(module, BUILTINS_CPU, &messages));
    assert_true(verify_module(module, "linking", &messages));
    return module;
}

/* Turns each declaration in clang's header into an alias, which gives its mangled name and its type. The header's
 * atomics that mix intptr_t with uintptr_t are left out: some are repeated, and no kernel is offered them. */
static LLVMModuleRef compile_header(const char *options)
{
    struct buffer text = {0};
    anycl__buffer_append_text(&text, "#undef _OPENCL_H_\n"); /* it names Intel's functions, so clang has read it once */
    anycl__buffer_append_text(&text, "void target(void) {}\n#define overloadable overloadable, alias(\"target\")\n");
    FILE *header = fopen(OPENCL_HEADER, "r");
    assert_non_null(header);
    char line[512];
    while (fgets(line, sizeof line, header))
        if (!strstr(line, "atomic_fetch_") || !strstr(line, "intptr_t") || strstr(line, "ptrdiff_t"))
            anycl__buffer_append_text(&text, line);
    fclose(header);
    LLVMModuleRef module = compile(text.data, options);
    anycl__buffer_free(&text);
    return module;
}

static void declare_aliases(LLVMModuleRef module, LLVMModuleRef header)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(header); alias; alias = LLVMGetNextGlobalAlias(alias))
        if (!LLVMGetNamedFunction(module, value_name(alias)))
            LLVMAddFunction(module, value_name(alias), LLVMGlobalGetValueType(alias));
}

static void check_definitions(LLVMModuleRef module, LLVMModuleRef header)
{
    size_t count = 0;
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(header); alias; alias = LLVMGetNextGlobalAlias(alias), count++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, value_name(alias));
        if (LLVMIsDeclaration(function) || LLVMGlobalGetValueType(function) != LLVMGlobalGetValueType(alias))
            fail_msg("%s is missing, or has another type", value_name(alias));
    }
    assert_true(count > 9000);
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

static LLVMValueRef caller_of(LLVMUseRef use)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)));
}

static bool calls(LLVMValueRef caller, LLVMValueRef callee)
{
    for (LLVMUseRef use = LLVMGetFirstUse(callee); use; use = LLVMGetNextUse(use))
        if (caller_of(use) == caller)
            return true;
    return false;
}

/* LLVM would turn any other intrinsic into a call of the C library, at least on x86-64-v1. */
static void check_import(LLVMModuleRef module, LLVMValueRef function)
{
    static const char *const everywhere[] = {"__anycl_",         "llvm.abs.",        "llvm.assume",
                                             "llvm.copysign.",   "llvm.ct",          "llvm.fabs.",
                                             "llvm.fmuladd.",    "llvm.fshl.",       "llvm.is.fpclass.",
                                             "llvm.lifetime.",   "llvm.maxnum.",     "llvm.minnum.",
                                             "llvm.sadd.",       "llvm.smax.",       "llvm.smin.",
                                             "llvm.sqrt.",       "llvm.ssub.",       "llvm.uadd.",
                                             "llvm.umax.",       "llvm.umin.",       "llvm.umul.",
                                             "llvm.usub.",       "llvm.memcpy.",     "llvm.fptosi.sat.",
                                             "llvm.fptoui.sat.", "llvm.bitreverse.", NULL};
    static const char *const fused[] = {"llvm.fma.", NULL};
    static const char *const rounding[] = {"llvm.floor.", "llvm.ceil.", "llvm.trunc.", "llvm.roundeven.", NULL};
    const char *name = value_name(function);
    if (starts_with_any(name, everywhere))
        return;
    const char *guard = starts_with_any(name, fused)      ? "__anycl_has_fma"
                        : starts_with_any(name, rounding) ? "__anycl_has_rounding"
                                                          : NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!guard || !calls(caller_of(use), LLVMGetNamedFunction(module, guard)))
            fail_msg("%s needs %s", value_name(caller_of(use)), name);
}

static void every_builtin_is_defined_without_imports(void **state)
{
    (void)state;
    LLVMModuleRef headers[] = {compile_header("-w -cl-std=CL1.2"), compile_header("-w -cl-std=CL3.0")};
    LLVMModuleRef module = compile("", "");
    for (size_t i = 0; i < 2; i++)
        declare_aliases(module, headers[i]);
    assert_true(link_builtins(module, BUILTINS_CPU, &messages));
    assert_true(verify_module(module, "linking", &messages));
    for (size_t i = 0; i < 2; i++)
        check_definitions(module, headers[i]);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function))
            check_import(module, function);
}

static void only_what_is_called_is_linked(void **state)
{
    (void)state;
    LLVMModuleRef module = compile_and_link("float absent(float);\n"
                                            "kernel void k(global float *x) { *x = absent(sqrt(*x)); }",
                                            "");
    assert_false(LLVMIsDeclaration(LLVMGetNamedFunction(module, "_Z4sqrtf")));
    assert_true(LLVMIsDeclaration(LLVMGetNamedFunction(module, "absent")));
    assert_null(LLVMGetNamedFunction(module, "_Z4sqrtd"));
}

static void a_program_cannot_replace_what_a_builtin_calls(void **state)
{
    (void)state;
    LLVMModuleRef module = compile_and_link("__attribute__((overloadable)) float log1p(float x) { return 7; }\n"
                                            "kernel void k(global float *x) { *x = atanh(log1p(*x)); }",
                                            "");
    assert_false(calls(LLVMGetNamedFunction(module, "_Z5atanhf"), LLVMGetNamedFunction(module, "_Z5log1pf")));
}

static bool uses_relaxed_sine(const char *options)
{
    LLVMModuleRef module = compile_and_link("kernel void k(global float *x) { *x = sin(*x); }", options);
    return LLVMGetNamedFunction(module, "_Z13__relaxed_sinf") != NULL;
}

static void only_fast_relaxed_math_gets_cheaper_forms(void **state)
{
    (void)state;
    assert_true(uses_relaxed_sine("-cl-fast-relaxed-math"));
    assert_false(uses_relaxed_sine("-cl-mad-enable -cl-finite-math-only -cl-no-signed-zeros"));
    assert_false(uses_relaxed_sine(""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_builtin_is_defined_without_imports),
        cmocka_unit_test(only_what_is_called_is_linked),
        cmocka_unit_test(a_program_cannot_replace_what_a_builtin_calls),
        cmocka_unit_test(only_fast_relaxed_math_gets_cheaper_forms),
    };
    context = create_context(&messages);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    dispose_context(context); /* and with it the modules */
    return failures;
}
