/* What launches of a kernel have shown: how long a work-item takes, and which way of running it is fastest.
 *
 * The ways are numbered candidates, and all give the same results. While a trial is open, one thread at a time conducts
 * it: it runs the launch's own chunks with each candidate in turn and times them, while the other threads use the
 * leader. So a trial needs no extra launch, and may take part of one launch or many. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_TUNING_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_TUNING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PICOSECONDS_PER_NANOSECOND = 1000,
    MAX_BUILDS = 5, /* an image's four, and a spanning one */
    MAX_CANDIDATES = 2 * MAX_BUILDS,
    TUNING_CLASS_COUNT = 8 /* launches of very different sizes or shapes are tuned apart */
};

/* A round takes one sample of each candidate that is still in. */
struct trial {
    unsigned contenders, sampled, outclassed; /* a bit for each candidate; the last are those that lost at once */
    unsigned round;
    unsigned candidate;
    uint64_t sample_time, sample_items, total_time;
    uint64_t item_times[MAX_CANDIDATES]; /* the latest sample of each */
    int32_t scores[MAX_CANDIDATES];      /* the sum of each round's distance from that round's best */
    int32_t change_sum, change_count;    /* of the distances between a candidate's successive samples */
};

/* Starts as {0}. The atomic fields are hints, which any thread may overwrite. */
struct tuning {
    _Atomic uint64_t item_time; /* in picoseconds; 0 until it has been measured */
    _Atomic uint32_t launch_count;
    _Atomic unsigned leader;
    atomic_bool settled;
    atomic_bool conducted; /* guards the trial */
    struct trial trial;
    _Atomic uint32_t lone_chances; /* launches that might have run alone: see commands/alone.h */
    atomic_bool is_slower_alone;
};

/* Counts a launch, since trials reopen at ever longer intervals. */
void anycl__tuning_count_launch(struct tuning *tuning);

/* `candidates` has a bit for each. Returns whether the calling thread is now the conductor, which must end its turn
 * with anycl__trial_leave. */
bool anycl__trial_enter(struct tuning *tuning, unsigned candidates);
void anycl__trial_leave(struct tuning *tuning);

/* The conductor runs the next chunk with this candidate, and then records it. */
unsigned anycl__trial_candidate(const struct tuning *tuning);
void anycl__trial_record(struct tuning *tuning, uint64_t nanoseconds, uint64_t items);

#endif
