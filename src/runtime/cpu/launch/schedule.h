/* Decides how a launch runs: on how many threads, in which pieces, and with which of the kernel's builds.
 *
 * A unit of work is a group. For a kernel that cannot see its groups, the runtime makes up its own, called tiles. They
 * are long runs of whole rows as a rule, which suits vectors and prefetchers. Kernels that walk down columns do better
 * with narrow strips, so where there are rows and columns to walk, each build is a candidate in both ways.
 *
 * A kernel that may wait for earlier groups keeps the groups that it was given, and they start in ascending order. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_SCHEDULE_H
#define ANYCL_RUNTIME_CPU_LAUNCH_SCHEDULE_H

#include "runtime/cpu/commands/command.h"
#include "runtime/cpu/launch/code/module.h"

struct schedule {
    struct loaded_kernel *kernel;
    uint64_t item_count;
    struct tuning *tuning; /* NULL if the launch is too short to time */
    unsigned candidates;   /* a bit for each build, and above those for each in strips; 0 if there is no choice */
    bool has_tiles, has_strips, backwards;
    bool may_be_alone;      /* see commands/alone.h */
    unsigned along, across; /* the dimension of the rows, and the one in which they are stacked */
    uint64_t thin_width;    /* if not 0, strips are only this wide, or as wide as their own build's vectors */

    /* These change with each plan. */
    bool on_trial;      /* the units suit every candidate */
    unsigned candidate; /* otherwise, the one that they suit */
};

/* For a launch whose sizes are set. If the kernel is ABI_KERNEL_GROUP_INDEPENDENT, a local size of 0 means none was
 * given. */
void anycl__schedule_start(struct schedule *schedule, struct loaded_kernel *kernel, const struct abi_launch *launch);

/* A large launch starts at the end of the range where the one before it stopped, whose data is still in the cache. */
void anycl__schedule_choose_direction(struct schedule *schedule, atomic_bool *ended_at_back);

/* For a kernel that may run alone, in a launch whose buffers nothing outside the device can use meanwhile. */
void anycl__schedule_allow_alone(struct schedule *schedule);

/* Sets the launch's group counts, and its tile if it is free to, from what is known of the kernel by now. */
struct work_plan anycl__schedule_plan(struct schedule *schedule, struct abi_launch *launch);

/* If the launch may run alone, does its chunks with ABI_LAUNCH_ALONE for as long as that beats all the threads. */
void anycl__schedule_run_alone(const struct schedule *schedule, const struct abi_launch *launch,
                               const struct abi_worker *worker, struct share *share);

/* Runs one thread's share. */
void anycl__schedule_run(const struct schedule *schedule, const struct abi_launch *launch,
                         const struct abi_worker *worker, struct participant *participant);

#endif
