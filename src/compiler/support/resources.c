/* The limits are the operating system's, so they hold inside clang and LLVM too. docs/limits.md states them. */
#define _GNU_SOURCE
#include "compiler/support/resources.h"

#include "bundle/limits.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STEP_SECONDS = 600,
    STEP_MEBIBYTES = 4096,
    STEP_STACK_SIZE = 120 * MEBIBYTE, /* Linux leaves room for a running process's stack to grow this far */
    CLANG_SECONDS = 60,
    CLANG_SECONDS_PER_MEBIBYTE = 10,
    CLANG_MEMORY_SIZE = 384 * MEBIBYTE,
    CLANG_MEMORY_PER_BYTE = 500,
    CLANG_STACK_SIZE = 16 * MEBIBYTE
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static struct rlimit current_limit(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit;
}

struct resources step_resources(void)
{
    struct rlimit time = current_limit(RLIMIT_CPU);
    uint64_t before_kill = time.rlim_max - (time.rlim_max > 1); /* the hard limit would leave no sign of the cause */
    uint64_t memory_size = smaller(current_limit(RLIMIT_DATA).rlim_cur, current_limit(RLIMIT_AS).rlim_cur);
#ifndef ANYCL_SANITIZED /* whose shadow memory would count */
    memory_size = smaller(memory_size, (uint64_t)STEP_MEBIBYTES * MEBIBYTE);
#endif
    return (struct resources){smaller(smaller(time.rlim_cur, before_kill), STEP_SECONDS), memory_size, STEP_STACK_SIZE,
                              false};
}

struct resources clang_resources(size_t text_size)
{
    struct resources step = step_resources();
    return (struct resources){smaller(step.seconds, CLANG_SECONDS + text_size / MEBIBYTE * CLANG_SECONDS_PER_MEBIBYTE),
                              smaller(step.memory_size, CLANG_MEMORY_SIZE + text_size * CLANG_MEMORY_PER_BYTE),
                              CLANG_STACK_SIZE, true};
}

static void set_limit(pid_t process, int resource, uint64_t value)
{
    rlim_t most = current_limit(resource).rlim_max;
    prlimit(process, resource, &(struct rlimit){smaller(value, most), most}, NULL);
}

void limit_resources(pid_t process, struct resources resources)
{
    set_limit(process, RLIMIT_CPU, resources.seconds);
    set_limit(process, RLIMIT_DATA, resources.memory_size);
    set_limit(process, RLIMIT_STACK, resources.stack_size);
    set_limit(process, RLIMIT_CORE, 0);
    set_limit(process, RLIMIT_NOFILE, RLIM_INFINITY); /* each header that had to be decoded is an open file */
}

void end_with_parent(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

/* The first line that begins with one of the texts, or NULL. */
static const char *find_line(const char *messages, const char *const *starts, size_t count)
{
    for (const char *line = messages; *line; line += *line == '\n') {
        for (size_t i = 0; i < count; i++)
            if (starts_with(line, starts[i]))
                return line;
        line += strcspn(line, "\n");
    }
    return NULL;
}

static void log_signal(const struct process_end *end, struct buffer *log)
{
    int number = WTERMSIG(end->status);
    if (number == SIGXCPU)
        anycl__buffer_printf(log, "error: %s needs more time for this program than the limit of %" PRIu64 " s\n",
                             end->name, end->resources.seconds);
    else if (number == SIGSEGV && end->resources.has_small_stack)
        anycl__buffer_printf(log, "error: %s crashed; are statements or operators nested many thousands deep?\n",
                             end->name);
    else
        anycl__buffer_printf(log, "error: %s stopped: %s\n", end->name, strsignal(number));
}

void log_process_end(const struct process_end *end, struct buffer *log)
{
    static const char *const dumps[] = {"PLEASE submit a bug report", "Stack dump"};
    static const char *const shortages[] = {"LLVM ERROR: out of memory", "anycl: out of memory",
                                            "terminate called after throwing an instance of 'std::bad_alloc'"};
    const char *shortage = end->status ? find_line(end->messages, shortages, COUNT_OF(shortages)) : NULL;
    const char *cut = shortage || !end->status ? shortage : find_line(end->messages, dumps, COUNT_OF(dumps));
    anycl__buffer_append(log, end->messages, cut ? (size_t)(cut - end->messages) : strlen(end->messages));
    if (shortage)
        anycl__buffer_printf(log, "error: %s needs more memory for this program than the limit of %" PRIu64 " MiB\n",
                             end->name, end->resources.memory_size / MEBIBYTE);
    else if (WIFSIGNALED(end->status))
        log_signal(end, log);
    else if (end->status && (cut || !*end->messages))
        anycl__buffer_printf(log, "error: %s failed with status %d\n", end->name, WEXITSTATUS(end->status));
}
