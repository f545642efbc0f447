/* `anycl record`: runs a program as `anycl run` does, and bundles every program that it builds. */
#define _POSIX_C_SOURCE 200809L
#include "cli/command.h"
#include "cli/drop_in.h"
#include "cli/files.h"
#include "cli/outputs.h"
#include "cli/recorded_programs.h"
#include "compiler/build.h"
#include "compiler/memory.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/programs/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

static const char help[] =
    "Usage: anycl record -o OUT [-t TARGETS] [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Runs an unchanged OpenCL program, and bundles every program that it builds from source. With that\n"
    "bundle registered it needs no compiler:\n"
    "    ANYCL_BUNDLES=OUT anycl run -- PROGRAM\n\n"
    "  -o, --output OUT        a .clb, or a .c that embeds and registers the bundle\n"
    "  -t, --targets TARGETS   as for `anycl build`\n"
    "  -a, --append            add to the programs that OUT has already\n"
    "  --native-only           leave out the portable forms, PTX and SPIR-V\n"
    "  --symbol NAME           the name of the bytes in a .c, as for `anycl build`\n\n"
    "What was recorded is kept even if the program fails or is interrupted.\n";

enum { EXIT_SIGNAL_BASE = 128 };

struct record_arguments {
    const char *output, *targets, *symbol;
    bool appends, native_only, wants_help;
    char **program;
};

static int parse_arguments(int argc, char **argv, struct record_arguments *arguments)
{
    int i = 1;
    for (; i < argc && argv[i][0] == '-' && strcmp(argv[i], "--") != 0; i++) {
        if (is_help_option(argv[i]))
            arguments->wants_help = true;
        else if (strcmp(argv[i], "-a") == 0 || strcmp(argv[i], "--append") == 0)
            arguments->appends = true;
        else if (strcmp(argv[i], "--native-only") == 0)
            arguments->native_only = true;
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
    return check_bundle_names("record", arguments->output, arguments->symbol);
}

/* The program may run for hours, so whatever can be found wrong beforehand is. */
static bool can_record(const struct record_arguments *arguments)
{
    struct buffer log = {0};
    bool has_targets = check_targets(
        &(struct build_settings){.targets = arguments->targets, .native_only = arguments->native_only}, &log);
    fputs(buffer_contents(&log), stderr);
    anycl__buffer_free(&log);

    struct os_file_status status;
    bool exists = anycl__file_status(arguments->output, &status), is_folder = exists && status.is_folder;
    char *folder = anycl__path_folder(arguments->output);
    bool is_writable = !is_folder && ((exists && !status.is_regular) || (folder && access(folder, W_OK | X_OK) == 0));
    if (!is_writable)
        fail("cannot write %s: %s", arguments->output, strerror(is_folder ? EISDIR : errno));
    free(folder);
    return has_targets && is_writable;
}

/* An absolute path, since the program may change its working folder. */
static char *make_recording_folder(void)
{
    const char *temporary = anycl__variable("TMPDIR");
    char *pattern = format_text("%s/anycl-record-XXXXXX", temporary ? temporary : "/tmp");
    char *folder = mkdtemp(pattern) ? anycl__path_resolve(pattern) : NULL;
    if (!folder)
        fail("cannot make a temporary folder in %s: %s", temporary ? temporary : "/tmp", strerror(errno));
    free(pattern);
    return folder;
}

static volatile sig_atomic_t running_program;

static void pass_signal_on(int number)
{
    if (running_program > 0)
        kill(running_program, number);
}

/* This process outlives the signals that end the program, to save the recording. The terminal sends the first two to
 * both. */
static void outlive_program(pid_t program)
{
    running_program = program;
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    struct sigaction action = {.sa_handler = pass_signal_on, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

/* Returns the status that a shell would give. */
static int run_to_end(char **arguments)
{
    pid_t program = fork();
    if (program < 0)
        return fail("cannot start a process: %s", strerror(errno));
    if (program == 0)
        _exit(execute_program(arguments));
    outlive_program(program);
    int status = 0;
    while (waitpid(program, &status, 0) < 0 && errno == EINTR)
        continue;
    running_program = 0;
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool save(const struct recorded_programs *recorded, const struct record_arguments *arguments)
{
    if (recorded->fresh_count == 0) {
        fail("nothing was recorded, so %s was not written%s", arguments->output,
             recorded->has_gaps ? "" : ": the program built no OpenCL source");
        return false;
    }
    if (!write_bundle_file(arguments->output, &(struct bundle){(uint32_t)recorded->count, recorded->programs},
                           arguments->symbol))
        return false;
    fprintf(stderr, "anycl: %s holds %zu %s\n", arguments->output, recorded->count,
            recorded->count == 1 ? "program" : "programs");
    return !recorded->has_gaps;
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

/* Recordings may overlap, so each reads the output afresh, and they take turns where the file system has locks. The
 * output itself cannot be locked, since it is replaced. */
static bool gather_and_save(const struct record_arguments *arguments, const char *folder)
{
    char *output_folder = anycl__path_folder(arguments->output);
    int lock = output_folder ? open(output_folder, O_RDONLY | O_CLOEXEC) : -1;
    free(output_folder);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    struct recorded_programs recorded = {0};
    bool has_earlier = add_earlier(&recorded, arguments);
    gather_recording(&recorded, folder);
    if (arguments->native_only)
        drop_portable_images(&recorded);
    bool is_saved = has_earlier && save(&recorded, arguments);
    recorded_programs_free(&recorded);
    if (lock >= 0)
        close(lock);
    return is_saved;
}

static int record(const struct record_arguments *arguments)
{
    char *folder = make_recording_folder();
    if (!folder)
        return EXIT_FAILURE;
    set_variable(RECORDING_FOLDER_VARIABLE, folder);
    set_variable(RECORDING_TARGETS_VARIABLE, arguments->targets);
    int status = run_to_end(arguments->program);
    bool is_saved = gather_and_save(arguments, folder);
    free(folder);
    return status == EXIT_SUCCESS && !is_saved ? EXIT_FAILURE : status;
}

int record_command(int argc, char **argv)
{
    struct record_arguments arguments = {0};
    int status = parse_arguments(argc, argv, &arguments);
    if (arguments.wants_help)
        fputs(help, stdout);
    if (status != EXIT_SUCCESS || arguments.wants_help)
        return status;

    if (anycl__means_none(anycl__variable("ANYCL_COMPILER")))
        set_variable("ANYCL_COMPILER", NULL);
    return can_record(&arguments) && can_append(&arguments) && use_drop_in_loader() ? record(&arguments) : EXIT_FAILURE;
}
