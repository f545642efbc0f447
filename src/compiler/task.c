/* What a job does: one program through the front end, or through the back end for one target. */
#include "compiler/program.h"

#include "compiler/cpu/check/scalars.h"
#include "compiler/cpu/cpu.h"
#include "compiler/cpu/outline.h"
#include "compiler/front/front.h"
#include "compiler/front/guise.h"
#include "compiler/gpu/gpu.h"
#include "compiler/support/abi.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"

#include <stdlib.h>

static void hand_over_opened_files(struct source *source, size_t start, struct job_result *result)
{
    anycl__buffer_append_text(&result->opened_files, buffer_contents(&source->opened) + start);
}

static bool compile_for_cpus(struct program *program, struct buffer *bitcode, struct buffer *log)
{
    uint32_t flags = program->settings->request_flags;
    program->source.line_tables = program->settings->report || flags & (REQUEST_LINE_TABLES | REQUEST_DEBUG);
    program->source.variables =
        flags & REQUEST_DEBUG && (flags & REQUEST_VARIABLES || program->source.options.flags & OPTION_OPT_DISABLE);
    program->source.debug_folder = flags & REQUEST_DEBUG ? program->settings->source_folder : NULL;
    struct pool pool = {0};
    struct front_target seen = guise_target(&program->source, &front_cpu_target, &pool);
    program->source.keeps_names = flags & REQUEST_CHECKS;
    bool compiled = front_run_clang(&program->source, program->source.guise ? &seen : &front_cpu_target, bitcode, log);
    anycl__pool_free(&pool);
    program->source.line_tables = false;
    return compiled;
}

/* If all fail, the messages are those of the whole guise. */
static bool try_guise(const struct task *task, bool (*build)(const struct task *, struct job_result *),
                      struct job_result *result)
{
    struct program *program = task->program;
    bool is_for_cpu = !task->target || task->target->is_cpu;
    if (!is_for_cpu || !(program->settings->request_flags & REQUEST_GUISE_FOR_GPUS))
        program->source.guise = program->settings->guise;
    bool built = build(task, result);
    while (!built && program->source.guise && !program->source.linked &&
           ++program->source.guise_depth < GUISE_DEPTH_COUNT) {
        struct buffer log = result->log;
        result->log = (struct buffer){0};
        anycl__buffer_free(&program->bitcode);
        anycl__buffer_free(&result->output);
        built = build(task, result);
        anycl__buffer_free(built ? &log : &result->log);
        if (!built)
            result->log = log;
    }
    program->source.guise = NULL;
    program->source.guise_depth = GUISE_WHOLE;
    return built;
}

static bool build_front_end(const struct task *task, struct job_result *result)
{
    return compile_for_cpus(task->program, &result->output, &result->log);
}

bool run_front_end(const void *task, struct job_result *result)
{
    struct program *program = ((const struct task *)task)->program;
    bool compiled = try_guise(task, build_front_end, result);
    hand_over_opened_files(&program->source, 0, result);
    return compiled;
}

static bool write_images(struct bundle_image *images, size_t count, struct job_result *result)
{
    if (!state_abi(images, count, &result->log))
        return false;
    struct bundle_program holder = {.image_count = (uint32_t)count, .images = images};
    enum bundle_status status = anycl__bundle_write(&(struct bundle){1, &holder}, &result->output);
    if (status != BUNDLE_OK)
        anycl__buffer_printf(&result->log, "error: the code %s\n", anycl__bundle_status_text(status));
    return status == BUNDLE_OK;
}

static bool compile_cpu_module(const struct task *task, LLVMModuleRef module, struct job_result *result)
{
    const struct program *program = task->program;
    uint32_t flags = program->settings->request_flags;
    struct cpu_options options = {
        .target = task->target->name,
        .plan = flags & REQUEST_DRAFT ? "scalar" : program->settings->plan,
        .flush_denormals = program->source.options.flags & OPTION_DENORMS_ARE_ZERO,
        .checks = flags & REQUEST_CHECKS,
        .wanted_builds = flags & REQUEST_FIRST_BUILDS     ? FIRST_BUILDS
                         : flags & REQUEST_OMITTED_BUILDS ? OMITTED_BUILDS
                                                          : ALL_BUILDS,
        .is_for_lone_items = flags & REQUEST_FOR_LONE_ITEMS,
        .is_for_several_items = flags & REQUEST_FOR_SEVERAL_ITEMS,
        .is_for_few_items = flags & REQUEST_FOR_FEW_ITEMS,
        .span_size = program->settings->span_size,
        .keeps_debug_information = flags & REQUEST_DEBUG,
        .report = program->settings->report ? &result->report : NULL,
    };
    struct pool pool = {0};
    struct buffer code = {0};
    struct bundle_image image = {.kind = IMAGE_CPU, .target = options.target};
    impose_sub_group_size(&program->source, module);
    read_signatures(module, program->description.flags & PROGRAM_HAS_ARGUMENT_INFO, &pool, &image);
    if (task->shows_warnings && !program->module.size) /* the first level speaks for all */
        find_assumptions(&program->source, &front_cpu_target, &pool, &image);
    if (flags & REQUEST_TAKES_OUTLINE && suits_outline(module, &result->log)) {
        image.kind = IMAGE_OBJECT;
        write_bitcode(module, &code);
    }
    bool compiled = code.size || cpu_compile(module, &options, &code, &result->log);
    image.data = buffer_contents(&code);
    image.size = code.size;
    image.checksum = anycl__hash(code.data, code.size);
    compiled = compiled && write_images(&image, 1, result);
    anycl__buffer_free(&code);
    anycl__pool_free(&pool);
    return compiled;
}

static LLVMModuleRef read_cpu_module(struct program *program, LLVMContextRef context, struct buffer *log)
{
    if (program->module.size) {
        LLVMModuleRef module = read_bitcode(context, program->module.data, program->module.size);
        const char *kernel = program->settings->kernel;
        return module && (!kernel || keep_one_kernel(module, kernel, log)) ? module : NULL;
    }
    if (!program->bitcode.size && !compile_for_cpus(program, &program->bitcode, log))
        return NULL;
    if (program->settings->request_flags & REQUEST_CHECK_UNSET && !flag_scalar_reads(&program->bitcode, context))
        return NULL;
    return front_read_module(&program->bitcode, context, log);
}

/* The context ends with the job's process, which is far quicker than taking it apart. */
static bool build_for_cpu(const struct task *task, struct job_result *result)
{
    LLVMContextRef context = create_context(&result->log);
    LLVMModuleRef module = read_cpu_module(task->program, context, &result->log);
    return module && compile_cpu_module(task, module, result);
}

static bool build_for_gpu(const struct task *task, struct job_result *result)
{
    struct source *source = &task->program->source;
    struct pool pool = {0};
    struct gpu_build build = {
        .source = source,
        .options = &source->options,
        .target = task->target->name,
        .absent_features = task->program->settings->absent_features,
        .pool = &pool,
        .log = &result->log,
    };
    bool built = gpu_compile(&build) && write_images(build.images, build.image_count, result);
    free(build.images);
    anycl__pool_free(&pool);
    return built;
}

bool run_back_end(const void *task, struct job_result *result)
{
    const struct task *work = task;
    struct source *source = &work->program->source;
    size_t start = source->opened.size;
    begin_abi(work->program->settings->runtime_abi);
    source->no_warnings = !work->shows_warnings;
    bool built = try_guise(work, work->target->is_cpu ? build_for_cpu : build_for_gpu, result);
    hand_over_opened_files(source, start, result);
    return built;
}
