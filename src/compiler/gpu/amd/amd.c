/* The AMD back end: code objects for ROCm's runtime. A program is optimised once, for no processor in particular, and
 * only code generation is repeated for each. */
#include "compiler/gpu/amd/amd.h"

#include "bundle/format/encoding.h"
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

static bool optimize(struct gpu_build *build, LLVMModuleRef module, const char *processor)
{
    LLVMTargetMachineRef machine = create_target_machine(TRIPLE, processor, "", LLVMCodeGenLevelDefault, build->log);
    if (!machine)
        return false;
    bool optimized = close_program(module, build->log) && keep_locks_in_their_loops(module, build->log) &&
                     prepare_for_amd(build, module, machine) &&
                     run_passes(module, OPTIMIZING_PASSES, machine, build->log) &&
                     check_constructors(module, build->log);
    LLVMDisposeTargetMachine(machine);
    if (!optimized)
        return false;
    hide_names(module);
    load_parameters_from_memory(module, SPACE_CONSTANT);
    return verify_module(module, "optimising for AMD", build->log);
}

static bool generate_code(LLVMModuleRef program, const char *processor, struct buffer *code, struct buffer *log)
{
    static const char *const link_options[] = {"-shared", "--no-undefined", "--discard-all", "--build-id=none", NULL};
    LLVMTargetMachineRef machine = create_target_machine(TRIPLE, processor, "", LLVMCodeGenLevelDefault, log);
    if (!machine)
        return false;
    LLVMModuleRef module = LLVMCloneModule(program);
    state_version(module, code_object_version(processor));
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

static size_t list_processors(const struct gpu_build *build, const char *const **processors)
{
    bool for_all = strcmp(build->target, "amdgpu") == 0;
    *processors = for_all ? families : &build->target;
    return for_all ? COUNT_OF(families) : 1;
}

static bool compile_code_objects(const struct sieve *sieve, struct buffer *output)
{
    const char *const *processors;
    size_t count = list_processors(sieve->build, &processors);
    bool compiled =
        check_sub_group_sizes(sieve->build, sieve->module) && optimize(sieve->build, sieve->module, *processors);
    for (size_t i = 0; compiled && i < count; i++) {
        struct buffer code = {0};
        compiled = generate_code(sieve->module, processors[i], &code, sieve->build->log);
        anycl__put_bytes(output, (struct bytes){buffer_contents(&code), code.size});
        anycl__buffer_free(&code);
    }
    return compiled;
}

static void deliver_code_objects(struct gpu_build *build, struct bundle_image image, const struct buffer *objects)
{
    enum bundle_status status = BUNDLE_OK;
    const unsigned char *start = (const void *)objects->data;
    struct cursor cursor = {start, start + objects->size, &status, NULL};
    const char *const *processors;
    for (size_t i = 0, count = list_processors(build, &processors); i < count; i++) {
        struct bytes object = anycl__take_bytes(&cursor);
        struct buffer code = {0};
        anycl__buffer_append(&code, object.data, object.size);
        image.target = processors[i];
        image.version = code_object_version(processors[i]);
        deliver_image(build, &image, &code);
        anycl__buffer_free(&code);
    }
}

bool compile_for_amd(struct gpu_build *build, LLVMContextRef context)
{
    static const char *const arguments[] = {"-mcode-object-version=none", NULL};
    struct front_target target = {.triple = TRIPLE, .arguments = arguments};
    struct bundle_image image = {.kind = IMAGE_AMDGPU};
    LLVMModuleRef module = read_program(build, &target, context, &image);
    if (!module)
        return false;
    if (!(build->options->flags & OPTION_KERNEL_ARG_INFO))
        hide_argument_types(module, &image);
    struct buffer objects = {0};
    bool compiled = compile_sound_kernels(&(struct sieve){build, module, compile_code_objects}, &image, &objects);
    if (compiled)
        deliver_code_objects(build, image, &objects);
    anycl__buffer_free(&objects);
    return compiled;
}
