/* Chooses the back end for a target, and collects its images. */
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
    return strcmp(name, "ptx") == 0 || strcmp(name, "spirv") == 0 || strcmp(name, "amdgpu") == 0 ||
           is_nvidia_processor(name) || is_amd_processor(name);
}

LLVMModuleRef read_program(struct gpu_build *build, const struct front_target *target, LLVMContextRef context,
                           struct bundle_image *image)
{
    LLVMModuleRef module = front_compile(build->source, target, context, build->log);
    if (module) {
        read_signatures(module, build->options->flags & OPTION_KERNEL_ARG_INFO, build->pool, image);
        find_assumptions(build->source, target, build->pool, image);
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

static bool run_back_end(struct gpu_build *build, LLVMContextRef context)
{
    if (strcmp(build->target, "spirv") == 0)
        return source_is_il(build->source) ? deliver_given_module(build, context) : compile_for_spirv(build, context);
    if (strcmp(build->target, "ptx") == 0 || is_nvidia_processor(build->target))
        return compile_for_nvidia(build, context);
    return compile_for_amd(build, context);
}

bool gpu_compile(struct gpu_build *build)
{
    LLVMContextRef context = create_context(build->log);
    LLVMContextSetDiscardValueNames(context, true);
    bool compiled = run_back_end(build, context);
    dispose_context(context); /* and the modules in it */
    if (!compiled)
        build->image_count = 0;
    return compiled;
}
