/* Builds the programs of object files, and reports a failure at the user's line and not at the generated one. */
#include "cli/expressions.h"

#include "cli/expressions/contents.h"
#include "compiler/support/memory.h"
#include "os/environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct build_input input_for(const struct wanted_program *program)
{
    return (struct build_input){.name = program->name,
                                .text = {program->source, strlen(program->source)},
                                .devices = (program->variant & VARIANT_FAMILY) == FAMILY_CPU ? FOR_CPUS : FOR_GPUS};
}

static bool has_program(const struct bundle *bundle, const char *name)
{
    for (uint32_t index = 0; index < bundle->program_count; index++) {
        if (strcmp(bundle->programs[index].name, name) == 0)
            return true;
    }
    return false;
}

/* The log of a joint build does not say which input each message is about, so this builds one again, alone.
 * Returns whether it failed. */
static bool explain_failure(const struct wanted_program *program, const struct build_settings *settings,
                            struct buffer *log)
{
    struct build_input input = input_for(program);
    struct build_result result = {0};
    bool failed = !build_programs(&input, 1, settings, &result);
    if (failed) {
        char message[MESSAGE_SIZE];
        anycl__vec_explain_log(program->site, buffer_contents(&result.log), message);
        log_site_error(program->site, message, log);
    }
    build_result_free(&result);
    return failed;
}

/* Builds the wide variants, or else all others. */
static bool build_list(const struct program_list *list, bool wide, const struct build_settings *settings,
                       struct build_result *result, struct buffer *log)
{
    struct build_input *inputs = pool_allocate(list->pool, list->count, sizeof *inputs);
    size_t count = 0;
    for (size_t index = 0; index < list->count; index++) {
        const struct wanted_program *program = &list->programs[index];
        if ((program->variant == VARIANT_WIDE) != wide)
            continue;
        inputs[count++] = input_for(program);
        if (anycl__variable_is_on("ANYCL_SHOW_KERNELS"))
            fprintf(stderr, "/* %s, for %s:%d */\n%s", program->name, anycl__vec_field(program->site, FIELD_FILE),
                    anycl__vec_line(program->site), program->source);
    }
    bool succeeded = count == 0 || build_programs(inputs, count, settings, result);
    const struct anycl__descriptor *explained = NULL;
    for (size_t index = 0; index < list->count && !succeeded; index++) {
        const struct wanted_program *program = &list->programs[index];
        if ((program->variant == VARIANT_WIDE) == wide && program->site != explained &&
            !has_program(&result->bundle, program->name) && explain_failure(program, settings, log))
            explained = program->site;
    }
    if (log->size == 0)
        anycl__buffer_append_text(log, buffer_contents(&result->log));
    return succeeded;
}

static bool has_target(const struct bundle *bundle, const char *target)
{
    for (uint32_t program = 0; program < bundle->program_count; program++) {
        for (uint32_t image = 0; image < bundle->programs[program].image_count; image++) {
            if (strcmp(bundle->programs[program].images[image].target, target) == 0)
                return true;
        }
    }
    return false;
}

static bool append_copies(struct build_result *result, const struct bundle *more)
{
    struct buffer bytes = {0};
    struct bundle copy;
    bool copied = anycl__bundle_write(more, &bytes) == BUNDLE_OK &&
                  anycl__bundle_read(pool_copy(&result->pool, bytes.data, bytes.size), bytes.size, &result->pool,
                                     &copy) == BUNDLE_OK;
    anycl__buffer_free(&bytes);
    if (!copied)
        return false;
    struct bundle *bundle = &result->bundle;
    struct bundle_program *programs =
        pool_allocate(&result->pool, bundle->program_count + copy.program_count, sizeof *programs);
    memcpy(programs, bundle->programs, bundle->program_count * sizeof *programs);
    memcpy(programs + bundle->program_count, copy.programs, copy.program_count * sizeof *programs);
    *bundle = (struct bundle){bundle->program_count + copy.program_count, programs};
    return true;
}

/* They are slow to compile for other targets, and would never run there. */
static bool add_wide_variants(const struct program_list *list, struct build_settings settings,
                              struct build_result *result, struct buffer *log)
{
    settings.targets = "x86-64-v4";
    if (!has_target(&result->bundle, settings.targets))
        return true;
    struct build_result wide = {0};
    bool succeeded = build_list(list, true, &settings, &wide, log) &&
                     (wide.bundle.program_count == 0 || append_copies(result, &wide.bundle));
    build_result_free(&wide);
    return succeeded;
}

bool build_expressions(const struct object_file *files, size_t count, const struct build_settings *settings,
                       struct build_result *result)
{
    struct program_list list = {.pool = &result->pool};
    struct buffer log = {0};
    bool succeeded = true;
    for (size_t index = 0; index < count; index++)
        succeeded &= list_programs(files[index].path, files[index].contents, &list, &log);
    if (succeeded && list.count > 0)
        succeeded =
            build_list(&list, false, settings, result, &log) && add_wide_variants(&list, *settings, result, &log);
    else if (succeeded && count > 0)
        anycl__buffer_append_text(&log, "anycl: warning: the object files hold no vector expressions\n");
    fputs(buffer_contents(&log), stderr);
    anycl__buffer_free(&log);
    free(list.programs);
    return succeeded;
}
