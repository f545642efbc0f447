/* Chooses the back end for a target, and collects its images. */
#include "bundle/limits.h"
#include "compiler/front/il/il.h"
#include "compiler/gpu/back_ends.h"
#include "compiler/support/memory.h"

#include <string.h>

/* Such as sm_90 or sm_120. Whether such a GPU exists is for ptxas to say. */
static bool is_nvidia_processor(const char *name)
{
    if (!starts_with(name, "sm_"))
        return false;
    const char *number = name + strlen("sm_");
    size_t digits = strspn(number, "0123456789");
    return (digits == 2 || digits == 3) && number[digits] == '\0';
}

bool is_gpu_target(const char *name)
{
    return strcmp(name, "ptx") == 0 || strcmp(name, "spirv") == 0 || strcmp(name, "opencl-c") == 0 ||
           strcmp(name, "amdgpu") == 0 || is_nvidia_processor(name) || is_amd_processor(name);
}

static bool is_for_amd(const struct gpu_build *build)
{
    return strcmp(build->target, "amdgpu") == 0 || is_amd_processor(build->target);
}

bool check_sub_group_sizes(const struct gpu_build *build, LLVMModuleRef module)
{
    bool is_open = strcmp(build->target, "spirv") == 0 || strcmp(build->target, "opencl-c") == 0;
    FOR_EACH_FUNCTION (function, module) {
        unsigned size = sub_group_size_of(function, 0);
        if (size && is_kernel(function) && (is_open || size != GPU_SUB_GROUP_SIZE) && uses_sub_groups(module)) {
            anycl__buffer_printf(build->log,
                                 "error: kernel '%s' requires sub-groups of %u work-items, which an image for %s "
                                 "cannot promise; put the attribute under #ifdef cl_intel_required_subgroup_size\n",
                                 value_name(function), size, build->target);
            return false;
        }
    }
    return true;
}

LLVMModuleRef read_program(struct gpu_build *build, const struct front_target *target, LLVMContextRef context,
                           struct bundle_image *image)
{
    struct front_target seen = *target;
    seen.absent_features |= build->hidden_features;
    seen.is_gpu = true;
    LLVMModuleRef module = front_compile(build->source, &seen, context, build->log);
    if (module && !is_for_amd(build) && !check_sub_group_sizes(build, module))
        return NULL;
    if (module) {
        read_signatures(module, build->options->flags & OPTION_KERNEL_ARG_INFO, build->pool, image);
        find_assumptions(build->source, &seen, build->pool, image);
    }
    return module;
}

void deliver_image(struct gpu_build *build, const struct bundle_image *image, const struct buffer *code)
{
    struct bundle_image added = *image;
    added.target = pool_format(build->pool, "%s", image->target);
    added.data = pool_copy(build->pool, buffer_contents(code), code->size);
    added.size = code->size;
    added.checksum = anycl__hash(added.data, added.size);
    APPEND(build->images, build->image_count, added);
}

const char *qualifier_names(const struct bundle_argument *argument)
{
    /* By the bits of CL_KERNEL_ARG_TYPE_*. */
    static const char *const qualifiers[] = {
        "",         "const",          "restrict",          "restrict const",
        "volatile", "const volatile", "restrict volatile", "restrict const volatile"};
    return qualifiers[argument->type_qualifiers % COUNT_OF(qualifiers)];
}

static bool is_for_nvidia(const struct gpu_build *build)
{
    return strcmp(build->target, "ptx") == 0 || is_nvidia_processor(build->target);
}

static bool run_back_end(struct gpu_build *build, LLVMContextRef context)
{
    if (strcmp(build->target, "spirv") == 0)
        return source_is_il(build->source) ? deliver_given_module(build, context) : compile_for_spirv(build, context);
    if (strcmp(build->target, "opencl-c") == 0)
        return compile_for_opencl_c(build, context);
    if (is_for_nvidia(build))
        return compile_for_nvidia(build, context);
    return compile_for_amd(build, context);
}

/* Source that asks for extensions which the driver does not list matches only an image that was built without them.
 * Its host lays out data by that list too, so an image without halves replaces the others if it has every kernel. */
static void add_images_as_driver_sees(struct gpu_build *build, LLVMContextRef context)
{
    uint32_t unlisted = ARITHMETIC_EXTENSIONS | (is_for_nvidia(build) ? FEATURE_HALF : 0);
    unlisted |= assumes_feature(&build->images[0], FEATURE_SUB_GROUPS) ? FEATURE_SUB_GROUPS : 0;
    if (!assumes_feature(&build->images[0], unlisted))
        return;
    size_t count = build->image_count;
    struct buffer *log = build->log, ignored = {0};
    build->log = &ignored;
    build->hidden_features = unlisted;
    run_back_end(build, context);
    build->hidden_features = 0;
    build->log = log;
    anycl__buffer_free(&ignored);
    if (build->image_count > count && build->images[count].kernel_count == 0)
        build->image_count = count;
    if (build->image_count > count && assumes_feature(&build->images[0], unlisted & FEATURE_HALF) &&
        build->images[count].kernel_count >= build->images[0].kernel_count) {
        build->image_count -= count;
        memmove(build->images, build->images + count, build->image_count * sizeof *build->images);
    }
}

bool gpu_compile(struct gpu_build *build)
{
    LLVMContextRef context = create_context(build->log);
    LLVMContextSetDiscardValueNames(context, true);
    bool compiled = run_back_end(build, context);
    if (compiled)
        add_images_as_driver_sees(build, context);
    dispose_context(context); /* and the modules in it */
    if (!compiled)
        build->image_count = 0;
    return compiled;
}
