/* The NVIDIA back end: PTX, and through ptxas a cubin. It starts from the same neutral module as the CPU back end, and
 * uses nothing from NVIDIA's SDK but that optional tool. */
#include "compiler/gpu/nvidia/nvidia.h"

#include "builtins/ptx/handles.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"

#include <stdlib.h>
#include <string.h>

/* LLVM writes nothing newer than these, but built-ins and inline assembly may: see versions.c. */
#define PROCESSOR "sm_35"
#define PTX_FEATURE "+ptx32"

/* The first with arithmetic on halves. Most GPUs before Volta are far slower at it than with floats. */
#define HALF_PROCESSOR "sm_53"
#define HALF_PTX_FEATURE "+ptx42"
enum { FIRST_WITH_DOT_PRODUCTS = 61 };

static void align_local_buffer(LLVMValueRef kernel, unsigned index)
{
    LLVMAttributeRef stated = LLVMGetEnumAttributeAtIndex(kernel, index + 1, attribute_kind("align"));
    if (!stated || LLVMGetEnumAttributeValue(stated) < LOCAL_ALIGNMENT)
        LLVMSetParamAlignment(LLVMGetParam(kernel, index), LOCAL_ALIGNMENT);
}

/* PTX names an image or a sampler in each instruction that uses it. So its value becomes the parameter's number,
 * which the built-ins make into a name and finish_ptx() declares. */
static void number_handle(LLVMValueRef kernel, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);
    LLVMTypeRef type = LLVMTypeOf(parameter);
    LLVMValueRef number = LLVMConstInt(LLVMInt64TypeInContext(LLVMGetTypeContext(type)), index + 1, false);
    LLVMReplaceAllUsesWith(parameter, LLVMConstIntToPtr(number, type));
}

static void prepare_kernel(LLVMModuleRef module, const struct bundle_kernel *signature)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(module, signature->name);
    for (unsigned i = 0; i < signature->argument_count; i++) {
        uint32_t kind = signature->arguments[i].kind;
        if (kind == ARGUMENT_LOCAL)
            align_local_buffer(kernel, i);
        if (kind == ARGUMENT_IMAGE || kind == ARGUMENT_SAMPLER)
            number_handle(kernel, i);
        if (kind == ARGUMENT_IMAGE)
            ignore_noinline(module);
    }
    const uint32_t *size = signature->required_size;
    if (size[0] != 0) {
        char *text = format_text("%u,%u,%u", size[0], size[1], size[2]);
        set_text_attribute(kernel, "nvvm.reqntid", text);
        free(text);
    }
}

static void fold_required_size(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    static const char query[] = "llvm.nvvm.read.ptx.sreg.ntid.";
    const struct bundle_image *image = state;
    if (!starts_with(callee_name(instruction), query))
        return;
    unsigned dimension = callee_name(instruction)[strlen(query)] - 'x';
    const char *function = value_name(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        uint32_t size = image->kernels[i].required_size[dimension];
        if (size != 0 && strcmp(image->kernels[i].name, function) == 0) {
            replace_instruction(instruction, LLVMConstInt(LLVMTypeOf(instruction), size, false));
            return;
        }
    }
}

static bool optimize(struct gpu_build *build, LLVMModuleRef module, LLVMTargetMachineRef machine,
                     struct bundle_image *image)
{
    if (!close_program(module, build->log))
        return false;
    for (uint32_t i = 0; i < image->kernel_count; i++)
        prepare_kernel(module, &image->kernels[i]);
    if (!add_builtins(build, module, BUILTINS_PTX) || !inline_functions(module, "sroa", build->log))
        return false;
    visit_instructions(module, fold_required_size, image);
    align_private_arrays(module);
    raise_unrolling_limits();
    unroll_loops_over_private_arrays(module);
    unroll_loops_over_lanes(module);
    unroll_sliding_windows(module);
    return run_passes(module, OPTIMIZING_PASSES, machine, build->log) && check_constructors(module, build->log);
}

static bool lower(struct gpu_build *build, LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    if (!clear_arrays_lazily(module, machine, build->log))
        return false;
    widen_block_copies(module);
    lower_ptx_printf(module);
    if (!link_builtins(module, BUILTINS_PTX, build->log) || !inline_functions(module, "sroa", build->log))
        return false;
    share_active_masks(module);
    relax_divisions(module, build->options->flags & OPTION_DENORMS_ARE_ZERO);
    lower_conversions(module);
    lower_memory_orders(module);
    move_tables_to_global_memory(module);
    split_merged_loads(module);
    unguard_sums(module);
    if (!run_passes(module, "function(early-cse,adce),globaldce", machine, build->log) ||
        !copy_for_aligned_buffers(module, build->log))
        return false;
    hide_names(module);
    lower_parameters(module, strcmp(build->target, "ptx") != 0);
    return verify_module(module, "lowering for NVIDIA", build->log);
}

static bool is_ptx_name(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
    return name[strspn(name, letters)] == '\0' && strcmp(name, "_") != 0 && strcmp(name, "WARP_SZ") != 0 &&
           strcmp(name, "vprintf") != 0 && !starts_with(name, HANDLE_PREFIX);
}

static bool check_names(const struct bundle_image *image, struct buffer *log)
{
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        if (!is_ptx_name(image->kernels[i].name)) {
            anycl__buffer_printf(log, "error: PTX cannot name a kernel '%s', which is reserved or not ASCII\n",
                                 image->kernels[i].name);
            return false;
        }
    }
    return true;
}

static bool make_ptx(struct gpu_build *build, LLVMModuleRef module, struct bundle_image *image, struct buffer *ptx)
{
    /* The last part of the triple selects the conventions of NVIDIA's OpenCL driver over CUDA's. */
    static const char triple[] = "nvptx64-nvidia-nvcl";
    LLVMTargetMachineRef machine = create_target_machine(
        triple, build->has_narrow_arithmetic ? HALF_PROCESSOR : PROCESSOR,
        build->has_narrow_arithmetic ? HALF_PTX_FEATURE : PTX_FEATURE, LLVMCodeGenLevelAggressive, build->log);
    if (!machine)
        return false;
    LLVMSetTarget(module, triple);
    struct buffer text = {0};
    bool made = optimize(build, module, machine, image) && lower(build, module, machine) &&
                emit_module(module, machine, LLVMAssemblyFile, &text, build->log);
    if (made)
        finish_ptx(buffer_contents(&text), image, build->options->flags & OPTION_KERNEL_ARG_INFO, ptx);
    anycl__buffer_free(&text);
    LLVMDisposeTargetMachine(machine);
    return made;
}

static void state_level(struct ptx_level level, const char *body, struct buffer *ptx)
{
    anycl__buffer_printf(ptx, ".version %u.%u\n.target sm_%u, texmode_independent\n%s", level.version / 100,
                         level.version % 100, level.processor, body);
}

static bool assemble(const char *processor, struct ptx_level level, const char *body, struct buffer *cubin,
                     struct buffer *log)
{
    struct buffer ptx = {0};
    state_level(level, body, &ptx);
    struct temporary_file input = {0}, output = {0};
    bool assembled = temporary_create(&input, ptx.data, ptx.size, log) && temporary_create(&output, "", 0, log);
    const char *arguments[] = {"ptxas", "--gpu-name", processor, "--output-file", output.path, input.path, NULL};
    assembled = assembled && run_tool(arguments, NULL, NULL, log) && temporary_read(&output, cubin);
    temporary_remove(&input);
    temporary_remove(&output);
    anycl__buffer_free(&ptx);
    return assembled;
}

/* The newest version that ptxas lists, or 0. */
static uint32_t newest_version_of_ptxas(struct buffer *log)
{
    struct buffer list = {0};
    uint32_t newest = 0;
    run_tool((const char *[]){"ptxas", "--list-version", NULL}, NULL, &list, log);
    char *end = NULL;
    for (const char *text = buffer_contents(&list);; text = end) {
        uint32_t version = strtoul(text, &end, 10) * 100;
        if (*end != '.')
            break;
        version += strtoul(end + 1, &end, 10);
        newest = version > newest ? version : newest;
    }
    anycl__buffer_free(&list);
    return newest;
}

/* Inline PTX may need more than features.def knows of, so the second try has all that the GPU and ptxas offer. */
static bool assemble_at_any_level(struct gpu_build *build, struct ptx_level level, const char *body,
                                  struct buffer *cubin)
{
    struct buffer log = {0};
    bool assembled = assemble(build->target, level, body, cubin, &log);
    struct ptx_level newest = {assembled ? 0 : newest_version_of_ptxas(&log),
                               strtoul(build->target + strlen("sm_"), NULL, 10)};
    if (newest.version > 0)
        assembled = assemble(build->target, newest, body, cubin, build->log);
    else
        anycl__buffer_append_text(build->log, buffer_contents(&log));
    anycl__buffer_free(&log);
    return assembled;
}

static bool add_cubin(struct gpu_build *build, struct bundle_image image, const char *body, struct ptx_level level)
{
    char *tool = find_tool("ptxas");
    if (!tool) {
        anycl__buffer_printf(build->log,
                             "error: -t %s needs ptxas, from NVIDIA's CUDA toolkit, on PATH; "
                             "-t ptx needs no tool and serves the same GPUs\n",
                             build->target);
        return false;
    }
    free(tool);
    struct buffer cubin = {0};
    bool assembled = assemble_at_any_level(build, level, body, &cubin);
    image.kind = IMAGE_CUBIN;
    image.version = 0;
    if (assembled)
        deliver_image(build, &image, &cubin);
    anycl__buffer_free(&cubin);
    return assembled;
}

static bool add_at_level(struct gpu_build *build, struct bundle_image image, const char *body, struct ptx_level level)
{
    if (strcmp(build->target, "ptx") != 0)
        return add_cubin(build, image, body, level);
    struct buffer ptx = {0};
    state_level(level, body, &ptx);
    image.version = level.version;
    deliver_image(build, &image, &ptx);
    anycl__buffer_free(&ptx);
    return true;
}

static bool uses_halves(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_IN_FUNCTION (instruction, function)
            if (is_half(LLVMTypeOf(instruction)))
                return true;
    return false;
}

/* An older GPU's driver refuses the PTX for Volta, and the runtime then offers it the next image. */
static bool add_images(struct gpu_build *build, LLVMModuleRef module, const struct bundle_image *image,
                       const char *body)
{
    struct ptx_level level = oldest_ptx_level(body, image);
    if (build->has_narrow_arithmetic && uses_halves(module))
        level = raise_to_volta(level);
    bool wants_volta = level.processor < VOLTA && may_wait_for_other_items(module);
    if (wants_volta && strcmp(build->target, "ptx") == 0)
        add_at_level(build, *image, body, raise_to_volta(level));
    else if (wants_volta && strtoul(build->target + strlen("sm_"), NULL, 10) >= VOLTA)
        level = raise_to_volta(level);
    return add_at_level(build, *image, body, level);
}

static bool compile_module(struct gpu_build *build, LLVMModuleRef module, struct bundle_image *image)
{
    struct buffer ptx = {0};
    bool compiled = make_ptx(build, module, image, &ptx) && add_images(build, module, image, buffer_contents(&ptx));
    anycl__buffer_free(&ptx);
    return compiled;
}

/* The dot products of bytes are the overloads of `dot` on vectors of four chars, and those with longer names. */
static bool uses_dot_products(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        const char *name = value_name(function);
        if (starts_with(name, "_Z3dotDv4_c") || starts_with(name, "_Z3dotDv4_h") || strstr(name, "dot_4x8packed") ||
            strstr(name, "dot_acc_sat"))
            return true;
    }
    return false;
}

/* Older GPUs take a second PTX image, which computes with floats and words. */
bool compile_for_nvidia(struct gpu_build *build, LLVMContextRef context)
{
    struct front_target target = {.triple = front_cpu_target.triple};
    struct bundle_image image = {.kind = IMAGE_PTX, .target = build->target};
    LLVMModuleRef module = read_program(build, &target, context, &image);
    if (!module || !check_names(&image, build->log))
        return false;
    bool is_ptx = strcmp(build->target, "ptx") == 0;
    unsigned oldest = uses_halves(module) ? VOLTA : uses_dot_products(module) ? FIRST_WITH_DOT_PRODUCTS : 0;
    if (!oldest || (!is_ptx && strtoul(build->target + strlen("sm_"), NULL, 10) < oldest))
        return compile_module(build, module, &image);
    build->has_narrow_arithmetic = true;
    bool compiled = compile_module(build, LLVMCloneModule(module), &image);
    build->has_narrow_arithmetic = false;
    return compiled && (!is_ptx || compile_module(build, module, &image));
}
