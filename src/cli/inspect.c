/* `anycl inspect`: shows what a bundle holds, or writes out one of its images. */
#include "bundle/source/key.h"
#include "cli/bundles/files.h"
#include "cli/bundles/listing.h"
#include "cli/bundles/outputs.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: anycl inspect BUNDLE [--json]\n"
    "       anycl inspect BUNDLE --extract TARGET -o FILE [--name NAME] [--variant OPTIONS]\n"
    "Checks a .clb or a generated .c, and lists its programs, kernels, images and sizes.\n"
    "\n"
    "  --json             prints JSON\n"
    "  --extract TARGET   writes that target's image to FILE, or to the standard output for -o -\n"
    "  --name NAME        keeps to the program of that name\n"
    "  --variant OPTIONS  keeps to the variant that a build with those options would take\n"
    "  --without-doubles  extracts the image that a device without doubles would take\n";

struct inspection {
    const char *path, *target, *output, *name, *variant;
    bool json, without_doubles;
    struct pool pool;
};

/* Returns -1 to go on, or else the exit status. */
static int parse_arguments(int argc, char **argv, struct inspection *inspection)
{
    for (int i = 1; i < argc; i++) {
        if (is_help_option(argv[i]))
            return fputs(help, stdout) < 0;
        if (take_option(argc, argv, &i, "--extract", &inspection->target) ||
            take_option(argc, argv, &i, "-o", &inspection->output) ||
            take_option(argc, argv, &i, "--name", &inspection->name) ||
            take_option(argc, argv, &i, "--variant", &inspection->variant))
            continue;
        if (strcmp(argv[i], "--json") == 0)
            inspection->json = true;
        else if (strcmp(argv[i], "--without-doubles") == 0)
            inspection->without_doubles = true;
        else if (argv[i][0] == '-' || inspection->path)
            return usage_error("inspect", argv[i][0] == '-' ? "there is no option %s" : "%s is one bundle too many",
                               argv[i]);
        else
            inspection->path = argv[i];
    }
    if (!inspection->path)
        return usage_error("inspect", "no bundle is named");
    if (inspection->output && check_image_name(inspection->output, inspection->path))
        return EXIT_USAGE;
    return !inspection->target == !inspection->output ? -1 : usage_error("inspect", "--extract and -o go together");
}

static bool is_chosen_variant(const struct bundle *bundle, const struct bundle_program *program,
                              const struct build_options *options)
{
    const struct bundle_program *variant;
    if (!anycl__choose_variant(bundle, program->name, options, &variant))
        out_of_memory();
    return variant == program;
}

/* Leaves in the bundle only the programs that --name and --variant ask for. */
static bool select_programs(struct inspection *inspection, struct bundle *bundle)
{
    struct build_options options;
    if (anycl__options_parse(inspection->variant, OPTIONS_FOR_COMPILING, &inspection->pool, &options, NULL) !=
        OPTIONS_OK)
        return !fail("the options of --variant are not valid: %s", inspection->variant);
    struct bundle_program *kept = pool_allocate(&inspection->pool, bundle->program_count, sizeof *kept);
    uint32_t count = 0;
    for (uint32_t i = 0; i < bundle->program_count; i++) {
        const struct bundle_program *program = &bundle->programs[i];
        if ((!inspection->name || strcmp(program->name, inspection->name) == 0) &&
            (!inspection->variant || is_chosen_variant(bundle, program, &options)))
            kept[count++] = *program;
    }
    if (!count && (inspection->name || inspection->variant))
        return !fail("%s has no such program; without --name and --variant, all are listed", inspection->path);
    *bundle = (struct bundle){count, kept};
    return true;
}

static int report_missing_image(const struct inspection *inspection, const struct bundle_program *program)
{
    struct buffer targets = {0};
    for (uint32_t i = 0; i < program->image_count; i++)
        if (i == 0 || strcmp(program->images[i].target, program->images[i - 1].target) != 0)
            anycl__buffer_printf(&targets, "%s%s", i ? ", " : "", program->images[i].target);
    fail("%s has no image for %s%s; it has: %s", inspection->path, inspection->target,
         inspection->without_doubles ? " without doubles" : "", buffer_contents(&targets));
    anycl__buffer_free(&targets);
    return EXIT_FAILURE;
}

static int extract(const struct inspection *inspection, const struct bundle *bundle)
{
    if (bundle->program_count != 1)
        return fail("%s holds %u programs or variants; choose one with --name and --variant", inspection->path,
                    bundle->program_count);
    const char *target = inspection->target;
    if (strcmp(target, "host") == 0)
        target = anycl__cpu_level_name(anycl__cpu_level());
    for (uint32_t i = 0; i < bundle->programs->image_count; i++) {
        const struct bundle_image *image = &bundle->programs->images[i];
        if (strcmp(image->target, target) == 0 && !(inspection->without_doubles && (image->needs & FEATURE_DOUBLE)))
            return write_output_file(inspection->output, image->data, image->size) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    return report_missing_image(inspection, bundle->programs);
}

static int inspect(struct inspection *inspection)
{
    struct bundle bundle;
    if (!read_bundle_file(inspection->path, &inspection->pool, &bundle) || !select_programs(inspection, &bundle))
        return EXIT_FAILURE;
    if (inspection->target)
        return extract(inspection, &bundle);
    if (inspection->json)
        print_bundle_json(&bundle);
    else
        print_bundle_text(&bundle);
    return EXIT_SUCCESS;
}

int inspect_command(int argc, char **argv)
{
    struct inspection inspection = {0};
    int status = parse_arguments(argc, argv, &inspection);
    if (status < 0)
        status = inspect(&inspection);
    anycl__pool_free(&inspection.pool);
    return status;
}
