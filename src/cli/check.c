/* `anycl check`: runs an unchanged program with every kernel checked. docs/checking.md is its manual. */
#include "cli/checking/findings.h"
#include "cli/command.h"
#include "cli/drop_in.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"
#include "runtime/core/checker.h"
#include "watch/check/choices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: anycl check [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Runs an unchanged OpenCL program on the CPU device, with every kernel checked, and then prints what\n"
    "it found. The status is 1 if that is an error, and otherwise the program's.\n\n"
    "  --only LIST   makes only these checks, with commas between\n"
    "  --skip LIST   leaves these out\n"
    "  --json FILE   also writes the findings as JSON; - is the standard output\n\n"
    "The checks are:\n"
    "  bounds         accesses outside their object, misaligned ones, and writes to read-only buffers;\n"
    "                 every other check of kernels includes this one\n"
    "  races          data races in local and global memory\n"
    "  barriers       barriers and asynchronous copies that not all work-items reach\n"
    "  uninitialized  reads of local or private memory that was never written\n"
    "  portability    warns of lock-step, and of launches that are too large for common GPUs\n"
    "  calls          OpenCL calls that fail\n"
    "  leaks          OpenCL objects that are never released\n";

/* In the order of enum choice. */
static const char *const check_names[] = {"bounds", "races", "barriers",   "uninitialized",
                                          "calls",  "leaks", "portability"};

struct request {
    unsigned only, skipped;
    const char *json_path;
    char **program;
};

static int read_checks(const char *list, unsigned *checks)
{
    for (const char *name = list;; name += strcspn(name, ",") + 1) {
        size_t length = strcspn(name, ","), i = 0;
        while (i < COUNT_OF(check_names) &&
               (strlen(check_names[i]) != length || strncmp(name, check_names[i], length) != 0))
            i++;
        if (i == COUNT_OF(check_names))
            return usage_error("check", "there is no check '%.*s'", (int)length, name);
        *checks |= 1U << i;
        if (!name[length])
            return EXIT_SUCCESS;
    }
}

static int read_arguments(int argc, char **argv, struct request *request)
{
    int i = 1, status = EXIT_SUCCESS;
    for (const char *list; status == EXIT_SUCCESS && i < argc && argv[i][0] == '-' && strcmp(argv[i], "--") != 0; i++) {
        if (take_option(argc, argv, &i, "--only", &list))
            status = read_checks(list, &request->only);
        else if (take_option(argc, argv, &i, "--skip", &list))
            status = read_checks(list, &request->skipped);
        else if (!take_option(argc, argv, &i, "--json", &request->json_path))
            status = usage_error("check", "there is no option '%s'", argv[i]);
    }
    if (status != EXIT_SUCCESS)
        return status;
    request->program = argv + i + (i < argc && strcmp(argv[i], "--") == 0);
    request->only = (request->only ? request->only : ALL_CHOICES) & ~request->skipped;
    if (request->skipped & CHOICE_BOUNDS && request->only & CHOICES_OF_KERNELS)
        return usage_error("check", "the other checks of kernels need 'bounds'");
    if (!request->only)
        return usage_error("check", "no check is left to make");
    return *request->program ? EXIT_SUCCESS : usage_error("check", "name the program to run");
}

static void set_environment(unsigned checks)
{
    char *number = format_text("%u", checks), *checker = find_installed_file("lib/anycl/libanycl-check.so", NULL);
    set_variable(CHOICES_VARIABLE, number);
    set_variable(CHECKER_VARIABLE, checker);
    set_variable("ANYCL_DEVICE", "cpu");
    /* A binary cannot be checked. */
    set_variable("OPENCV_OPENCL_CACHE_ENABLE", "0");
    set_variable("PYOPENCL_NO_CACHE", "1");
    free(checker);
    free(number);
}

int check_command(int argc, char **argv)
{
    if (argc > 1 && is_help_option(argv[1])) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }
    struct request request = {0};
    int status = read_arguments(argc, argv, &request);
    if (status != EXIT_SUCCESS)
        return status;
    set_environment(request.only);
    struct watched_run run;
    status = EXIT_FAILURE;
    if (run_watched("check", request.program, &run)) {
        struct findings findings = gather_findings(&run);
        print_findings(&findings);
        bool is_written = !request.json_path || write_findings(&findings, run.status, request.json_path);
        status =
            findings.error_count || !is_written || (!findings.saw_opencl && !run.status) ? EXIT_FAILURE : run.status;
        findings_free(&findings);
    }
    watched_run_free(&run);
    return status;
}
