/* What the watcher of `anycl profile` has recorded, and the three things that are made of it. */
#ifndef ANYCL_CLI_PROFILE_PROFILE_H
#define ANYCL_CLI_PROFILE_PROFILE_H

#include "bundle/containers/pool.h"
#include "cli/watching.h"
#include "watch/profile/records.h"

struct profiled_queue {
    uint64_t track;
    const char *device;
    bool is_built_in;
    int64_t least_offset, most_offset; /* from the device's clock to the host's */
};

/* All builds of one source with one set of options. */
struct profiled_program {
    unsigned number; /* from 1 */
    const char *options;
    const char *source, *target, *folder; /* or NULL, unless the built-in device compiled it */
};

/* Something that took time. */
struct span {
    const struct profile_record *record;
    int process;
    const char *name;
    const struct profiled_queue *queue;     /* or NULL, if it was on a thread of the host */
    const struct profiled_program *program; /* or NULL */
    uint64_t start, end;                    /* by the host's clock */
};

/* Start from {0}. It points into the run. */
struct profile {
    struct span *spans; /* by their starts */
    struct profiled_queue *queues;
    size_t span_count, queue_count;
    uint64_t unfinished_count;
    struct pool pool;
};

/* timeline.c */
void read_profile(const struct watched_run *run, struct profile *profile);
void profile_free(struct profile *profile);

/* table.c: prints on the standard error. */
void print_profile(const struct profile *profile, uint64_t run_time);

/* advice.c: prints what --report says of a kernel that the built-in device ran. */
void print_advice(const struct span *launch, const char *label);

/* trace.c: appends JSON in the Trace Event Format. */
void write_trace(const struct profile *profile, const char *program, struct buffer *json);

#endif
