/* Shares out the work on programs as jobs, and gathers what they give. */
#include "compiler/program.h"

#include "compiler/front/il/il.h"
#include "compiler/patches.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"

#include <stdlib.h>
#include <string.h>

static bool wants_target(const struct program *program, const struct target *target)
{
    bool is_spirv = strcmp(target->name, "spirv") == 0;
    bool serves_both = is_spirv || strcmp(target->name, "opencl-c") == 0;
    bool takes_il = is_spirv || target->is_cpu || strcmp(target->name, "ptx") == 0;
    if (program->description.flags & PROGRAM_FROM_IL && !takes_il && !target->is_named)
        return false;
    return program->status == REPLY_OK && (serves_both || program->devices != (target->is_cpu ? FOR_GPUS : FOR_CPUS));
}

/* Runs a job for each task, and gives its result to `take` in the tasks' order. */
static void run_tasks(struct task *tasks, size_t count, bool (*run)(const void *, struct job_result *),
                      void (*take)(const struct task *, struct job_result *, struct build_result *),
                      struct build_result *result)
{
    struct job *jobs = allocate(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++)
        jobs[i] = (struct job){.run = run, .argument = &tasks[i]};
    run_jobs(jobs, count);
    for (size_t i = 0; i < count; i++) {
        anycl__buffer_append_text(&tasks[i].program->source.opened, buffer_contents(&jobs[i].result.opened_files));
        take(&tasks[i], &jobs[i].result, result);
        job_result_free(&jobs[i].result);
    }
    free(jobs);
    free(tasks);
}

static void take_bitcode(const struct task *task, struct job_result *job, struct build_result *result)
{
    (void)result;
    struct program *program = task->program;
    anycl__buffer_append_text(&program->log, buffer_contents(&job->log));
    anycl__buffer_append(&program->bitcode, buffer_contents(&job->output), job->output.size);
    if (!job->succeeded)
        program->status = REPLY_FAILED;
}

/* No job can wait for a clang that this process has started. That is all that the front end of a text runs. */
static bool has_clang_here(const struct program *program)
{
    return has_early_tool() && program->status == REPLY_OK && !program->bitcode.size && !program->module.size &&
           !source_is_il(&program->source) && !program->settings->guise;
}

static void run_front_end_here(struct task task)
{
    struct job_result job = {0};
    job.succeeded = run_front_end(&task, &job);
    take_bitcode(&task, &job, NULL);
    job_result_free(&job);
}

void build_bitcode(struct program *program)
{
    if (has_clang_here(program)) {
        run_front_end_here((struct task){program, NULL, true});
        return;
    }
    struct task *task = allocate(1, sizeof *task);
    *task = (struct task){program, NULL, true};
    run_tasks(task, 1, run_front_end, take_bitcode, NULL);
}

/* All CPU levels share one run of clang, which also finds a mistake in the source before any other job meets it. */
static void run_front_ends(struct program *programs, size_t count, const struct target_list *targets,
                           struct build_result *result)
{
    const struct target *first = &targets->targets[0];
    struct task *tasks = NULL;
    size_t task_count = 0;
    if (first->is_cpu && has_clang_here(programs))
        run_front_end_here((struct task){programs, first, true});
    for (size_t i = 0; i < count && first->is_cpu && targets->count > 1; i++)
        if (wants_target(&programs[i], first) && !programs[i].bitcode.size)
            APPEND(tasks, task_count, (struct task){&programs[i], first, true});
    run_tasks(tasks, task_count, run_front_end, take_bitcode, result);
}

static void take_failure(const struct task *task, const char *log, struct build_result *result)
{
    struct program *program = task->program;
    if (task->target->is_named || task->target->is_cpu) {
        if (program->status == REPLY_OK)
            anycl__buffer_append_text(&program->log, log);
        if (program->status == REPLY_OK && !task->shows_warnings)
            anycl__buffer_printf(&program->log, "error: %s cannot be built for %s\n", program->label,
                                 task->target->name);
        program->status = REPLY_FAILED;
    } else if (program->status == REPLY_OK) {
        anycl__buffer_printf(&result->log, "warning: %s has no image for %s, because of this:\n", program->label,
                             task->target->name);
        append_quoted_log(&result->log, log);
    }
}

static void share_assumptions(const struct bundle_image *first, struct bundle_image *image)
{
    image->lists_assumptions = first->lists_assumptions;
    image->assumption_count = first->assumption_count;
    image->assumptions = first->assumptions;
}

static void take_images(const struct task *task, struct job_result *job, struct build_result *result)
{
    struct program *program = task->program;
    const char *log = buffer_contents(&job->log);
    const char *bytes = pool_copy(&result->pool, buffer_contents(&job->output), job->output.size);
    struct bundle made;
    if (!job->succeeded || anycl__bundle_read(bytes, job->output.size, &result->pool, &made) != BUNDLE_OK) {
        take_failure(task, log, result);
        return;
    }
    if (!strstr(buffer_contents(&program->log), log))
        anycl__buffer_append_text(&program->log, log);
    if (job->report.size)
        anycl__buffer_printf(&result->report, "%s for %s%s%s\n%s", program->label, task->target->name,
                             *program->description.options ? " with " : "", program->description.options,
                             buffer_contents(&job->report));
    for (uint32_t i = 0; i < made.programs->image_count; i++) {
        APPEND(program->images, program->image_count, made.programs->images[i]);
        find_patches(&program->images[program->image_count - 1], program->source.parameters, &result->pool);
    }
    if (task->target->is_cpu)
        share_assumptions(&program->images[0], &program->images[program->image_count - 1]);
}

void build_images(struct program *programs, size_t count, const struct target_list *targets,
                  struct build_result *result)
{
    run_front_ends(programs, count, targets, result);
    struct task *tasks = NULL;
    size_t task_count = 0;
    for (struct program *program = programs; program < programs + count; program++) {
        size_t first_task = task_count;
        for (size_t t = 0; t < targets->count; t++)
            if (wants_target(program, &targets->targets[t]))
                APPEND(tasks, task_count, (struct task){program, &targets->targets[t], task_count == first_task});
    }
    run_tasks(tasks, task_count, run_back_end, take_images, result);
}

void add_image(struct program *program, struct bundle_image image, const struct buffer *data, struct pool *pool)
{
    image.data = pool_copy(pool, buffer_contents(data), data->size);
    image.size = data->size;
    image.checksum = anycl__hash(data->data, data->size);
    APPEND(program->images, program->image_count, image);
}

static void gather_files(struct source *source, struct build_result *result)
{
    source_add_opened_files(source);
    result->uncertain_files |= source->uncertain_files;
    for (size_t i = 0; i < source->file_count; i++) {
        struct reply_file file = source->files[i];
        file.path = pool_format(&result->pool, "%s", file.path);
        APPEND(result->files, result->file_count, file);
    }
}

bool gather_programs(struct program *programs, size_t count, struct build_result *result)
{
    struct bundle_program *built = pool_allocate(&result->pool, count, sizeof *built);
    result->bundle = (struct bundle){0, built};
    for (struct program *program = programs; program < programs + count; program++) {
        struct bundle_program *description = &program->description;
        gather_files(&program->source, result);
        if (program->source.uncertain_files)
            description->flags |= PROGRAM_HAS_UNLISTED_FILES;
        description->image_count = (uint32_t)program->image_count;
        description->images =
            (void *)pool_copy(&result->pool, program->images, program->image_count * sizeof *program->images);
        if (program->status == REPLY_OK && program->image_count)
            built[result->bundle.program_count++] = *description;
        else if (result->status == REPLY_OK)
            result->status = program->status;
        anycl__buffer_append_text(&result->log, buffer_contents(&program->log));
        source_close(&program->source);
        anycl__buffer_free(&program->bitcode);
        anycl__buffer_free(&program->log);
        free(program->images);
    }
    return result->status == REPLY_OK;
}
