/* A job's process leaves its result in one temporary file, and what LLVM prints in another. */
#define _GNU_SOURCE
#include "compiler/support/jobs.h"

#include "bundle/format/encoding.h"
#include "compiler/support/memory.h"
#include "compiler/support/resources.h"
#include "compiler/support/temporary_file.h"
#include "os/cpu.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct worker {
    struct job *job; /* NULL while idle */
    pid_t process;
    struct temporary_file result, messages;
};

/* How many cores this process's jobs may take, or 0 for all. */
static size_t core_share;

static struct {
    void (*watcher)(size_t done, size_t count);
    size_t done, count;
} progress;

#define RESULT_PARTS(result) {&(result)->output, &(result)->log, &(result)->report, &(result)->opened_files}

/* The runtime's host may have blocked or ignored the signal, and both are inherited. */
static void restore_signal(int number)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    signal(number, SIG_DFL);
}

static _Noreturn void run_in_child(const struct worker *worker, pid_t parent, size_t share)
{
    core_share = share ? share : 1;
    progress.watcher = NULL;
    end_with_parent(parent);
    restore_signal(SIGXCPU);
    limit_resources(0, step_resources());
    dup2(worker->messages.descriptor, STDERR_FILENO);
    struct job_result *result = &worker->job->result;
    struct buffer encoded = {0};
    anycl__put_number(&encoded, worker->job->run(worker->job->argument, result));
    struct buffer *parts[] = RESULT_PARTS(result);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        anycl__put_bytes(&encoded, (struct bytes){buffer_contents(parts[i]), parts[i]->size});
    _exit(temporary_write(&worker->result, buffer_contents(&encoded), encoded.size) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void make_idle(struct worker *worker)
{
    temporary_remove(&worker->result);
    temporary_remove(&worker->messages);
    worker->job = NULL;
}

static bool start_job(struct worker *worker, struct job *job, size_t share)
{
    struct buffer *log = &job->result.log;
    worker->job = job;
    if (temporary_create(&worker->result, NULL, 0, log) && temporary_create(&worker->messages, NULL, 0, log)) {
        pid_t parent = getpid();
        worker->process = fork();
        if (worker->process == 0)
            run_in_child(worker, parent, share);
        if (worker->process > 0)
            return true;
        anycl__buffer_printf(log, "error: cannot start a process: %s\n", strerror(errno));
    }
    make_idle(worker);
    return false;
}

static void read_result(const struct worker *worker, struct job_result *result)
{
    struct buffer encoded = {0};
    enum bundle_status status = temporary_read(&worker->result, &encoded) ? BUNDLE_OK : BUNDLE_DAMAGED;
    const unsigned char *start = (const void *)buffer_contents(&encoded);
    struct cursor cursor = {start, start + encoded.size, &status, NULL};
    bool succeeded = anycl__take_number(&cursor);
    struct buffer *parts[] = RESULT_PARTS(result);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct bytes part = anycl__take_bytes(&cursor);
        anycl__buffer_append(parts[i], part.data, part.size);
    }
    result->succeeded = succeeded && status == BUNDLE_OK;
    anycl__buffer_free(&encoded);
}

static void finish_job(struct worker *worker, int status)
{
    struct job_result *result = &worker->job->result;
    if (status == 0)
        read_result(worker, result);
    struct buffer messages = {0};
    temporary_read(&worker->messages, &messages);
    log_process_end(&(struct process_end){"the compiler", buffer_contents(&messages), status, step_resources()},
                    &result->log);
    anycl__buffer_free(&messages);
    make_idle(worker);
}

void limit_jobs(size_t count)
{
    core_share = count;
}

static void interrupt_wait(int number)
{
    (void)number;
}

void watch_jobs(void (*watcher)(size_t done, size_t count))
{
    progress.watcher = watcher;
    restore_signal(SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_wait}, NULL);
}

static pid_t wait_and_watch(int *status)
{
    if (!progress.watcher)
        return wait(status);
    progress.watcher(progress.done, progress.count);
    alarm(1);
    pid_t process = wait(status);
    alarm(0);
    return process;
}

static void wait_for_job(struct worker *workers, size_t count)
{
    for (;;) {
        int status = 0;
        pid_t process = wait_and_watch(&status);
        if (process < 0 && errno == EINTR)
            continue;
        for (size_t i = 0; i < count; i++) {
            if (workers[i].job && (workers[i].process == process || process < 0)) {
                finish_job(&workers[i], status);
                return;
            }
        }
    }
}

void run_jobs(struct job *jobs, size_t count)
{
    fflush(NULL); /* a job that ends through exit() would write what is buffered again */
    size_t worker_count = core_share ? core_share : anycl__cpu_count(), busy_count = 0;
    struct worker *workers = allocate(worker_count, sizeof *workers);
    progress.count += count;
    for (size_t next = 0; next < count || busy_count;) {
        struct worker *worker = workers;
        if (next == count || busy_count == worker_count) {
            wait_for_job(workers, worker_count);
            busy_count--;
            progress.done++;
            continue;
        }
        while (worker->job)
            worker++;
        busy_count += start_job(worker, &jobs[next], (worker_count + count - 1 - next) / count);
        next++;
    }
    progress.done = progress.count;
    if (progress.watcher)
        progress.watcher(progress.done, progress.count);
    free(workers);
}

void job_result_free(struct job_result *result)
{
    struct buffer *parts[] = RESULT_PARTS(result);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        anycl__buffer_free(parts[i]);
}

void append_quoted_log(struct buffer *text, const char *log)
{
    for (const char *line = log; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        anycl__buffer_printf(text, "  | %.*s\n", length, line);
        line += length;
    }
}
