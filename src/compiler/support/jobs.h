/* Runs jobs on all cores, each in a process of its own, where a crash or a limit ends that job alone. */
#ifndef ANYCL_COMPILER_SUPPORT_JOBS_H
#define ANYCL_COMPILER_SUPPORT_JOBS_H

#include "bundle/containers/buffer.h"

/* All that comes back from a job: whatever else it changes may be lost. */
struct job_result {
    bool succeeded;
    struct buffer output, log, report, opened_files;
};

struct job {
    bool (*run)(const void *argument, struct job_result *result);
    const void *argument;
    struct job_result result;
};

/* The most processes that work at once, those of jobs' own jobs included. The default is the number of CPUs. */
void limit_jobs(size_t count);

/* The watcher is called at least once a second while jobs run, and last with `done` equal to `count`. The numbers are
 * sums over all calls of run_jobs in this process. */
void watch_jobs(void (*watcher)(size_t done, size_t count));

void run_jobs(struct job *jobs, size_t count);
void job_result_free(struct job_result *result);

/* Sets a failed job's log off, for a warning that gives it as its reason. */
void append_quoted_log(struct buffer *text, const char *log);

#endif
