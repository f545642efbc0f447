/* Parses and checks the command line of `anycl build`. An option that is not its own is taken for OpenCL's. */
#include "cli/build_arguments.h"

#include "bundle/source/options.h"
#include "cli/bundles/outputs.h"
#include "cli/bundles/suggestions.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/environment.h"
#include "os/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: anycl build FILE... -o OUT [-t LIST] [OPTION...] [OPENCL OPTION...]\n"
    "Compiles kernels into one bundle that holds no source.\n"
    "\n"
    "  FILE               .cl is OpenCL C, .clcpp is C++ for OpenCL and .spv is SPIR-V; an object file gives\n"
    "                     its vector expressions, and a bundle its programs\n"
    "  -o, --output OUT   a .clb, or a .c that embeds and registers the bundle\n"
    "  -t, --targets LIST a comma list of x86-64 (all four levels), x86-64-v1 to x86-64-v4, aarch64, host, ptx,\n"
    "                     sm_NN, spirv, opencl-c, amdgpu and gfxNNN;\n"
    "                     default: x86-64,aarch64,ptx,spirv,opencl-c,amdgpu\n"
    "  --name NAME        the name of the program in the next FILE; default: the file's stem\n"
    "  --variant OPTIONS  builds a variant with these options and those outside --variant; repeat it for each,\n"
    "                     and give \"\" for one with no further options\n"
    "  --param NAME:TYPE  the macro NAME is a value of that scalar type, which the program gives when it runs\n"
    "  --with-source      adds the source, as a last resort for a driver that refuses every image\n"
    "  --private          while the bundle is registered, no source reaches a driver, a compiler or a cache\n"
    "  --native-only      leaves out the portable forms: PTX, SPIR-V and OpenCL C\n"
    "  --symbol NAME      the name of the bytes in a .c; default: anycl_bundle_ and the stem of OUT\n"
    "  --depfile FILE     writes a rule for make or ninja that lists the headers\n"
    "  -j, --jobs N       compiles in at most N processes at once; default: the number of CPUs\n"
    "  --report           says how each kernel was vectorised for the CPUs\n"
    "  --debug            adds source lines to the code for CPUs, for debuggers and profilers; with\n"
    "                     -cl-opt-disable it adds variables too\n"
    "  -include FILE      reads that header before each source file\n"
    "  -v, --verbose      shows the tools that are run, the headers that are read and the images that are made\n"
    "\n"
    "OpenCL options are those of clBuildProgram, such as -D NAME=VALUE, -I FOLDER, -cl-std=CL3.0,\n"
    "-cl-fast-relaxed-math, -cl-kernel-arg-info and -Werror.\n";

struct parser {
    int argc, index;
    char **argv;
    struct build_arguments *arguments;
    const char *name; /* waits for its file */
};

void print_build_help(void)
{
    fputs(help, stdout);
}

static bool take(struct parser *parser, const char *name, const char **value)
{
    return take_option(parser->argc, parser->argv, &parser->index, name, value);
}

static bool take_flag(const struct parser *parser, const char *name, bool *flag)
{
    bool matches = strcmp(parser->argv[parser->index], name) == 0;
    *flag |= matches;
    return matches;
}

static bool take_own_option(struct parser *parser)
{
    struct build_arguments *arguments = parser->arguments;
    struct build_settings *settings = &arguments->settings;
    const char *value;
    if (take(parser, "-t", &value) || take(parser, "--targets", &value)) {
        anycl__buffer_printf(&arguments->targets, "%s,", value);
        return true;
    }
    if (take(parser, "--param", &value)) {
        anycl__buffer_printf(&arguments->parameters, "%s,", value);
        return true;
    }
    if (strcmp(parser->argv[parser->index], "-include") == 0 && take(parser, "-include", &value)) {
        APPEND(arguments->headers, arguments->header_count, value);
        return true;
    }
    if (take_flag(parser, "-v", &arguments->is_verbose) || take_flag(parser, "--verbose", &arguments->is_verbose) ||
        take_flag(parser, "--debug", &arguments->debugs))
        return true;
    if (take(parser, "--variant", &value)) {
        APPEND(arguments->variants, arguments->variant_count, value);
        return true;
    }
    return take(parser, "-o", &arguments->output) || take(parser, "--output", &arguments->output) ||
           take(parser, "--name", &parser->name) || take(parser, "--symbol", &arguments->symbol) ||
           take(parser, "--depfile", &arguments->depfile) || take(parser, "--plan", &settings->plan) ||
           take(parser, "-j", &arguments->jobs) || take(parser, "--jobs", &arguments->jobs) ||
           take_flag(parser, "--with-source", &settings->with_source) ||
           take_flag(parser, "--private", &arguments->is_private) ||
           take_flag(parser, "--native-only", &settings->native_only) ||
           take_flag(parser, "--report", &settings->report) || take_flag(parser, "-h", &arguments->wants_help) ||
           take_flag(parser, "--help", &arguments->wants_help);
}

static void take_opencl_option(struct parser *parser)
{
    const char *word = parser->argv[parser->index];
    anycl__options_append_word(&parser->arguments->options, word);
    if (anycl__option_takes_value(word) && parser->index + 1 < parser->argc)
        anycl__options_append_word(&parser->arguments->options, parser->argv[++parser->index]);
}

static void take_words(struct parser *parser)
{
    struct build_arguments *arguments = parser->arguments;
    for (bool only_files = false; parser->index < parser->argc; parser->index++) {
        const char *word = parser->argv[parser->index];
        if (only_files || word[0] != '-') {
            APPEND(arguments->files, arguments->file_count, (struct file_argument){word, parser->name});
            parser->name = NULL;
        } else if (!take_flag(parser, "--", &only_files) && !take_own_option(parser)) {
            take_opencl_option(parser);
        }
    }
}

static int check_options(const struct build_arguments *arguments, const char *variant)
{
    struct pool pool = {0};
    struct buffer log = {0};
    struct build_options options;
    const char *text = pool_format(&pool, "%s %s", buffer_contents(&arguments->options), variant);
    int status = 0;
    if (anycl__options_parse(text, OPTIONS_FOR_COMPILING, &pool, &options, &log) != OPTIONS_OK)
        status = usage_error("build", "%.*s", (int)strcspn(buffer_contents(&log), "\n"), buffer_contents(&log));
    anycl__buffer_free(&log);
    anycl__pool_free(&pool);
    return status;
}

static int check(const struct build_arguments *arguments)
{
    for (size_t i = 0; i < arguments->variant_count; i++)
        if (check_options(arguments, arguments->variants[i]) != 0)
            return EXIT_USAGE;
    if (arguments->is_private && arguments->settings.with_source)
        return usage_error("build", "a --private bundle cannot be built --with-source");
    if (check_parameters("build", arguments->parameters.data) != 0)
        return EXIT_USAGE;
    if (arguments->is_private && arguments->debugs)
        return usage_error("build",
                           "a --private bundle cannot be built with --debug, which names its functions and files");
    for (size_t i = 0; i < arguments->header_count; i++)
        if (!*arguments->headers[i] || strpbrk(arguments->headers[i], "\"\n"))
            return usage_error("build", "-include takes a name that an #include could have, and not '%s'",
                               arguments->headers[i]);
    if (!arguments->file_count)
        return usage_error("build", "no input file is named");
    if (!arguments->output)
        return usage_error("build", "name the output with -o, as in -o kernels.clb or -o kernels.c");
    for (size_t i = 0; i < arguments->file_count; i++)
        if (arguments->files[i].name && !*arguments->files[i].name)
            return usage_error("build", "--name must not be empty");
    if (arguments->depfile && check_depfile_name(arguments->depfile, arguments->output))
        return EXIT_USAGE;
    return check_bundle_names("build", arguments->output, arguments->symbol);
}

static bool read_job_count(struct build_arguments *arguments)
{
    enum { MOST_JOBS = 4096 };
    char *end;
    long count = strtol(arguments->jobs, &end, 10);
    arguments->job_count = count < MOST_JOBS ? (size_t)count : MOST_JOBS;
    return count > 0 && !*end;
}

int parse_build_arguments(int argc, char **argv, struct build_arguments *arguments)
{
    struct parser parser = {argc, 1, argv, arguments, NULL};
    arguments->settings.plan = anycl__variable("ANYCL_PLAN");
    take_words(&parser);
    if (arguments->wants_help)
        return 0;
    if (arguments->jobs && !read_job_count(arguments))
        return usage_error("build", "-j takes a number of processes, such as -j 4, and not '%s'", arguments->jobs);
    if (arguments->debugs) {
        arguments->settings.request_flags |= REQUEST_DEBUG;
        arguments->settings.source_folder = anycl__path_resolve(".");
    }
    if (arguments->targets.size)
        arguments->settings.targets = buffer_contents(&arguments->targets);
    if (!arguments->variant_count)
        APPEND(arguments->variants, arguments->variant_count, "");
    if (parser.name && arguments->file_count > 1)
        return usage_error("build", "with several files, put --name before the one that it names");
    if (parser.name && arguments->file_count)
        arguments->files[0].name = parser.name;
    return check(arguments);
}

void build_arguments_free(struct build_arguments *arguments)
{
    free(arguments->files);
    free(arguments->variants);
    free(arguments->headers);
    free((void *)arguments->settings.source_folder);
    anycl__buffer_free(&arguments->options);
    anycl__buffer_free(&arguments->parameters);
    anycl__buffer_free(&arguments->targets);
}
