/* `anycl record`: runs a program as `anycl run` does, and bundles every program that it builds. */
#define _POSIX_C_SOURCE 200809L
#include "cli/bundles/files.h"
#include "cli/bundles/outputs.h"
#include "cli/bundles/privacy.h"
#include "cli/bundles/suggestions.h"
#include "cli/command.h"
#include "cli/drop_in.h"
#include "cli/guises/guise.h"
#include "cli/recorded_programs.h"
#include "compiler/build.h"
#include "compiler/support/memory.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/programs/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char help[] =
    "Usage: anycl record -o OUT [-t TARGETS] [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Runs an unchanged OpenCL program, and bundles every program that it builds from source. With that\n"
    "bundle registered it needs no compiler:\n"
    "    ANYCL_BUNDLES=OUT anycl run -- PROGRAM\n\n"
    "  -o, --output OUT        a .clb, or a .c that embeds and registers the bundle\n"
    "  -t, --targets TARGETS   as for `anycl build`\n"
    "  --as LIST               runs it once as each of these devices, and builds for the targets that each takes:\n"
    "                          " GUISE_NAMES "\n"
    "  -a, --append            add to the programs that OUT has already\n"
    "  --param NAME:TYPE       the macro NAME is a value of that scalar type, which may differ in later runs\n"
    "  --private               while the bundle is registered, no source reaches a driver, a compiler or a cache\n"
    "  --native-only           leave out the portable forms: PTX, SPIR-V and OpenCL C\n"
    "  --symbol NAME           the name of the bytes in a .c, as for `anycl build`\n\n"
    "If the program fails or is interrupted, what was recorded is added to what OUT had.\n";

struct record_arguments {
    const char *output, *targets, *symbol;
    bool appends, native_only, is_private, wants_help;
    struct buffer parameters; /* every --param, joined */
    char **program;
    struct guise *guises;
    size_t guise_count;
    struct pool pool;
};

static bool add_guises(const char *list, struct record_arguments *arguments)
{
    for (const char *name = list;; name += strcspn(name, ",") + 1) {
        struct guise guise;
        if (!find_guise(pool_copy(&arguments->pool, name, strcspn(name, ",")), &arguments->pool, &guise))
            return false;
        APPEND(arguments->guises, arguments->guise_count, guise);
        if (!strchr(name, ','))
            return true;
    }
}

static int parse_arguments(int argc, char **argv, struct record_arguments *arguments)
{
    int i = 1;
    const char *value;
    for (; i < argc && argv[i][0] == '-' && strcmp(argv[i], "--") != 0; i++) {
        const char *list;
        if (take_option(argc, argv, &i, "--as", &list)) {
            if (!add_guises(list, arguments))
                return EXIT_USAGE;
        } else if (is_help_option(argv[i]))
            arguments->wants_help = true;
        else if (strcmp(argv[i], "-a") == 0 || strcmp(argv[i], "--append") == 0)
            arguments->appends = true;
        else if (strcmp(argv[i], "--native-only") == 0)
            arguments->native_only = true;
        else if (strcmp(argv[i], "--private") == 0)
            arguments->is_private = true;
        else if (take_option(argc, argv, &i, "--param", &value))
            anycl__buffer_printf(&arguments->parameters, "%s,", value);
        else if (!take_option(argc, argv, &i, "--symbol", &arguments->symbol) &&
                 !take_option(argc, argv, &i, "-o", &arguments->output) &&
                 !take_option(argc, argv, &i, "--output", &arguments->output) &&
                 !take_option(argc, argv, &i, "-t", &arguments->targets) &&
                 !take_option(argc, argv, &i, "--targets", &arguments->targets))
            return usage_error("record", "there is no option '%s'", argv[i]);
    }
    arguments->program = argv + i + (i < argc && strcmp(argv[i], "--") == 0);
    if (arguments->wants_help)
        return EXIT_SUCCESS;
    if (!arguments->output)
        return usage_error("record", "name the bundle to write with -o");
    if (!*arguments->program)
        return usage_error("record", "name the program to run");
    if (check_parameters("record", arguments->parameters.data) != 0)
        return EXIT_USAGE;
    return check_bundle_names("record", arguments->output, arguments->symbol);
}

/* The program may run for hours, so whatever can be found wrong beforehand is. */
static bool can_record(const struct record_arguments *arguments)
{
    struct buffer log = {0};
    bool has_targets = check_targets(
        &(struct build_settings){.targets = arguments->targets, .native_only = arguments->native_only}, &log);
    for (size_t i = 0; i < arguments->guise_count && has_targets && !arguments->targets; i++) {
        const struct guise *guise = &arguments->guises[i];
        has_targets = check_targets(
            &(struct build_settings){.targets = guise->targets, .native_only = arguments->native_only}, &log);
        if (!has_targets)
            fail("cannot record as %s", guise->name);
    }
    fputs(buffer_contents(&log), stderr);
    anycl__buffer_free(&log);
    return can_write_later(arguments->output) && has_targets;
}

/* Absolute paths, since the program may change its working folder. The spare one is made only when it is needed. */
struct recording_folders {
    char *main, *spare, *whole_mark;
};

static char *make_folder_in(const char *parent)
{
    char *pattern = format_text("%s/anycl-record-XXXXXX", parent);
    char *folder = mkdtemp(pattern) ? anycl__path_resolve(pattern) : NULL;
    free(pattern);
    return folder;
}

static bool make_folders(const char *output, struct recording_folders *folders)
{
    const char *temporary = anycl__variable("TMPDIR") ? anycl__variable("TMPDIR") : "/tmp";
    char *near_output = anycl__path_folder(output), *resolved = near_output ? anycl__path_resolve(near_output) : NULL;
    folders->main = make_folder_in(temporary);
    if (!folders->main && errno == ENOSPC && resolved)
        folders->main = make_folder_in(resolved);
    if (folders->main) {
        folders->spare = format_text("%s/%s-spare", resolved ? resolved : temporary, anycl__path_name(folders->main));
        folders->whole_mark = format_text("%s/" RECORDING_WHOLE_MARK, folders->main);
    }
    bool is_ready = folders->main && anycl__file_write(folders->whole_mark, "", 0);
    if (!is_ready)
        fail("cannot make a temporary folder in %s: %s", temporary, strerror(errno));
    free(near_output);
    free(resolved);
    return is_ready;
}

static bool save(const struct recorded_programs *recorded, const struct record_arguments *arguments)
{
    if (recorded->fresh_count == 0) {
        fail("nothing was recorded, so %s was not written%s", arguments->output,
             recorded->has_gaps ? "" : ": the program built no OpenCL source");
        return false;
    }
    warn_of_unused_parameters(arguments->parameters.data,
                              &(struct bundle){(uint32_t)recorded->count, recorded->programs});
    advise_on_values(recorded);
    if (recorded->is_private && !make_private(recorded->programs, recorded->count))
        return false;
    if (!write_bundle_file(arguments->output, &(struct bundle){(uint32_t)recorded->count, recorded->programs},
                           arguments->symbol))
        return false;
    fprintf(stderr, "anycl: %s holds %zu %s\n", arguments->output, recorded->count,
            recorded->count == 1 ? "program" : "programs");
    return true;
}

static bool add_earlier(struct recorded_programs *recorded, const struct record_arguments *arguments)
{
    struct os_file_status status;
    return !arguments->appends || !anycl__file_status(arguments->output, &status) ||
           add_earlier_recording(recorded, arguments->output);
}

static bool can_append(const struct record_arguments *arguments)
{
    struct recorded_programs earlier = {0};
    bool is_readable = add_earlier(&earlier, arguments);
    recorded_programs_free(&earlier);
    return is_readable;
}

/* A run that went wrong may have built less than the one before it, so it adds to that one's programs. */
static void keep_earlier(struct recorded_programs *recorded, const char *output)
{
    struct os_file_status status;
    if (recorded->fresh_count > 0 && anycl__file_status(output, &status) && status.is_regular && status.size &&
        add_earlier_recording(recorded, output))
        fprintf(stderr, "anycl: the recording is not whole, so %s keeps its earlier programs too\n", output);
}

static void gather(struct recorded_programs *recorded, const struct recording_folders *folders)
{
    struct os_file_status status;
    gather_recording(recorded, folders->main);
    gather_recording(recorded, folders->spare);
    if (!anycl__file_status(folders->whole_mark, &status)) {
        fail("a program could not be recorded: the disk is full, or %s was removed", folders->main);
        recorded->has_gaps = true;
    }
}

static void clear_folder(const char *folder, bool is_saved)
{
    if (clear_recording(folder, !is_saved))
        fprintf(stderr, "anycl: what was recorded stays in %s; bundle it with: anycl build '%s'/*.clb -o OUT\n", folder,
                folder);
}

/* Recordings may overlap, so each reads the output afresh, and they take turns where the file system has locks. The
 * output itself cannot be locked, since it is replaced. Returns whether everything was saved. */
static bool gather_and_save(const struct record_arguments *arguments, const struct recording_folders *folders,
                            bool has_run_well)
{
    char *output_folder = anycl__path_folder(arguments->output);
    int lock = output_folder ? open(output_folder, O_RDONLY | O_CLOEXEC) : -1;
    free(output_folder);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    struct recorded_programs recorded = {.is_private = arguments->is_private};
    bool has_earlier = add_earlier(&recorded, arguments);
    gather(&recorded, folders);
    if (!arguments->appends && (!has_run_well || recorded.has_gaps))
        keep_earlier(&recorded, arguments->output);
    if (arguments->native_only)
        drop_portable_images(&recorded);
    bool is_saved = has_earlier && save(&recorded, arguments), is_whole = is_saved && !recorded.has_gaps;
    recorded_programs_free(&recorded);
    if (lock >= 0)
        close(lock);
    clear_folder(folders->main, is_saved);
    clear_folder(folders->spare, is_saved);
    return is_whole;
}

/* A run that fails as one device does not keep the others from being recorded, unless the user has stopped it. */
static int run_in_guises(const struct record_arguments *arguments)
{
    int result = EXIT_SUCCESS;
    for (const struct guise *guise = arguments->guises; guise < arguments->guises + arguments->guise_count; guise++) {
        use_guise(guise);
        set_variable(RECORDING_TARGETS_VARIABLE, arguments->targets ? arguments->targets : guise->targets);
        int status = run_to_end(arguments->program);
        if (status != EXIT_SUCCESS)
            fail("as %s, the program ended with status %d", guise->name, status);
        result = result == EXIT_SUCCESS ? status : result;
        if (was_interrupted())
            break;
    }
    return result;
}

static int record(const struct record_arguments *arguments)
{
    struct recording_folders folders = {0};
    int status = EXIT_FAILURE;
    if (make_folders(arguments->output, &folders)) {
        set_variable(RECORDING_FOLDER_VARIABLE, folders.main);
        set_variable(RECORDING_SPARE_VARIABLE, folders.spare);
        set_variable(RECORDING_PARAMETERS_VARIABLE, arguments->parameters.data);
        set_variable(RECORDING_TARGETS_VARIABLE, arguments->targets);
        status = arguments->guise_count ? run_in_guises(arguments) : run_to_end(arguments->program);
        if (!gather_and_save(arguments, &folders, status == EXIT_SUCCESS) && status == EXIT_SUCCESS)
            status = EXIT_FAILURE;
    }
    free(folders.main);
    free(folders.spare);
    free(folders.whole_mark);
    return status;
}

int record_command(int argc, char **argv)
{
    static struct record_arguments arguments; /* its memory ends with the process */
    int status = parse_arguments(argc, argv, &arguments);
    if (arguments.wants_help)
        fputs(help, stdout);
    if (anycl__means_none(anycl__variable("ANYCL_COMPILER")))
        set_variable("ANYCL_COMPILER", NULL);
    if (status == EXIT_SUCCESS && !arguments.wants_help)
        status = can_record(&arguments) && can_append(&arguments) && use_drop_in_loader() ? record(&arguments)
                                                                                          : EXIT_FAILURE;
    free(arguments.guises);
    anycl__pool_free(&arguments.pool);
    return status;
}
