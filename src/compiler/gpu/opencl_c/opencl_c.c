/* The back end that writes OpenCL C 1.2, for drivers that take nothing but source. */
#include "compiler/analysis/cfg.h"
#include "compiler/gpu/opencl_c/writer.h"
#include "compiler/semantics/semantics.h"

#include <string.h>

#define TRIPLE "spir64-unknown-unknown"

/* Loops keep their form and their hints, since how far to unroll is for the driver to say. */
#define TIDY "early-cse,instsimplify,simplifycfg"
#define LAST_PASSES "globaldce,function(" TIDY ",adce,simplifycfg)"

/* Taking structs apart shows where their pointers point, and hides them. It can also leave a type such as i24. */
static const struct tidying tidyings[] = {
    {BUILTINS_OPENCL_C, "function(lower-expect,sroa," TIDY ",sroa)", LAST_PASSES},
    {BUILTINS_OPENCL_C, "function(lower-expect,mem2reg," TIDY ",mem2reg)", LAST_PASSES},
};

enum {
    TYPE_FEATURES = FEATURE_HALF | FEATURE_DOUBLE,
    LATER_FEATURES = FEATURES_OF_SUB_GROUPS | FEATURE_PROGRAM_SCOPE_VARIABLES
};

/* Start from {0}. */
struct draft {
    struct bundle_image image;
    struct buffer text, problems;
    unsigned problem_count;
};

/* A cast saturates here, but convert_int_sat costs Intel's CPU runtime far more than the comparisons that do the same.
 */
static void spell_out_cast(LLVMValueRef call, LLVMBuilderRef builder, void *state)
{
    (void)state;
    bool is_signed = calls_intrinsic(call, "fptosi.sat");
    if (is_signed || calls_intrinsic(call, "fptoui.sat"))
        replace_instruction(call,
                            build_saturated_conversion(builder, LLVMGetOperand(call, 0), LLVMTypeOf(call), is_signed));
}

/* Intel's CPU runtime does not vectorise an array that is cleared. If a driver unrolls its loops, the bits that replace
 * the clearing fold away. */
static bool prepare_functions(LLVMModuleRef module, struct buffer *log)
{
    visit_instructions(module, spell_out_cast, NULL);
    if (track_written_elements(module) && !run_passes(module, "function(mem2reg," TIDY ")", NULL, log))
        return false;
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (!is_reducible(function) && !run_function_passes(function, "lower-switch,fix-irreducible", NULL, log))
            return false;
        overlay_arrays(function);
    }
    return true;
}

/* A device without images finds the kernels that need none, since the text itself tests for them. */
static void write_draft(struct gpu_build *build, LLVMModuleRef module, uint32_t absent_features, struct draft *draft)
{
    struct writer writer = {.module = module, .options = build->options};
    start_writer(&writer);
    struct bundle_image *image = &draft->image;
    struct piece **pieces = pool_allocate(&writer.pool, image->kernel_count, sizeof *pieces);
    struct bundle_kernel *kept = pool_allocate(build->pool, image->kernel_count, sizeof *kept);
    uint32_t count = 0, common_needs = FEATURE_IMAGES;
    for (const struct bundle_kernel *kernel = image->kernels; kernel < image->kernels + image->kernel_count; kernel++) {
        struct piece *piece = write_kernel(&writer, LLVMGetNamedFunction(module, kernel->name), kernel);
        if (piece->problem) {
            anycl__buffer_printf(&draft->problems, "kernel '%s' has %s, which opencl-c cannot express\n", kernel->name,
                                 piece->problem);
            draft->problem_count++;
        } else if (!(piece->needs & absent_features)) {
            image->needs |= piece->needs;
            common_needs &= piece->conditions & WITH_IMAGES ? FEATURE_IMAGES : 0;
            pieces[count] = piece;
            kept[count++] = *kernel;
        }
    }
    image->kernels = kept;
    image->kernel_count = count;
    image->needs |= count ? common_needs : 0;
    image->version = image->needs & LATER_FEATURES ? 200 : 102;
    print_program(&writer, pieces, count, &draft->text);
    free_writer(&writer);
}

static void free_draft(struct draft *draft)
{
    anycl__buffer_free(&draft->text);
    anycl__buffer_free(&draft->problems);
}

static bool deliver_draft(struct gpu_build *build, const struct draft *draft)
{
    bool is_empty = draft->image.kernel_count == 0 && (draft->problem_count || build->image_count);
    for (const char *line = buffer_contents(&draft->problems); *line; line = strchr(line, '\n') + 1)
        anycl__buffer_printf(build->log, "%s: %.*s%s\n", is_empty ? "error" : "warning", (int)strcspn(line, "\n"), line,
                             is_empty ? "" : "; that image has only the other kernels");
    if (!is_empty)
        deliver_image(build, &draft->image, &draft->text);
    return !is_empty;
}

static bool add_text(struct gpu_build *build, LLVMModuleRef module, const struct bundle_image *image,
                     uint32_t absent_features)
{
    struct draft best = {.problem_count = UINT32_MAX};
    ignore_noinline(module);
    for (size_t i = 0; i < COUNT_OF(tidyings) && best.problem_count; i++) {
        struct draft draft = {.image = *image};
        LLVMModuleRef copy = LLVMCloneModule(module);
        if (!tidy_for_driver(copy, &tidyings[i], build->log) || !prepare_functions(copy, build->log))
            break;
        write_draft(build, copy, absent_features, &draft);
        LLVMDisposeModule(copy);
        free_draft(draft.problem_count < best.problem_count ? &best : &draft);
        best = draft.problem_count < best.problem_count ? draft : best;
    }
    bool is_delivered = best.problem_count != UINT32_MAX && deliver_draft(build, &best);
    free_draft(&best);
    return is_delivered;
}

/* Generic pointers and the work-group functions are written out, so they need nothing of a device. Source that uses
 * another feature without asking for it is compiled with it, and loses the kernels that need it. */
static bool compile_without(struct gpu_build *build, uint32_t absent_features, LLVMContextRef context)
{
    static const char *const arguments[] = {"-U__SPIR__", "-U__SPIR64__", NULL};
    uint32_t hidden = absent_features & (TYPE_FEATURES | FEATURES_OF_SUB_GROUPS | FEATURE_INT64_ATOMICS);
    struct front_target target = {.triple = TRIPLE, .absent_features = hidden, .arguments = arguments};
    struct bundle_image image = {.kind = IMAGE_OPENCL_C, .target = "opencl-c"};
    LLVMModuleRef module = read_program(build, &target, context, &image);
    target.absent_features &= TYPE_FEATURES;
    if (!module && target.absent_features != hidden)
        module = read_program(build, &target, context, &image);
    return module && add_text(build, module, &image, absent_features);
}

bool compile_for_opencl_c(struct gpu_build *build, LLVMContextRef context)
{
    static const uint32_t groups[] = {FEATURE_HALF,           FEATURES_OF_SUB_GROUPS - FEATURE_SUB_GROUPS,
                                      FEATURES_OF_SUB_GROUPS, FEATURE_PROGRAM_SCOPE_VARIABLES,
                                      FEATURE_DOUBLE,         FEATURE_INT64_ATOMICS};
    return compile_for_lesser_devices_too(build, context, groups, COUNT_OF(groups), compile_without);
}
