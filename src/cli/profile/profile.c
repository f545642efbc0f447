/* `anycl profile`: runs a program as `anycl run` does, and says where its devices' time went. */
#define _POSIX_C_SOURCE 200809L
#include "cli/profile/profile.h"

#include "cli/bundles/files.h"
#include "cli/bundles/outputs.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/clock.h"
#include "os/path.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: anycl profile [-o TRACE.json] [--] PROGRAM [ARGUMENT...]\n"
    "Runs an unchanged OpenCL program on any device, and prints the time in each kernel, transfer and\n"
    "build on the standard error. For the hot kernels of the built-in device it adds what\n"
    "`anycl build --report` says. Its exit status is the program's.\n\n"
    "  -o, --output TRACE.json   also writes a timeline of the queues, which Perfetto opens\n";

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static bool save_trace(const struct profile *profile, const char *program, const char *path)
{
    struct buffer json = {0};
    write_trace(profile, anycl__path_name(program), &json);
    bool is_saved = write_output_file(path, buffer_contents(&json), json.size);
    anycl__buffer_free(&json);
    return is_saved;
}

static int profile_program(char **arguments, const char *output)
{
    struct watched_run run;
    struct profile profile = {0};
    uint64_t start = anycl__clock_now();
    bool is_whole = run_watched("profile", arguments, &run);
    uint64_t run_time = anycl__clock_now() - start;
    signal(SIGINT, SIG_DFL); /* the reports may take a while */
    signal(SIGTERM, SIG_DFL);
    if (run.process_count || (is_whole && run.status != EXIT_CANNOT_RUN && run.status != EXIT_NOT_FOUND)) {
        read_profile(&run, &profile);
        is_whole &= !output || save_trace(&profile, arguments[0], output);
        print_profile(&profile, run_time);
    }
    int status = run.status == EXIT_SUCCESS && !is_whole ? EXIT_FAILURE : run.status;
    profile_free(&profile);
    watched_run_free(&run);
    return status;
}

int profile_command(int argc, char **argv)
{
    const char *output = NULL;
    char **program = find_program(argc, argv, help, (const char *[]){"-o", "--output", NULL}, &output);
    if (output && check_trace_name(output) != 0)
        return EXIT_USAGE;
    return !output || can_write_later(output) ? profile_program(program, output) : EXIT_FAILURE;
}
