/* A driver optimises SPIR-V and OpenCL C as it would source, so their back ends only inline and tidy. */
#include "compiler/gpu/spir.h"

static bool has_program_variables(LLVMModuleRef module)
{
    FOR_EACH_GLOBAL (variable, module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPIRV_GLOBAL)
            return true;
    return false;
}

/* A variable that is found never to change can be constant in OpenCL C 1.2, which has no others. */
static bool evaluate_variables(LLVMModuleRef module, const struct tidying *tidying, LLVMTargetMachineRef machine,
                               struct buffer *log)
{
    bool is_needed = LLVMGetNamedGlobal(module, "llvm.global_ctors") ||
                     (tidying->builtins == BUILTINS_OPENCL_C && has_program_variables(module));
    return !is_needed || (run_passes(module, "globalopt", machine, log) && check_constructors(module, log));
}

bool tidy_for_driver(LLVMModuleRef module, const struct tidying *tidying, struct buffer *log)
{
    LLVMTargetMachineRef machine = create_target_machine(SPIRV_TRIPLE, "", "", LLVMCodeGenLevelDefault, log);
    if (!machine)
        return false;
    bool is_tidy = close_program(module, log) && link_builtins(module, tidying->builtins, log) &&
                   inline_functions(module, "mem2reg", log) &&
                   run_passes(module, tidying->first_passes, machine, log) &&
                   evaluate_variables(module, tidying, machine, log) && split_wide_integers(module, machine, log) &&
                   run_passes(module, tidying->last_passes, machine, log);
    LLVMDisposeTargetMachine(machine);
    return is_tidy;
}

bool compile_for_lesser_devices_too(struct gpu_build *build, LLVMContextRef context, const uint32_t *groups,
                                    size_t group_count,
                                    bool (*compile)(struct gpu_build *, uint32_t absent_features, LLVMContextRef))
{
    size_t first = build->image_count;
    if (!compile(build, build->absent_features, context))
        return false;
    uint32_t wanted =
        build->images[first].needs | (assumes_feature(&build->images[first], FEATURE_HALF) ? FEATURE_HALF : 0);
    /* A program may well be for devices with these features alone, so a failure here is no news. */
    struct buffer *log = build->log, ignored = {0};
    build->log = &ignored;
    for (unsigned choice = 1; choice < 1U << group_count; choice++) {
        uint32_t omitted = 0;
        bool matters = true;
        for (size_t i = 0; i < group_count; i++) {
            matters &= !(choice >> i & 1) || ((wanted & groups[i]) && !(omitted & groups[i]));
            omitted |= choice >> i & 1 ? groups[i] : 0;
        }
        if (matters)
            compile(build, build->absent_features | omitted, context);
    }
    build->log = log;
    anycl__buffer_free(&ignored);
    return true;
}
