/* A program reaches OpenCL in one of three ways, and each needs a variable:
 *
 *   it links libOpenCL.so.1, or opens that or libOpenCL.so        LD_LIBRARY_PATH
 *   it links a loader by a run path, or by another name           LD_PRELOAD
 *   it has a loader inside it, or opens one by its path           OCL_ICD_VENDORS */
#define _POSIX_C_SOURCE 200809L
#include "cli/drop_in.h"

#include "cli/command.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/drivers/loading/run_variables.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A link to libOpenCL.so.1. A program's run path cannot lead this name to another loader. */
#define LOADER_NAME "libanycl-run.so"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

void set_variable(const char *name, const char *value)
{
    if (!anycl__variable_set(name, value))
        out_of_memory();
}

static void set_default(const char *name, const char *value)
{
    if (!anycl__variable(name))
        set_variable(name, value);
}

void set_list(const char *name, const char *first, const char *second)
{
    char *list = format_text("%s%s%s", first ? first : "", first && second ? ":" : "", second ? second : "");
    set_variable(name, list);
    free(list);
}

static void redirect_vendors(const char *folder)
{
    const char *vendors = anycl__variable("OCL_ICD_VENDORS"), *outer_folder = anycl__variable(RUN_FOLDER_VARIABLE);
    if (!vendors || !outer_folder || strcmp(vendors, outer_folder) != 0)
        set_variable(RUN_VENDORS_VARIABLE, vendors);
    set_variable(RUN_FOLDER_VARIABLE, folder);
    set_variable("OCL_ICD_VENDORS", folder);
}

static void set_environment(const char *loader, const char *folder)
{
    set_list("LD_LIBRARY_PATH", folder, anycl__variable("LD_LIBRARY_PATH"));
    /* Spaces separate the entries of this list too. */
    set_list("LD_PRELOAD", anycl__variable("LD_PRELOAD"), strchr(loader, ' ') ? LOADER_NAME : loader);
    redirect_vendors(folder);

    /* AddressSanitizer would refuse to start after a preloaded library. */
    set_list("ASAN_OPTIONS", "verify_asan_link_order=0", anycl__variable("ASAN_OPTIONS"));
    /* For its own cache PyOpenCL adds a random name to each source, which no bundle or cache entry could match. */
    set_default("PYOPENCL_NO_CACHE", "1");
    char *command = anycl__executable_path();
    set_default("ANYCL_COMPILER", command);
    free(command);
}

bool use_drop_in_loader(void)
{
    char *loader = find_installed_file("lib/anycl/" LOADER_NAME, NULL);
    char *folder = loader ? anycl__path_folder(loader) : NULL;
    bool is_usable = folder && !strpbrk(folder, ":;");
    if (is_usable)
        set_environment(loader, folder);
    else if (folder)
        fail("the dynamic linker cannot search %s, which has a colon or semicolon in it; move AnyCL", folder);
    else
        fail("lib/anycl/" LOADER_NAME " is missing from AnyCL's installation");
    free(folder);
    free(loader);
    return is_usable;
}

int execute_program(char **arguments)
{
    execvp(arguments[0], arguments);
    int error = errno;
    fail("cannot run %s: %s", arguments[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static volatile sig_atomic_t running_program, has_had_signal;

/* The terminal sends the first two to the program too. */
static const int ending_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};

static void pass_signal_on(int number)
{
    has_had_signal = true;
    if (running_program > 0 && number != SIGINT && number != SIGQUIT)
        kill(running_program, number);
}

/* This process outlives the signals that end the program, to save or show what it has learnt. One that was ignored
 * from the start stays so, for the programs too. */
static void answer_ending_signals(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

/* Signals wait until each of the two processes is ready for them. Returns as fork does. */
static pid_t fork_program(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t program = running_program = fork();
    if (program >= 0)
        answer_ending_signals(program ? pass_signal_on : SIG_DFL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return program;
}

bool was_interrupted(void)
{
    return has_had_signal;
}

int run_to_end(char **arguments)
{
    pid_t program = fork_program();
    if (program < 0)
        return fail("cannot start a process: %s", strerror(errno));
    if (program == 0)
        _exit(execute_program(arguments));
    int status = 0;
    while (waitpid(program, &status, 0) < 0 && errno == EINTR)
        continue;
    running_program = 0;
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}
