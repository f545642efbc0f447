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

void run_jobs(struct job *jobs, size_t count);
void job_result_free(struct job_result *result);

#endif
