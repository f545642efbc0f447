/* The SPIR-V back end. LLVM's own is not used: it must guess what each pointer points to, and writes invalid modules
 * where it guesses wrong. */
#include "compiler/gpu/spirv/writer.h"
#include "compiler/support/memory.h"

/* Loops are unrolled here because the hints are not written. Phis may name a block only once, hence the last pass. */
#define TIDY "mem2reg,early-cse,simplifycfg"
#define UNROLL "loop(loop-rotate),loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound>"
static const struct tidying tidying = {
    BUILTINS_SPIRV, "function(lower-expect," TIDY ",infer-address-spaces," TIDY "," UNROLL "," TIDY ")",
    "globaldce,function(" TIDY ",adce,simplifycfg,break-crit-edges)"};

/* Sets the image's needs, and in `kernel_needs`, unless it is NULL, what each kernel needs of sub-groups. */
static bool add_module(struct gpu_build *build, LLVMModuleRef module, struct bundle_image *image,
                       uint32_t *kernel_needs)
{
    struct writer writer = {.module = module, .options = build->options, .log = build->log};
    struct buffer code = {0};
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && (find_optional_features(function) & FEATURE_HALF))
            require_capability(&writer, SpvCapabilityFloat16);
    write_functions(&writer, image);
    for (uint32_t i = 0; kernel_needs && i < image->kernel_count; i++)
        kernel_needs[i] = sub_group_needs(&writer, LLVMGetNamedFunction(module, image->kernels[i].name));
    bool written = finish_module(&writer, &code);
    image->needs |= writer.needs;
    image->version = module_version(&writer);
    if (written)
        deliver_image(build, image, &code);
    anycl__buffer_free(&code);
    return written;
}

/* A program with all its kernels, from which images are made for devices with fewer features of sub-groups. */
struct whole_image {
    LLVMModuleRef module;
    struct bundle_image image;
    uint32_t *kernel_needs;
};

/* How many kernels run with these features, or 0 if they leave one unused: fewer features then give the same image. */
static uint32_t count_kernels_for(const struct whole_image *whole, uint32_t features)
{
    uint32_t count = 0, used = 0;
    for (uint32_t i = 0; i < whole->image.kernel_count; i++) {
        bool runs = !(whole->kernel_needs[i] & ~features);
        count += runs;
        used |= runs ? whole->kernel_needs[i] : 0;
    }
    return used == features ? count : 0;
}

/* It keeps the needs for doubles and halves, since its source saw their macros. */
static bool add_partial_image(struct gpu_build *build, const struct whole_image *whole, uint32_t features)
{
    LLVMModuleRef module = LLVMCloneModule(whole->module);
    struct bundle_kernel *kernels = pool_allocate(build->pool, whole->image.kernel_count, sizeof *kernels);
    struct bundle_image image = whole->image;
    image.kernels = kernels;
    image.kernel_count = 0;
    image.needs &= FEATURE_DOUBLE | FEATURE_HALF;
    for (uint32_t i = 0; i < whole->image.kernel_count; i++) {
        if (whole->kernel_needs[i] & ~features)
            LLVMSetLinkage(LLVMGetNamedFunction(module, whole->image.kernels[i].name), LLVMInternalLinkage);
        else
            kernels[image.kernel_count++] = whole->image.kernels[i];
    }
    bool added = run_passes(module, "globaldce", NULL, build->log) && add_module(build, module, &image, NULL);
    LLVMDisposeModule(module);
    return added;
}

/* Source that tests the macros of sub-groups gets an image without them in the end. This counts its kernels. */
static uint32_t count_fallback_kernels(struct gpu_build *build, const struct whole_image *whole,
                                       struct front_target target)
{
    if (!assumes_feature(&whole->image, FEATURE_SUB_GROUPS))
        return 0;
    struct buffer *log = build->log, ignored = {0};
    struct bundle_image fallback = {0};
    target.absent_features |= FEATURE_SUB_GROUPS;
    build->log = &ignored;
    read_program(build, &target, LLVMGetModuleContext(whole->module), &fallback);
    build->log = log;
    anycl__buffer_free(&ignored);
    return fallback.kernel_count;
}

/* Each set of features comes before its subsets, so the first image that a device can take has all the kernels that it
 * can run. Where that would take too many images, features are only given up in turn, the newest first. */
static bool add_partial_images(struct gpu_build *build, const struct whole_image *whole, struct front_target target)
{
    enum { MOST_PARTIAL_IMAGES = 16 };
    uint32_t sets[FEATURES_OF_SUB_GROUPS / FEATURE_SUB_GROUPS + 1], count = 0;
    const uint32_t all = whole->image.needs & FEATURES_OF_SUB_GROUPS;
    for (uint32_t features = all; features;) {
        features = (features - 1) & all;
        if (count_kernels_for(whole, features))
            sets[count++] = features;
    }
    uint32_t fewest = count ? count_fallback_kernels(build, whole, target) : 0, previous = all;
    for (uint32_t i = 0; i < count; i++) {
        bool is_first_without_newest = (sets[i] ^ previous) > sets[i];
        previous = sets[i];
        if ((count <= MOST_PARTIAL_IMAGES || is_first_without_newest) && count_kernels_for(whole, sets[i]) > fewest &&
            !add_partial_image(build, whole, sets[i]))
            return false;
    }
    return true;
}

static bool compile_without(struct gpu_build *build, uint32_t absent_features, LLVMContextRef context)
{
    /* On seeing these, clang's header announces extensions that a device may well lack. */
    static const char *const arguments[] = {"-U__SPIRV__", "-U__SPIRV64__", NULL};
    struct front_target target = {.triple = SPIRV_TRIPLE, .absent_features = absent_features, .arguments = arguments};
    struct bundle_image image = {.kind = IMAGE_SPIRV, .target = "spirv"};
    LLVMModuleRef module = read_program(build, &target, context, &image);
    bool is_pointless = image.kernel_count == 0 && build->image_count > 0;
    if (!module || is_pointless || !tidy_for_driver(module, &tidying, build->log))
        return false;
    split_long_tables(module);
    address_flexible_arrays(module);
    struct whole_image whole = {module, image, pool_allocate(build->pool, image.kernel_count, sizeof(uint32_t))};
    return add_module(build, module, &whole.image, whole.kernel_needs) && add_partial_images(build, &whole, target);
}

bool compile_for_spirv(struct gpu_build *build, LLVMContextRef context)
{
    static const uint32_t groups[] = {FEATURE_HALF, FEATURE_DOUBLE};
    return compile_for_lesser_devices_too(build, context, groups, COUNT_OF(groups), compile_without);
}
