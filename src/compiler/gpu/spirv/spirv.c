/* The SPIR-V back end. A driver optimises SPIR-V as it would source, so this only inlines and tidies, with passes that
 * bring no type or operation that OpenCL C lacks. LLVM's own SPIR-V back end is not used: it must guess what each
 * pointer points to, and writes invalid modules where it guesses wrong. */
#include "compiler/gpu/spirv/writer.h"
#include "compiler/support/memory.h"

#define TRIPLE "spirv64-unknown-unknown"

/* Loops are unrolled here because the hints are not written. Phis may name a block only once, hence the last pass. */
#define TIDY "mem2reg,early-cse,simplifycfg"
#define UNROLL "loop(loop-rotate),loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound>"
static const char simplifying_passes[] =
    "function(lower-expect," TIDY ",infer-address-spaces," TIDY "," UNROLL "," TIDY ")";
static const char final_passes[] = "globaldce,function(" TIDY ",adce,simplifycfg,break-crit-edges)";

static bool simplify(LLVMModuleRef module, struct buffer *log)
{
    LLVMTargetMachineRef machine = create_target_machine(TRIPLE, "", "", LLVMCodeGenLevelDefault, log);
    if (!machine)
        return false;
    bool simplified = close_program(module, log) && link_builtins(module, BUILTINS_SPIRV, log) &&
                      inline_functions(module, "mem2reg", log) && run_passes(module, simplifying_passes, machine, log);
    if (simplified && LLVMGetNamedGlobal(module, "llvm.global_ctors"))
        simplified = run_passes(module, "globalopt", machine, log) && check_constructors(module, log);
    simplified =
        simplified && split_wide_integers(module, machine, log) && run_passes(module, final_passes, machine, log);
    LLVMDisposeTargetMachine(machine);
    return simplified;
}

static bool add_module(struct gpu_build *build, LLVMModuleRef module, struct bundle_image *image)
{
    if (!simplify(module, build->log))
        return false;
    split_long_tables(module);
    address_flexible_arrays(module);
    struct writer writer = {.module = module, .options = build->options, .log = build->log};
    struct buffer code = {0};
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && (find_optional_types(function) & FEATURE_HALF))
            require_capability(&writer, SpvCapabilityFloat16);
    write_functions(&writer, image);
    bool written = finish_module(&writer, &code);
    image->needs = writer.needs;
    image->version = module_version(&writer);
    if (written)
        deliver_image(build, image, &code);
    anycl__buffer_free(&code);
    return written;
}

static bool compile_without(struct gpu_build *build, uint32_t absent_features, LLVMContextRef context)
{
    /* On seeing these, clang's header announces extensions that a device may well lack. */
    static const char *const arguments[] = {"-U__SPIRV__", "-U__SPIRV64__", NULL};
    struct front_target target = {.triple = TRIPLE, .absent_features = absent_features, .arguments = arguments};
    struct bundle_image image = {.kind = IMAGE_SPIRV, .target = "spirv"};
    LLVMModuleRef module = read_program(build, &target, context, &image);
    bool is_pointless = image.kernel_count == 0 && build->image_count > 0;
    return module && !is_pointless && add_module(build, module, &image);
}

bool compile_for_spirv(struct gpu_build *build, LLVMContextRef context)
{
    static const uint32_t omissions[] = {FEATURE_HALF, FEATURE_DOUBLE, FEATURE_HALF | FEATURE_DOUBLE};
    size_t first = build->image_count;
    if (!compile_without(build, build->absent_features, context))
        return false;
    uint32_t wanted =
        build->images[first].needs | (assumes_feature(&build->images[first], FEATURE_HALF) ? FEATURE_HALF : 0);
    /* A program may well be for devices with these types alone, so a failure here is no news. */
    struct buffer *log = build->log, ignored = {0};
    build->log = &ignored;
    for (size_t i = 0; i < COUNT_OF(omissions); i++)
        if ((wanted & omissions[i]) == omissions[i])
            compile_without(build, build->absent_features | omissions[i], context);
    build->log = log;
    anycl__buffer_free(&ignored);
    return true;
}
