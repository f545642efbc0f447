/* The order in which a build looks for code.
 *
 * A program made from a bundle takes the variant that matches the options, then each image that suits the device, best
 * first, until one loads. One made from source tries the same with a registered bundle that has its key, and then goes
 * to the backend, which has the cache and the compilers. */
#include "runtime/programs/job.h"

#include "bundle/key.h"
#include "runtime/log.h"
#include "runtime/programs/compiler.h"
#include "runtime/programs/lookup.h"
#include "runtime/programs/selection.h"

bool anycl__task_set_options(struct task *task, const char *text, struct pool *pool)
{
    struct build_options *options = anycl__pool_allocate(pool, 1, sizeof *options);
    if (!options)
        return false;
    struct buffer problem = {0};
    enum options_use use = task->action == REQUEST_LINK ? OPTIONS_FOR_LINKING : OPTIONS_FOR_COMPILING;
    enum options_status status = anycl__options_parse(text, use, pool, options, &problem);
    task->options_text = text ? text : "";
    task->options = status == OPTIONS_OK ? options : NULL;
    task->options_problem = status == OPTIONS_OK ? "" : anycl__pool_copy_text(pool, anycl__buffer_text(&problem));
    anycl__buffer_free(&problem);
    return status != OPTIONS_OUT_OF_MEMORY && task->options_problem;
}

void anycl__job_note(struct program_job *job, const char *format, ...)
{
    size_t start = job->notes.size;
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(&job->notes, format, arguments);
    va_end(arguments);
    anycl__log("%s", anycl__buffer_text(&job->notes) + start);
    anycl__buffer_append_text(&job->notes, "\n");
}

cl_int anycl__job_require_options(struct program_job *job)
{
    if (job->task->options)
        return CL_SUCCESS;
    anycl__buffer_append_text(&job->log, job->task->options_problem);
    return CL_INVALID_BUILD_OPTIONS;
}

static cl_int read_reply(struct program_job *job, const struct compiler_reply *reply,
                         const struct bundle_program **variant)
{
    anycl__buffer_append_text(&job->log, reply->log);
    if (reply->status != REPLY_OK)
        return reply->status == REPLY_INVALID_OPTIONS ? CL_INVALID_BUILD_OPTIONS : CL_BUILD_PROGRAM_FAILURE;
    struct bundle bundle;
    enum bundle_status status = anycl__bundle_read(reply->bundle.data, reply->bundle.size, &job->product.pool, &bundle);
    if (status == BUNDLE_OUT_OF_MEMORY)
        return CL_OUT_OF_HOST_MEMORY;
    if (status != BUNDLE_OK || bundle.program_count != 1 || bundle.programs[0].image_count == 0) {
        anycl__job_note(job, "The compiler gave nothing that this runtime can use.");
        return CL_BUILD_PROGRAM_FAILURE;
    }
    *variant = &bundle.programs[0];
    return CL_SUCCESS;
}

static void advise_on_missing_compiler(struct program_job *job)
{
    const struct task *task = job->task;
    anycl__job_note(job, "Put AnyCL's anycl command on PATH, or name it in ANYCL_COMPILER.");
    if (task->action != REQUEST_BUILD || job->program->origin != ORIGIN_SOURCE)
        return;
    anycl__job_note(job,
                    "To run without one, bundle this source with the options \"%s\" (anycl build FILE -o OUT, or "
                    "anycl record -o OUT -- PROGRAM) and register the bundle.",
                    task->options->canonical);
    anycl__explain_source_miss(task->source, task->options, &job->notes);
}

cl_int anycl__job_compile(struct program_job *job, struct compiler_request request,
                          const struct bundle_program **variant)
{
    struct compiler_reply reply;
    struct buffer problem = {0};
    cl_int status = anycl__compiler_serve(request, &job->product.pool, &reply, &problem);
    if (problem.size > 0)
        anycl__job_note(job, "%s", problem.data);
    anycl__buffer_free(&problem);
    if (status != CL_COMPILER_NOT_AVAILABLE)
        return status == CL_SUCCESS ? read_reply(job, &reply, variant) : status;
    /* That code is for a device that reports no compiler, and programs show the log only after this one. */
    advise_on_missing_compiler(job);
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build_source_image(struct program_job *job, const struct bundle_program *variant,
                                 const struct bundle_image *image)
{
    const struct task *original = job->task;
    struct task task = {.action = REQUEST_BUILD, .source = {image->data, image->size}};
    struct buffer options = {0};
    struct pool pool = {0};
    anycl__buffer_append_text(&options, variant->options);
    if (variant->flags & PROGRAM_HAS_ARGUMENT_INFO || original->options->flags & OPTION_KERNEL_ARG_INFO)
        anycl__options_append_word(&options, "-cl-kernel-arg-info");

    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (!options.failed && anycl__task_set_options(&task, anycl__buffer_text(&options), &pool)) {
        job->task = &task;
        status = job->program->backend->translate(job);
        job->task = original;
    }
    anycl__pool_free(&pool);
    anycl__buffer_free(&options);
    return status;
}

static const char *name_of(const struct bundle_program *variant)
{
    return variant->name[0] ? variant->name : "the program";
}

/* What a compiler said of an image that failed is of no interest if another works. */
static void turn_log_into_notes(struct program_job *job, size_t start)
{
    if (job->log.size == start)
        return;
    anycl__job_note(job, "%s", job->log.data + start);
    job->log.size = start;
    job->log.data[start] = '\0';
}

static cl_int try_image(struct program_job *job, const struct bundle_program *variant, const struct bundle_image *image)
{
    REQUIRE_MEMORY(NULL, anycl__fetch_image(&image, &job->product.pool));
    if (!image) {
        anycl__job_note(job, "The bundle that held %s has been unregistered.", name_of(variant));
        return CL_INVALID_BINARY;
    }
    if (!anycl__image_is_intact(image)) {
        anycl__job_note(job, "The %s image of %s is damaged.", image->target, name_of(variant));
        return CL_INVALID_BINARY;
    }
    size_t log_start = job->log.size;
    cl_int status = image->kind == IMAGE_SOURCE ? build_source_image(job, variant, image)
                                                : job->program->backend->load_image(job, variant, image);
    if (status == CL_SUCCESS)
        anycl__log("using the %s image of %s, the best that %s takes", image->target, name_of(variant),
                   job->profile.name);
    else
        turn_log_into_notes(job, log_start);
    return status;
}

/* Whether the application's own source is a better choice than an image. */
static bool yields_to_source(const struct program_job *job, const struct bundle_image *image)
{
    if (job->program->origin != ORIGIN_SOURCE)
        return false;
    return anycl__image_ranks_as_source(&job->profile, image) && job->profile.has_compiler &&
           (job->profile.knows_cpp || !language_is_cpp(job->task->options->language));
}

cl_int anycl__job_load_variant(struct program_job *job, const struct bundle_program *variant)
{
    const struct bundle_image *image = anycl__next_image(&job->profile, variant, NULL);
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    for (; image; image = anycl__next_image(&job->profile, variant, image)) {
        if (yields_to_source(job, image))
            return status;
        status = try_image(job, variant, image);
        if (status != CL_BUILD_PROGRAM_FAILURE)
            return status;
    }

    struct buffer advice = {0};
    anycl__explain_targets(&job->profile, variant, &advice);
    anycl__job_note(job, "%s", anycl__buffer_text(&advice));
    anycl__buffer_free(&advice);
    return status;
}

static void explain_variants(struct program_job *job, const struct bundle *variants)
{
    const char *wanted = job->task->options->canonical;
    anycl__job_note(job, "Program '%s' has no variant for the options \"%s\". The bundle has it with:",
                    variants->programs[0].name, wanted);
    for (uint32_t i = 0; i < variants->program_count; i++)
        anycl__job_note(job, "    \"%s\"", variants->programs[i].options);
    anycl__job_note(job, "Pass one of those, or add this one: anycl build FILE -o OUT --variant \"%s\"", wanted);
    anycl__job_note(job, "Options outside --variant join every variant.");
}

static cl_int build_from_bundle(struct program_job *job)
{
    const struct bundle *given = &job->device->given_binary;
    const struct bundle *variants = given->program_count > 0 ? given : &job->program->named_variants;
    const struct bundle_program *variant = NULL;
    TRY(anycl__job_require_options(job));
    /* What CL_PROGRAM_BINARIES gave has no name, and the standard lets any options build it. */
    if (variants->program_count == 1 && !variants->programs[0].name[0])
        return anycl__job_load_variant(job, &variants->programs[0]);
    if (!anycl__choose_variant(variants, variants->programs[0].name, job->task->options, &variant))
        return CL_OUT_OF_HOST_MEMORY;
    if (variant)
        return anycl__job_load_variant(job, variant);
    explain_variants(job, variants);
    return CL_BUILD_PROGRAM_FAILURE;
}

/* A bundle without the argument names that were asked for serves only where nothing could compile them. */
static bool lacks_argument_info(const struct program_job *job, const struct bundle_program *variant)
{
    if (!(job->task->options->flags & OPTION_KERNEL_ARG_INFO) || variant->flags & PROGRAM_HAS_ARGUMENT_INFO)
        return false;
    bool driver_compiles = job->profile.family != FAMILY_BUILT_IN && job->profile.has_compiler &&
                           (job->profile.knows_cpp || !language_is_cpp(job->task->options->language));
    return driver_compiles || anycl__compiler_is_present();
}

static cl_int build_from_registry(struct program_job *job)
{
    const struct task *task = job->task;
    struct hash key = anycl__program_key(task->source.data, task->source.size, task->options);
    struct source_match match;
    REQUIRE_MEMORY(NULL, anycl__find_by_key(key, task->source, task->options, &job->product.pool, &match));
    if (match.outdated_name && !match.variant)
        anycl__job_note(
            job, "Program '%s' in a registered bundle has this source, but a header has changed or cannot be read.",
            match.outdated_name);
    if (!match.variant)
        return CL_BUILD_PROGRAM_FAILURE;
    if (lacks_argument_info(job, match.variant)) {
        anycl__job_note(job, "Program '%s' was bundled without -cl-kernel-arg-info.", match.variant->name);
        return CL_BUILD_PROGRAM_FAILURE;
    }
    return anycl__job_load_variant(job, match.variant);
}

static cl_int build_from_source(struct program_job *job)
{
    if (job->task->action == REQUEST_BUILD && job->task->options) {
        cl_int status = build_from_registry(job);
        if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BINARY)
            return status;
    }
    return job->program->backend->translate(job);
}

void anycl__job_run(struct program_job *job)
{
    job->result = anycl__profile_device(job->device->id, &job->profile);
    if (job->result == CL_SUCCESS)
        job->result = job->program->origin == ORIGIN_BUNDLE ? build_from_bundle(job) : build_from_source(job);
}
