/* The AMD back end: code objects for ROCm's runtime. A program is optimised once, for no processor in particular, and
 * only code generation is repeated for each. */
#include "compiler/gpu/amd/amd.h"

#include "compiler/editing/parameters.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"

#include <stdlib.h>
#include <string.h>

#define TRIPLE "amdgcn-amd-amdhsa"

/* What "amdgpu" stands for: a generic processor for each family that has one. The first is also the model that the
 * optimiser takes its costs from. gfx906 may have SRAM ECC, which the generic code of its family does not allow for. */
static const char *const families[] = {"gfx9-generic",  "gfx803",         "gfx906",          "gfx908",
                                       "gfx90a",        "gfx9-4-generic", "gfx10-1-generic", "gfx10-3-generic",
                                       "gfx11-generic", "gfx12-generic"};

static const char *const members[] = {
#define PROCESSOR(name, ...) name,
#include "bundle/amd_processors.def"
};

static bool is_listed(const char *name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(list[i], name) == 0)
            return true;
    return false;
}

bool is_amd_processor(const char *name)
{
    return is_listed(name, families, COUNT_OF(families)) || is_listed(name, members, COUNT_OF(members));
}

/* Generic processors came with version 6. For the others, version 5 lets older releases of ROCm load the code.
 * The runtime relabels generic code as version 5 for its device, so the two must not differ in anything else. */
static unsigned code_object_version(const char *processor)
{
    return strstr(processor, "generic") ? 600 : 500;
}

static void state_version(LLVMModuleRef module, unsigned version)
{
    static const char key[] = "amdhsa_code_object_version";
    LLVMValueRef value = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetModuleContext(module)), version, false);
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorError, key, strlen(key), LLVMValueAsMetadata(value));
}

/* The metadata of the code object would repeat these. The runtime reads them only to answer clGetKernelArgInfo. */
static void hide_argument_types(LLVMModuleRef module, const struct bundle_image *image)
{
    static const char *const kinds[] = {"kernel_arg_name", "kernel_arg_type", "kernel_arg_base_type"};
    LLVMContextRef context = LLVMGetModuleContext(module);
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(module, image->kernels[i].name);
        for (size_t k = 0; k < COUNT_OF(kinds); k++)
            LLVMGlobalEraseMetadata(kernel, LLVMGetMDKindIDInContext(context, kinds[k], strlen(kinds[k])));
    }
}

static bool check_arguments(const struct bundle_image *image, struct buffer *log)
{
    for (const struct bundle_kernel *kernel = image->kernels; kernel < image->kernels + image->kernel_count; kernel++) {
        for (uint32_t i = 0; i < kernel->argument_count; i++) {
            if (kernel->arguments[i].kind != ARGUMENT_IMAGE && kernel->arguments[i].kind != ARGUMENT_SAMPLER)
                continue;
            anycl__buffer_printf(log,
                                 "error: kernel '%s' takes an image or a sampler, which AMD code objects do not "
                                 "support; --with-source lets AMD's driver build it\n",
                                 kernel->name);
            return false;
        }
    }
    return true;
}

static bool optimize(struct gpu_build *build, LLVMModuleRef module, const char *processor)
{
    LLVMTargetMachineRef machine = create_target_machine(TRIPLE, processor, "", LLVMCodeGenLevelDefault, build->log);
    if (!machine)
        return false;
    bool optimized = close_program(module, build->log) && prepare_for_amd(build, module, machine) &&
                     run_passes(module, OPTIMIZING_PASSES, machine, build->log) &&
                     check_constructors(module, build->log);
    LLVMDisposeTargetMachine(machine);
    if (!optimized)
        return false;
    hide_names(module);
    load_parameters_from_memory(module, SPACE_CONSTANT);
    return verify_module(module, "optimising for AMD", build->log);
}

static bool generate_code(LLVMModuleRef program, const struct bundle_image *image, struct buffer *code,
                          struct buffer *log)
{
    static const char *const link_options[] = {"-shared", "--no-undefined", "--discard-all", "--build-id=none", NULL};
    LLVMTargetMachineRef machine = create_target_machine(TRIPLE, image->target, "", LLVMCodeGenLevelDefault, log);
    if (!machine)
        return false;
    LLVMModuleRef module = LLVMCloneModule(program);
    state_version(module, image->version);
    struct buffer object = {0};
    /* The attributor decides which hidden arguments a kernel gets, and gfx803 needs more of them than the others. */
    bool generated = run_passes(module, "amdgpu-attributor", machine, log) &&
                     emit_module(module, machine, LLVMObjectFile, &object, log) &&
                     link_object(object.data, object.size, link_options, code, log);
    anycl__buffer_free(&object);
    LLVMDisposeModule(module);
    LLVMDisposeTargetMachine(machine);
    return generated;
}

static bool add_code_object(struct gpu_build *build, LLVMModuleRef module, struct bundle_image image,
                            const char *processor)
{
    struct buffer code = {0};
    image.target = processor;
    image.version = code_object_version(processor);
    bool generated = generate_code(module, &image, &code, build->log);
    if (generated)
        deliver_image(build, &image, &code);
    anycl__buffer_free(&code);
    return generated;
}

bool compile_for_amd(struct gpu_build *build, LLVMContextRef context)
{
    static const char *const arguments[] = {"-mcode-object-version=none", NULL};
    struct front_target target = {.triple = TRIPLE, .arguments = arguments};
    struct bundle_image image = {.kind = IMAGE_AMDGPU};
    LLVMModuleRef module = read_program(build, &target, context, &image);
    if (!module || !check_arguments(&image, build->log))
        return false;
    if (!(build->options->flags & OPTION_KERNEL_ARG_INFO))
        hide_argument_types(module, &image);

    bool for_all = strcmp(build->target, "amdgpu") == 0;
    const char *const *processors = for_all ? families : &build->target;
    bool compiled = optimize(build, module, processors[0]);
    for (size_t i = 0; compiled && i < (for_all ? COUNT_OF(families) : 1); i++)
        compiled = add_code_object(build, module, image, processors[i]);
    return compiled;
}
