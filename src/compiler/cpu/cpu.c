/* The CPU pipeline. docs/vectoriser.md explains its stages. */
#include "compiler/cpu/cpu.h"

#include "compiler/cpu/descriptor.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/strategy.h"
#include "compiler/cpu/vector/vector.h"
#include "compiler/front/front.h"
#include "compiler/library/library.h"
#include "compiler/linker/pieces.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct compilation {
    struct backend backend;
    const struct cpu_options *options;
    struct item *items; /* the kernels, and then the constructor and the destructor if there are any */
    unsigned item_count;
    struct module_contents contents;
    struct buffer *image;
};

static void add_builtins(struct compilation *compilation)
{
    struct backend *backend = &compilation->backend;
    FOR_EACH_GLOBAL (global, backend->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL)
            compilation->contents.global_variable_size += size_of(backend, LLVMGlobalGetValueType(global));
    /* All of the program's own functions are inlined. Only built-ins may ask to stay apart. */
    FOR_EACH_FUNCTION (function, backend->module) {
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    }
    backend->failed |= !link_builtins(backend->module, BUILTINS_CPU, backend->log);
}

static void add_item(struct compilation *compilation, LLVMValueRef kernel)
{
    struct backend *backend = &compilation->backend;
    if (kernel)
        POOL_APPEND(backend->pool, compilation->items, compilation->item_count, begin_item(backend, kernel));
}

static void inline_kernels(struct compilation *compilation)
{
    struct backend *backend = &compilation->backend;
    struct module_contents *contents = &compilation->contents;
    contents->constructor = gather_constructors(backend);
    contents->destructor = gather_destructors(backend);
    FOR_EACH_FUNCTION (function, backend->module)
        if (is_kernel(function))
            add_item(compilation, function);
    contents->kernel_count = compilation->item_count;
    add_item(compilation, contents->constructor);
    add_item(compilation, contents->destructor);
    retarget_module(backend);
    /* Weak linkage keeps the functions, and keeps LLVM from concluding anything of parameters that are not yet used. */
    for (unsigned i = 0; i < compilation->item_count; i++)
        LLVMSetLinkage(compilation->items[i].function, LLVMWeakAnyLinkage);
    optimize_module(backend, "function(lower-expect),cgscc(inline<only-mandatory>,function(sroa,early-cse,simplifycfg),"
                             "function-attrs),globaldce");
}

static void optimize_items(struct compilation *compilation)
{
    for (unsigned i = 0; i < compilation->item_count && !compilation->backend.failed; i++)
        finish_item(&compilation->backend, &compilation->items[i]);
}

static void build_kernels(struct compilation *compilation)
{
    struct backend *backend = &compilation->backend;
    struct module_contents *contents = &compilation->contents;
    contents->kernels = pool_allocate(backend->pool, compilation->item_count, sizeof *contents->kernels);
    for (unsigned i = 0; i < compilation->item_count && !backend->failed; i++) {
        struct kernel_build builds[MOST_BUILDS];
        unsigned count = build_kernel(backend, &compilation->items[i], builds);
        contents->kernels[i] = describe_kernel(backend, builds, count, compilation->options->flush_denormals);
        LLVMDeleteFunction(compilation->items[i].function);
    }
    if (backend->failed)
        return;
    if (contents->constructor)
        contents->constructor = contents->kernels[contents->kernel_count];
    if (contents->destructor)
        contents->destructor = contents->kernels[compilation->item_count - 1];
    describe_module(backend, contents);
    LLVMStripModuleDebugInfo(backend->module);
}

static void join_regions(struct compilation *compilation)
{
    struct backend *backend = &compilation->backend;
    optimize_module(backend, "globaldce");
    FOR_EACH_FUNCTION (function, backend->module) {
        expand_block_copies(backend, function);
        simplify_local_atomics(backend, function);
        guard_divisions(backend, function);
        lower_estimates(backend, function);
        lower_extremes(backend, function);
    }
    optimize_module(backend, "always-inline,globaldce,constmerge");
}

/* In one write, since several pieces may be at it. */
static void dump_if_asked(const struct backend *backend, const char *stage)
{
    const char *asked = getenv("ANYCL_DEBUG_IR");
    if (!asked || strcmp(asked, stage) != 0)
        return;
    char *text = LLVMPrintModuleToString(backend->module);
    fputs(text, stderr);
    LLVMDisposeMessage(text);
}

/* The stage "final", for each piece of the module. */
static bool clean_up(void *argument)
{
    struct backend *backend = argument;
    /* Sinking moves a variant's parts past a branch one after another, which undoes their interleaving. */
    set_llvm_option("-instcombine-code-sinking=false");
    optimize_module(backend, "function(sroa,sccp,jump-threading,simplifycfg,early-cse<memssa>," COMBINE
                             ",simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion),adce,"
                             "early-cse<memssa>," COMBINE ",simplifycfg,div-rem-pairs),globaldce");
    set_llvm_option("-instcombine-code-sinking=true");
    lower_optimization_barriers(backend);
    FOR_EACH_FUNCTION (function, backend->module)
        relax_alignment(backend, function);
    dump_if_asked(backend, "final");
    return !backend->failed && verify_module(backend->module, "the CPU back end", backend->log);
}

static void emit_image(struct compilation *compilation)
{
    struct backend *backend = &compilation->backend;
    struct generation generation = {backend->module, backend->machine, backend->log, clean_up, backend};
    backend->failed = !generate_image(&generation, MODULE_SYMBOL, compilation->image);
}

static const struct stage {
    const char *name;
    void (*run)(struct compilation *compilation);
} stages[] = {
    {"builtins", add_builtins}, {"inline", inline_kernels}, {"scalar", optimize_items},
    {"vector", build_kernels},  {"joined", join_regions},   {"image", emit_image},
};

static void run_stages(struct compilation *compilation)
{
    struct backend *backend = &compilation->backend;
    for (size_t i = 0; i < COUNT_OF(stages) && !backend->failed; i++) {
        stages[i].run(compilation);
        dump_if_asked(backend, stages[i].name);
        if (getenv("ANYCL_DEBUG_IR") && !backend->failed)
            backend->failed = !verify_module(backend->module, stages[i].name, backend->log);
    }
}

static bool choose_target(struct backend *backend, const struct cpu_options *options)
{
    bool is_scalar = options->plan && strcmp(options->plan, "scalar") == 0;
    const struct cpu_target *target = backend->target = find_cpu_target(options->target);
    backend->plan = options->plan ? find_cpu_target(options->plan) : target;
    if (!target || (!backend->plan && !is_scalar)) {
        backend_error(backend, "there is no CPU target '%s'", target ? options->plan : options->target);
        return false;
    }
    backend->machine =
        create_target_machine(target->triple, target->cpu, target->features, LLVMCodeGenLevelDefault, backend->log);
    return backend->machine != NULL;
}

bool cpu_compile(LLVMModuleRef program, const struct cpu_options *options, struct buffer *image, struct buffer *log)
{
    struct pool pool = {0};
    LLVMContextRef context = LLVMGetModuleContext(program);
    struct compilation compilation = {.options = options, .image = image};
    struct backend *backend = &compilation.backend;
    *backend = (struct backend){.context = context,
                                .i1 = LLVMInt1TypeInContext(context),
                                .i8 = LLVMInt8TypeInContext(context),
                                .i32 = LLVMInt32TypeInContext(context),
                                .i64 = LLVMInt64TypeInContext(context),
                                .pointer = LLVMPointerTypeInContext(context, SPACE_GENERIC),
                                .pool = &pool,
                                .log = log,
                                .report = options->report};
    if (!choose_target(backend, options))
        return false;
    backend->module = LLVMCloneModule(program);
    backend->builder = LLVMCreateBuilderInContext(context);
    backend->layout = LLVMCreateTargetDataLayout(backend->machine);
    /* To save registers, LLVM's scheduler would undo the interleaving of a variant's parts. */
    set_llvm_option("-misched-regpressure=false");
    /* Guards that nearly always hold are cheaper as separate branches. */
    set_llvm_option("-x86-br-merging-likely-bias=-1");
    run_stages(&compilation);
    set_llvm_option("-misched-regpressure=true");
    LLVMDisposeTargetData(backend->layout);
    LLVMDisposeBuilder(backend->builder);
    LLVMDisposeModule(backend->module);
    LLVMDisposeTargetMachine(backend->machine);
    anycl__pool_free(&pool);
    return !backend->failed;
}
