/* Finds and runs tools. Their streams are temporary files, so nothing can block and no pipe needs serving. */
#define _GNU_SOURCE
#include "compiler/support/tool.h"

#include "bundle/format/protocol.h"
#include "compiler/support/memory.h"
#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

char *find_installed_file(const char *relative, const char *fallback)
{
    char *executable = anycl__executable_path(), *path = NULL;
    if (executable)
        path = format_text("%.*s/../%s", (int)(strrchr(executable, '/') - executable), executable, relative);
    free(executable);
    if (path && access(path, F_OK) == 0)
        return path;
    free(path);
    return fallback && access(fallback, F_OK) == 0 ? copy_text(fallback) : NULL;
}

/* Where the build found one of LLVM's programs, or NULL for any other. */
static const char *llvm_tool_path(const char *name)
{
    return strcmp(name, "clang") == 0 ? ANYCL_CLANG : strcmp(name, "ld.lld") == 0 ? ANYCL_LLD : NULL;
}

char *find_tool(const char *name)
{
    if (strchr(name, '/'))
        return copy_text(name);
    char *relative = format_text(CARRIED_TOOLS "/%s", name);
    char *path = find_installed_file(relative, llvm_tool_path(name));
    free(relative);
    return path || llvm_tool_path(name) ? path : anycl__path_find_program(name);
}

static void remove_streams(struct tool_run *run)
{
    temporary_remove(&run->input);
    temporary_remove(&run->output);
    temporary_remove(&run->messages);
}

/* Shared with the child until that has called exec. */
struct tool_start {
    const struct tool_run *run;
    char *const *vector;
    pid_t parent;
    int error;
};

static int become_tool(void *argument)
{
    struct tool_start *start = argument;
    const struct tool_run *run = start->run;
    end_with_parent(start->parent);
    if (dup2(run->input.descriptor, STDIN_FILENO) >= 0 && dup2(run->output.descriptor, STDOUT_FILENO) >= 0 &&
        dup2(run->messages.descriptor, STDERR_FILENO) >= 0)
        execv(start->vector[0], start->vector);
    start->error = errno;
    return EXIT_FAILURE;
}

/* As posix_spawn, which has no way to make the child end with its parent. Returns 0 or an errno value. */
static int start_process(struct tool_run *run, char *const *vector)
{
    _Alignas(max_align_t) char stack[1 << 16];
    struct tool_start start = {run, vector, getpid(), 0};
    run->process = clone(become_tool, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &start);
    if (run->process < 0)
        return errno;
    if (start.error)
        waitpid(run->process, NULL, 0);
    return start.error;
}

static int shown_to = -1; /* a job's own standard error goes to its log */

void show_tools(void)
{
    shown_to = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* As a shell would take it, and in one write, since jobs run side by side. */
static void show_tool(const char *const *vector)
{
    struct buffer line = {0};
    for (const char *const *word = vector; *word; word++) {
        bool is_plain = **word && !strpbrk(*word, " \t\n\"'\\$`;&|<>()[]{}*?#~!");
        anycl__buffer_append_text(&line, is_plain ? "" : "'");
        for (const char *c = *word; *c; c++)
            anycl__buffer_append(&line, *c == '\'' ? "'\\''" : c, *c == '\'' ? strlen("'\\''") : 1);
        anycl__buffer_printf(&line, "%s%c", is_plain ? "" : "'", word[1] ? ' ' : '\n');
    }
    if (write(shown_to, buffer_contents(&line), line.size) < 0)
        shown_to = -1;
    anycl__buffer_free(&line);
}

static bool spawn(struct tool_run *run, const char *path, const char *const *arguments, struct buffer *log)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **vector = memcpy(allocate(count + 1, sizeof *vector), arguments, count * sizeof *vector);
    vector[0] = path;
    if (shown_to >= 0)
        show_tool(vector);
    int error = start_process(run, (char *const *)vector);
    free(vector);
    if (error)
        anycl__buffer_printf(log, "error: cannot run %s: %s\n", path, strerror(error));
    return !error;
}

static bool start_new_tool(struct tool_run *run, const char *const *arguments, const struct buffer *input,
                           struct buffer *log)
{
    *run = (struct tool_run){.name = arguments[0], .resources = step_resources()};
    char *path = find_tool(run->name);
    if (!path) {
        if (llvm_tool_path(run->name))
            anycl__buffer_printf(log, "error: cannot find %s; install LLVM 22's clang and lld\n",
                                 llvm_tool_path(run->name));
        else
            anycl__buffer_printf(log, "error: cannot find %s on PATH\n", run->name);
        return false;
    }
    bool started = temporary_create(&run->input, input ? input->data : NULL, input ? input->size : 0, log) &&
                   temporary_create(&run->output, NULL, 0, log) && temporary_create(&run->messages, NULL, 0, log) &&
                   spawn(run, path, arguments, log);
    if (!started)
        remove_streams(run);
    free(path);
    return started;
}

/* It reads a pipe as its response file. */
static struct {
    struct tool_run run;
    FILE *arguments;
} early;

void start_tool_early(const char *name)
{
    int ends[2];
    struct buffer log = {0};
    if (!temporary_reserve() || pipe(ends) != 0)
        return;
    signal(SIGXCPU, SIG_DFL);
    limit_resources(0, step_resources());
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    char *response_file = format_text("@/proc/self/fd/%d", ends[0]);
    if (start_new_tool(&early.run, (const char *[]){name, response_file, NULL}, NULL, &log))
        early.arguments = fdopen(ends[1], "w");
    close(ends[0]);
    free(response_file);
    anycl__buffer_free(&log);
}

bool has_early_tool(void)
{
    return early.arguments && temporary_has_reserve();
}

void end_early_tool(void)
{
    if (early.arguments && waitpid(early.run.process, NULL, WNOHANG) == 0) {
        kill(early.run.process, SIGKILL);
        waitpid(early.run.process, NULL, 0);
    }
}

/* A response file has no way to write an empty word. */
static bool suits_early_tool(const char *const *arguments)
{
    for (const char *const *word = arguments + 1; *word; word++)
        if (!**word)
            return false;
    return has_early_tool() && strcmp(arguments[0], early.run.name) == 0;
}

bool start_tool(struct tool_run *run, const char *const *arguments, const struct buffer *input, struct buffer *log)
{
    if (!suits_early_tool(arguments) || (input && !temporary_write(&early.run.input, input->data, input->size)))
        return start_new_tool(run, arguments, input, log);
    for (const char *const *word = arguments + 1; *word; word++) {
        for (const char *c = *word; *c; c++)
            fprintf(early.arguments, "\\%c", *c);
        fputc('\n', early.arguments);
    }
    fclose(early.arguments);
    early.arguments = NULL;
    *run = early.run;
    return true;
}

void limit_tool(struct tool_run *run, struct resources resources)
{
    run->resources = resources;
    limit_resources(run->process, resources);
}

bool finish_tool(struct tool_run *run, struct buffer *output, struct buffer *log)
{
    int status = 0;
    pid_t ended;
    do
        ended = waitpid(run->process, &status, 0);
    while (ended < 0 && errno == EINTR);
    struct buffer messages = {0};
    bool succeeded = temporary_read(&run->messages, &messages) && ended > 0 && status == 0;
    succeeded = succeeded && (!output || temporary_read(&run->output, output));
    log_process_end(&(struct process_end){run->name, buffer_contents(&messages), status, run->resources}, log);
    anycl__buffer_free(&messages);
    remove_streams(run);
    return succeeded;
}

bool run_tool(const char *const *arguments, const struct buffer *input, struct buffer *output, struct buffer *log)
{
    struct tool_run run;
    return start_tool(&run, arguments, input, log) && finish_tool(&run, output, log);
}

bool link_object(const void *object, size_t size, const char *const *options, struct buffer *output, struct buffer *log)
{
    struct temporary_file file;
    if (!temporary_create(&file, object, size, log))
        return false;
    const char *const common[] = {"ld.lld", "--threads=1", file.path, "-o", "-"};
    const char **arguments = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(common); i++)
        APPEND(arguments, count, common[i]);
    for (; *options; options++)
        APPEND(arguments, count, *options);
    APPEND(arguments, count, NULL);
    bool linked = run_tool(arguments, NULL, output, log);
    free(arguments);
    temporary_remove(&file);
    return linked;
}
