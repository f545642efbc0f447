/* Shares out the units of one command between threads.
 *
 * Each thread starts with a contiguous range of its own, the same from launch to launch, so that data stays in the
 * same core's cache. It takes chunks from the front. When its range is empty, it steals the back half of another.
 *
 * Where a unit may wait for an earlier one, all threads take their chunks from one front instead. The earliest unit
 * that has not ended is then always running, however many threads come. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_PARTITION_H
#define ANYCL_RUNTIME_CPU_COMMANDS_PARTITION_H

#include <stdbool.h>
#include <stdint.h>

/* How a command's work is cut up. */
struct work_plan {
    uint64_t unit_count;
    uint64_t grain; /* the units to take at a time */
    unsigned width; /* the threads that it is worth */
    bool brief;     /* it is certain to end soon, so that an enqueue call may run it */
    bool backwards; /* front and back change places; the units within a chunk still rise */
    bool ascending; /* a unit may wait for an earlier one */
};

/* Starts as {0}, and keeps its memory from one use to the next. */
struct partition {
    struct work_plan plan;
    struct range *ranges;
    unsigned capacity;
    uint64_t step;  /* ranges count in steps of this many units, to fit in 32 bits */
    uint32_t grain; /* in steps */
};

/* One thread's view of a command's work. */
struct share {
    const struct work_plan *plan;
    struct partition *partition; /* NULL if the thread is alone */
    unsigned range;
    uint64_t taken;     /* by a thread that is alone */
    uint64_t last_time; /* when it last took an ascending chunk */
};

struct chunk {
    uint64_t first, count;
};

/* Makes a range for each thread of the plan, or only one if memory is short: see partition->plan.width. */
void anycl__partition_prepare(struct partition *partition, const struct work_plan *plan);

/* At most that many threads may join. Each gets the range of its seat, if that is still free. */
struct share anycl__partition_join(struct partition *partition, unsigned seat);

static inline struct share lone_share(const struct work_plan *plan)
{
    return (struct share){.plan = plan};
}

/* Returns false when no unit is left to take. Other threads may still be running theirs. */
bool anycl__share_next(struct share *share, struct chunk *chunk);

/* Whether several threads were to share the units, and all have been taken. */
bool anycl__partition_is_drained(const struct partition *partition);

#endif
