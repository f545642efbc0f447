/* `anycl build`: files in, one bundle out. */
#include "bundle/limits.h"
#include "bundle/source/options.h"
#include "cli/build_arguments.h"
#include "cli/bundles/embedding.h"
#include "cli/bundles/files.h"
#include "cli/bundles/forced_headers.h"
#include "cli/bundles/listing.h"
#include "cli/bundles/outputs.h"
#include "cli/bundles/privacy.h"
#include "cli/bundles/suggestions.h"
#include "cli/command.h"
#include "cli/expressions.h"
#include "cli/progress.h"
#include "cli/recorded_programs.h"
#include "compiler/front/parameters/parameters.h"
#include "compiler/support/jobs.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"
#include "os/ascii.h"
#include "os/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGE_BUFFER_OPTION "-cl-intel-greater-than-4GB-buffer-required"

/* Which file a program's name came from. */
struct claim {
    const char *name, *options, *path;
    bool is_built; /* it comes from a bundle */
};

struct build {
    const struct build_arguments *arguments;
    struct build_input *inputs;
    struct bundle_program *programs;
    struct claim *claims;
    struct object_file *objects;
    size_t input_count, program_count, claim_count, object_count;
    struct build_result result, expressions;
    struct pool pool;
};

/* Bundles may hold further variants of a program, but two sources cannot share a name. */
static bool claim_name(struct build *build, struct claim claim)
{
    for (const struct claim *other = build->claims; other && other < build->claims + build->claim_count; other++) {
        if (strcmp(other->name, claim.name) != 0)
            continue;
        bool is_repeat = strcmp(other->options, claim.options) == 0;
        if (other->path == claim.path && is_repeat && !claim.is_built)
            return !fail("two variants of %s have the same options: '%s'", claim.path, claim.options);
        if (other->path != claim.path && (is_repeat || !(other->is_built || claim.is_built)))
            return !fail("%s and %s both give a program named '%s'; rename one with --name", other->path, claim.path,
                         claim.name);
    }
    APPEND(build->claims, build->claim_count, claim);
    return true;
}

static bool add_bundle(struct build *build, const char *path)
{
    struct bundle bundle;
    if (!read_bundle_file(path, &build->pool, &bundle))
        return false;
    for (uint32_t i = 0; i < bundle.program_count; i++) {
        struct bundle_program program = bundle.programs[i];
        if (is_unlinked(&program) && program.images->size)
            return !fail("%s is a compiled object or library, which only clLinkProgram takes", path);
        if (!*program.name)
            program.name = name_recorded_program(&program, &build->pool);
        if (!claim_name(build, (struct claim){program.name, program.options, path, true}))
            return false;
        APPEND(build->programs, build->program_count, program);
    }
    return true;
}

/* A .clcpp is C++ for OpenCL even beside a -cl-std that is meant for the .cl files. */
static const char *options_for(struct build *build, const char *path, const char *variant, const char **canonical)
{
    const char *text = pool_format(&build->pool, "%s %s", buffer_contents(&build->arguments->options), variant);
    struct build_options options;
    anycl__options_parse(text, OPTIONS_FOR_COMPILING, &build->pool, &options, NULL);
    struct parameter_list parameters;
    read_declarations(build->arguments->parameters.data, &build->pool, &parameters, &build->result.log);
    *canonical = anycl__separate_options(&options, parameters, &build->pool).canonical;
    if (!has_extension(path, ".clcpp") || language_is_cpp(options.language))
        return text;
    return pool_format(&build->pool, "%s -cl-std=%s", text,
                       options.language == LANGUAGE_CL_3_0 ? "CLC++2021" : "CLC++");
}

static bool add_source(struct build *build, const struct file_argument *file, struct bytes text)
{
    struct build_input input = {.name = file->name ? file->name : file_stem(file->path, &build->pool),
                                .path = file->path,
                                .text = text,
                                .parameters = build->arguments->parameters.data};
    for (size_t i = 0; i < build->arguments->variant_count; i++) {
        const char *canonical;
        input.options = options_for(build, file->path, build->arguments->variants[i], &canonical);
        if (!claim_name(build, (struct claim){input.name, canonical, file->path, false}))
            return false;
        input.text = text;
        input.text =
            with_forced_headers(&input, build->arguments->headers, build->arguments->header_count, &build->pool);
        APPEND(build->inputs, build->input_count, input);
    }
    return true;
}

static bool add_file(struct build *build, const struct file_argument *file)
{
    const char *path = file->path;
    bool is_source = has_extension(path, ".cl") || has_extension(path, ".clcpp");
    struct bytes contents;
    if (!read_input_file(path, is_source ? LIMIT_SOURCE_SIZE : LIMIT_BUNDLE_SIZE, &build->pool, &contents))
        return false;
    if (has_extension(path, ".clb") || anycl__is_bundle(contents.data, contents.size) || is_embedding(contents.data))
        return add_bundle(build, path);
    if (!is_object_file(contents))
        return add_source(build, file, contents);
    APPEND(build->objects, build->object_count, (struct object_file){path, contents});
    return true;
}

static void append_make_word(struct buffer *rule, const char *path)
{
    for (const char *c = path; *c; c++)
        anycl__buffer_printf(rule, "%s%c", *c == '$' ? "$" : strchr(" #:", *c) ? "\\" : "", *c);
}

static void append_prerequisite(struct buffer *rule, struct buffer *empty_rules, const char *path)
{
    char *absolute = anycl__path_resolve(path);
    anycl__buffer_append_text(rule, " \\\n  ");
    append_make_word(rule, absolute ? absolute : path);
    append_make_word(empty_rules, absolute ? absolute : path);
    anycl__buffer_append_text(empty_rules, ":\n");
    free(absolute);
}

/* Each file also gets a rule without a recipe, so that make survives its removal. */
static bool write_depfile(const struct build *build)
{
    struct buffer rule = {0}, empty_rules = {0};
    append_make_word(&rule, build->arguments->output);
    anycl__buffer_append_text(&rule, ":");
    for (size_t i = 0; i < build->arguments->file_count; i++)
        append_prerequisite(&rule, &empty_rules, build->arguments->files[i].path);
    for (size_t i = 0; i < build->result.file_count; i++)
        if (!build->result.files[i].absent)
            append_prerequisite(&rule, &empty_rules, build->result.files[i].path);
    anycl__buffer_printf(&rule, "\n%s", buffer_contents(&empty_rules));
    bool written = write_output_file(build->arguments->depfile, buffer_contents(&rule), rule.size);
    anycl__buffer_free(&rule);
    anycl__buffer_free(&empty_rules);
    return written;
}

static bool has_kernels(const struct bundle *bundle, const char *name)
{
    for (const struct bundle_program *program = bundle->programs; program < bundle->programs + bundle->program_count;
         program++)
        for (uint32_t i = 0; i < program->image_count; i++)
            if (program->images[i].kernel_count && strcmp(program->name, name) == 0)
                return true;
    return false;
}

/* Mostly a header was given for a source, or the macro that selects the kernels was forgotten. */
static void warn_of_empty_programs(const struct build *build)
{
    for (size_t i = 0; i < build->input_count; i += build->arguments->variant_count)
        if (!has_kernels(&build->result.bundle, build->inputs[i].name))
            fprintf(stderr, "anycl: warning: %s has no kernels\n", build->inputs[i].path);
}

static void warn_of_device_dependence(struct build *build)
{
    const struct bundle *bundle = &build->result.bundle;
    for (size_t i = 0; i < build->input_count && bundle->program_count == build->input_count; i++) {
        const struct build_input *input = &build->inputs[i];
        struct build_options options;
        anycl__options_parse(input->options, OPTIONS_FOR_COMPILING, &build->pool, &options, NULL);
        if (options.flags & OPTION_NO_WARNINGS)
            continue;
        warn_of_macros(&bundle->programs[i], input->path, build->arguments->is_private);
        if (strstr(input->options, LARGE_BUFFER_OPTION))
            fputs("anycl: warning: a bundle does not keep " LARGE_BUFFER_OPTION "; pass it to clBuildProgram\n",
                  stderr);
    }
}

static void advise_on_host_sources(const struct build *build)
{
    for (size_t i = 0; i < build->input_count; i += build->arguments->variant_count)
        if (names_c_file(build->inputs[i].path))
            fprintf(stderr, "anycl: note: %s was read as OpenCL C; for vector expressions, give its object file\n",
                    build->inputs[i].path);
}

static void add_result(struct build *build, const struct build_result *result)
{
    fputs(buffer_contents(&result->report), stdout);
    for (uint32_t i = 0; i < result->bundle.program_count; i++)
        APPEND(build->programs, build->program_count, result->bundle.programs[i]);
}

static void describe_build(const struct build *build)
{
    for (size_t i = 0; i < build->result.file_count; i++)
        if (!build->result.files[i].absent)
            fprintf(stderr, "anycl: read %s\n", build->result.files[i].path);
    for (const struct bundle_program *program = build->programs; program < build->programs + build->program_count;
         program++)
        for (uint32_t i = 0; i < program->image_count; i++)
            fprintf(stderr, "anycl: %s%s%s has %zu bytes for %s\n", program->name, *program->options ? " with " : "",
                    program->options, program->images[i].size, program->images[i].target);
}

static int run_build(struct build *build)
{
    const struct build_arguments *arguments = build->arguments;
    for (size_t i = 0; i < arguments->file_count; i++)
        if (!add_file(build, &arguments->files[i]))
            return EXIT_FAILURE;
    limit_jobs(arguments->job_count);
    if (arguments->is_verbose)
        show_tools();
    else
        show_progress();
    struct build_result *result = &build->result;
    bool built = build_programs(build->inputs, build->input_count, &arguments->settings, result);
    fputs(buffer_contents(&result->log), stderr);
    if (!built) {
        advise_on_host_sources(build);
        return result->status == REPLY_UNSUPPORTED ? EXIT_USAGE : EXIT_FAILURE;
    }
    warn_of_empty_programs(build);
    warn_of_unused_parameters(arguments->parameters.data, &result->bundle);
    warn_of_device_dependence(build);
    if (build->object_count && !build->input_count && arguments->options.size)
        fputs("anycl: warning: OpenCL options do not apply to vector expressions\n", stderr);
    if (!build_expressions(build->objects, build->object_count, &arguments->settings, &build->expressions))
        return EXIT_FAILURE;
    add_result(build, result);
    add_result(build, &build->expressions);
    bool is_private = arguments->is_private;
    for (size_t i = 0; i < build->program_count; i++)
        is_private |= (build->programs[i].flags & PROGRAM_IS_PRIVATE) != 0;
    if (is_private && !make_private(build->programs, build->program_count))
        return EXIT_FAILURE;
    if (arguments->is_verbose)
        describe_build(build);
    struct bundle bundle = {(uint32_t)build->program_count, build->programs};
    bool written = (!arguments->depfile || write_depfile(build)) &&
                   write_bundle_file(arguments->output, &bundle, arguments->symbol);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

int build_command(int argc, char **argv)
{
    struct build_arguments arguments = {0};
    struct build build = {.arguments = &arguments};
    int status = parse_build_arguments(argc, argv, &arguments);
    if (arguments.wants_help)
        print_build_help();
    else if (status == 0)
        status = run_build(&build);
    free(build.inputs);
    free(build.programs);
    free(build.claims);
    free(build.objects);
    build_result_free(&build.result);
    build_result_free(&build.expressions);
    anycl__pool_free(&build.pool);
    build_arguments_free(&arguments);
    return status;
}
