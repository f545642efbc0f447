/* Runs the chunks of a launch, and times them. */
#include "os/clock.h"
#include "runtime/cpu/commands/alone.h"
#include "runtime/cpu/launch/tiles.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

/* Rows do better on their own than in the bands of a trial, so strips must win by an eighth. Thin ones need not,
 * since their bands hold whole rows. */
enum { STRIP_HANDICAP_DIVISOR = 8 };

static uint64_t items_per_unit(const struct schedule *schedule, const struct abi_launch *launch)
{
    return divide_up(schedule->item_count, volume(launch->group_count));
}

static void run_bands_in_strips(const struct schedule *schedule, unsigned build, const struct abi_launch *bands,
                                const struct abi_worker *worker, struct chunk chunk)
{
    unsigned along = schedule->along;
    abi_run_function run = schedule->kernel->builds[build].run;
    struct abi_launch strips = *bands;
    strips.local_size[along] = smaller(anycl__strip_width(schedule, build), bands->local_size[along]);
    strips.group_count[along] = divide_up(strips.global_size[along], strips.local_size[along]);
    uint64_t strips_per_band = divide_up(bands->local_size[along], strips.local_size[along]);

    for (uint64_t band = chunk.first; band < chunk.first + chunk.count; band++) {
        uint64_t row = band / bands->group_count[0];
        uint64_t at[3] = {band % bands->group_count[0], row % bands->group_count[1], row / bands->group_count[1]};
        at[along] *= strips_per_band;
        for (uint64_t end = smaller(at[along] + strips_per_band, strips.group_count[along]); at[along] < end;
             at[along]++)
            run(&strips, worker, at[0] + strips.group_count[0] * (at[1] + strips.group_count[1] * at[2]), 1);
    }
}

static void run_chunk(const struct schedule *schedule, unsigned candidate, const struct abi_launch *launch,
                      const struct abi_worker *worker, struct chunk chunk)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    bool in_strips = candidate >= kernel->build_count;
    unsigned build = candidate - (in_strips ? kernel->build_count : 0);
    if (in_strips && schedule->on_trial)
        run_bands_in_strips(schedule, build, launch, worker, chunk);
    else
        kernel->builds[build].run(launch, worker, chunk.first, chunk.count);
}

/* Returns the number of units that it ran, as does the next. */
static uint64_t conduct_trial(const struct schedule *schedule, const struct abi_launch *launch,
                              const struct abi_worker *worker, struct share *share)
{
    uint64_t done = 0, unit_items = items_per_unit(schedule, launch);
    uint64_t start = anycl__clock_now();
    for (struct chunk chunk; anycl__share_next(share, &chunk); done += chunk.count) {
        unsigned candidate = anycl__trial_candidate(schedule->tuning);
        run_chunk(schedule, candidate, launch, worker, chunk);
        uint64_t end = anycl__clock_now(), time = end - start;
        if (candidate >= schedule->kernel->build_count && schedule->thin_width == 0)
            time += time / STRIP_HANDICAP_DIVISOR;
        anycl__trial_record(schedule->tuning, time, chunk.count * unit_items);
        start = end;
    }
    anycl__trial_leave(schedule->tuning);
    return done;
}

static uint64_t run_share(const struct schedule *schedule, const struct abi_launch *launch,
                          const struct abi_worker *worker, struct share *share)
{
    if (schedule->on_trial && anycl__trial_enter(schedule->tuning, schedule->candidates))
        return conduct_trial(schedule, launch, worker, share);
    uint64_t done = 0;
    for (struct chunk chunk; anycl__share_next(share, &chunk); done += chunk.count) {
        unsigned candidate = schedule->candidate;
        if (schedule->on_trial)
            candidate = atomic_load_explicit(&schedule->tuning->leader, memory_order_relaxed);
        run_chunk(schedule, candidate, launch, worker, chunk);
    }
    return done;
}

/* What a work-item may take alone, in picoseconds, or 0 if that is not worth a try. Waking the others takes a while. */
static uint64_t lone_allowance(const struct schedule *schedule, const struct work_plan *plan)
{
    enum { SHORTEST_LAUNCH = 250000000, LEAST_GAIN_DIVISOR = 8 };
    if (anycl__device_forced_alternative() >= 0)
        return UINT64_MAX;
    const struct tuning *tuning = schedule->tuning;
    uint64_t together = tuning->item_time / smaller(plan->width, anycl__device_cpu_count());
    bool is_long = saturating_multiply(together, schedule->item_count) >= SHORTEST_LAUNCH;
    return is_long && !schedule->on_trial && !tuning->is_slower_alone ? together - together / LEAST_GAIN_DIVISOR : 0;
}

void anycl__schedule_run_alone(const struct schedule *schedule, const struct abi_launch *launch,
                               const struct abi_worker *worker, struct share *share)
{
    enum {
        HEAD_START = 40000,
        HEAD_START_DIVISOR = 32
    }; /* nanoseconds, and a share of the launch: caches start cold */
    uint64_t allowance = schedule->may_be_alone ? lone_allowance(schedule, share->plan) : 0;
    if (!allowance || !anycl__alone_begin())
        return;
    struct abi_launch alone = *launch;
    alone.flags |= ABI_LAUNCH_ALONE;
    uint64_t unit_items = items_per_unit(schedule, launch);
    uint64_t start = anycl__clock_now() + HEAD_START, items = schedule->item_count / HEAD_START_DIVISOR;
    for (struct chunk chunk; anycl__share_next(share, &chunk);) {
        run_chunk(schedule, schedule->candidate, &alone, worker, chunk);
        items += chunk.count * unit_items;
        if (anycl__clock_now() > start + saturating_multiply(items, allowance) / PICOSECONDS_PER_NANOSECOND) {
            schedule->tuning->is_slower_alone = true;
            break;
        }
    }
    anycl__alone_end();
}

void anycl__schedule_run(const struct schedule *schedule, const struct abi_launch *launch,
                         const struct abi_worker *worker, struct participant *participant)
{
    struct tuning *tuning = participant->is_first ? schedule->tuning : NULL;
    uint64_t start = tuning ? anycl__clock_now() : 0;
    uint64_t done = run_share(schedule, launch, worker, &participant->share);
    if (!tuning || done == 0)
        return;
    uint64_t items = done * items_per_unit(schedule, launch);
    /* Threads beyond the CPUs take turns, so what one has done says little. A CPU has done its share meanwhile. */
    if (participant->share.plan->width > anycl__device_cpu_count())
        items = larger(items, schedule->item_count / anycl__device_cpu_count());
    uint64_t item_time = (anycl__clock_now() - start) * PICOSECONDS_PER_NANOSECOND / items;
    atomic_store_explicit(&tuning->item_time, larger(item_time, 1), memory_order_relaxed);
    if (schedule->candidates)
        anycl__tuning_count_launch(tuning);
}
