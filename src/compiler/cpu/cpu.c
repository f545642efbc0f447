/* Sets the back end up. passes.def lists what it then does. */
#include "compiler/cpu/cpu.h"

#include "compiler/cpu/pipeline.h"
#include "compiler/front/debugging.h"

#include <string.h>

static bool choose_target(struct backend *backend, const struct cpu_options *options)
{
    bool is_scalar = options->plan && strcmp(options->plan, "scalar") == 0;
    const struct cpu_target *target = backend->target = find_cpu_target(options->target);
    backend->plan = options->plan ? find_cpu_target(options->plan) : target;
    if (!target || (!backend->plan && !is_scalar)) {
        backend_error(backend, "there is no CPU target '%s'", target ? options->plan : options->target);
        return false;
    }
    bool optimizes = backend->debugging != DEBUG_VARIABLES;
    backend->plan = optimizes ? backend->plan : NULL;
    backend->machine = create_target_machine(target->triple, target->cpu, target->features,
                                             optimizes ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone, backend->log);
    return backend->machine != NULL;
}

bool cpu_compile(LLVMModuleRef program, const struct cpu_options *options, struct buffer *image, struct buffer *log)
{
    struct pool pool = {0};
    LLVMContextRef context = LLVMGetModuleContext(program);
    struct backend *backend = &(struct backend){.context = context,
                                                .i1 = LLVMInt1TypeInContext(context),
                                                .i8 = LLVMInt8TypeInContext(context),
                                                .i32 = LLVMInt32TypeInContext(context),
                                                .i64 = LLVMInt64TypeInContext(context),
                                                .pointer = LLVMPointerTypeInContext(context, SPACE_GENERIC),
                                                .pool = &pool,
                                                .subroutines = {.pool = &pool},
                                                .kept_functions = {.pool = &pool},
                                                .log = log,
                                                .checks = options->checks,
                                                .report = options->report,
                                                .wanted_builds = options->wanted_builds,
                                                .is_for_lone_items = options->is_for_lone_items,
                                                .is_for_several_items = options->is_for_several_items,
                                                .is_for_few_items = options->is_for_few_items,
                                                .flushes_denormals = options->flush_denormals};
    if (options->span_size)
        memcpy(backend->span_size, options->span_size, sizeof backend->span_size);
    if (options->keeps_debug_information && has_debug_information(program))
        backend->debugging = keeps_variables(program) ? DEBUG_VARIABLES : DEBUG_LINES;
    if (!choose_target(backend, options))
        return false;
    backend->module = LLVMCloneModule(program);
    backend->builder = LLVMCreateBuilderInContext(context);
    backend->layout = LLVMCreateTargetDataLayout(backend->machine);
    /* To save registers, LLVM's scheduler would undo the interleaving of a variant's parts. */
    set_llvm_option("-misched-regpressure=false");
    /* Guards that nearly always hold are cheaper as separate branches. */
    set_llvm_option("-x86-br-merging-likely-bias=-1");
    run_pipeline(backend, image);
    set_llvm_option("-misched-regpressure=true");
    LLVMDisposeTargetData(backend->layout);
    LLVMDisposeBuilder(backend->builder);
    LLVMDisposeTargetMachine(backend->machine);
    anycl__pool_free(&pool);
    return !backend->failed;
}
