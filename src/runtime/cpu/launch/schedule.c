/* Plans a launch from the compiler's estimate of its cost, or from what earlier ones took. */
#include "runtime/cpu/launch/schedule.h"

#include "runtime/cpu/launch/spans.h"
#include "runtime/cpu/launch/tiles.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

/* Times are in picoseconds. */
enum {
    INSTRUCTION_TIME = 330,
    LANES_AT_ONCE = 8,
    SHORTEST_TIMED_LAUNCH = 500000,
    SHORTEST_TURNED_LAUNCH = 50000000,
    TIME_PER_THREAD = 2000000, /* with less than this each, threads cost more than they save */
    JOINING_TIME = 150000,     /* threads join and leave one after another */
    TIME_PER_SURPLUS_THREAD = 1000000000,
    CHUNK_TIME = 16000000,
    ASCENDING_CHUNK_TIME = 4000000, /* short, since the next chunk may have to wait for this one's last group */
    FRONT_TIME_PER_THREAD = 250000  /* but long enough for every thread to get at the one front meanwhile */
};

enum { FEWEST_ITEMS_TO_TURN = 1 << 16, NARROW_SHARE_OF_LANES = 8, PRIVATE_SHARE_OF_MEMORY = 4 };

static uint64_t guess_item_time(const struct loaded_kernel *kernel)
{
    const struct abi_kernel *build = &kernel->builds[0];
    return larger(build->item_cost, 1) * INSTRUCTION_TIME >> __builtin_ctzll(smaller(build->lane_count, LANES_AT_ONCE));
}

/* To a build that vectorises across the rows, a band is a strip already. So it is to all where rows are that short. */
static unsigned list_candidates(const struct schedule *schedule, const struct abi_launch *launch)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    unsigned candidates = (1U << kernel->build_count) - 1;
    for (unsigned i = 0; schedule->has_strips && i < kernel->build_count; i++)
        if (kernel->builds[i].vector_dimension == schedule->along &&
            launch->global_size[schedule->along] > anycl__strip_width(schedule, i))
            candidates |= 1U << (kernel->build_count + i);
    return candidates == 1 ? 0 : candidates;
}

/* Whether the launch would leave the first build's vectors nearly empty, as those of programs tuned for CPUs do. */
static bool is_narrow(const struct schedule *schedule, const struct abi_launch *launch)
{
    const struct abi_kernel *first = &schedule->kernel->builds[0];
    uint64_t row = launch->local_size[first->vector_dimension];
    if (schedule->has_tiles) {
        row = launch->global_size[first->vector_dimension];
        /* Only a launch with open loops is spread over threads however few its work-items are. */
        if (first->flags & ABI_KERNEL_OPEN_COST)
            row = smaller(row, divide_up(schedule->item_count, anycl__device_thread_count()));
    }
    return row <= first->lane_count / NARROW_SHARE_OF_LANES;
}

static struct tuning *find_tuning(const struct schedule *schedule, bool narrow)
{
    static const uint64_t class_limits[] = {1 << 10, 1 << 15, 1 << 20};
    unsigned size_class = 0;
    while (size_class < sizeof class_limits / sizeof *class_limits && schedule->item_count >= class_limits[size_class])
        size_class++;
    struct tuning *tunings = narrow ? schedule->kernel->narrow_tunings : schedule->kernel->tunings;
    return &tunings[2 * size_class + schedule->has_strips];
}

void anycl__schedule_start(struct schedule *schedule, struct loaded_kernel *kernel, const struct abi_launch *launch)
{
    *schedule = (struct schedule){kernel, volume(launch->global_size), .tuning = NULL};
    schedule->has_tiles = kernel_has_flag(kernel, ABI_KERNEL_GROUP_INDEPENDENT) &&
                          (!kernel_may_wait(kernel) || launch->local_size[0] == 0);
    long forced = anycl__device_forced_alternative();
    if (forced >= 0)
        schedule->candidate = (unsigned)smaller(forced, kernel->build_count - 1);
    schedule->along = kernel->builds[schedule->candidate].vector_dimension;
    bool narrow = forced < 0 && is_narrow(schedule, launch);
    if (narrow)
        schedule->candidate = kernel->scalar_build;
    if (!kernel_has_flag(kernel, ABI_KERNEL_OPEN_COST) &&
        saturating_multiply(schedule->item_count, guess_item_time(kernel)) < SHORTEST_TIMED_LAUNCH)
        return;
    if (forced < 0) {
        schedule->has_strips = !kernel_may_wait(kernel) && anycl__find_strips(schedule, launch->global_size);
        schedule->candidates = list_candidates(schedule, launch);
    }
    schedule->tuning = find_tuning(schedule, narrow);
}

void anycl__schedule_choose_direction(struct schedule *schedule, atomic_bool *ended_at_back)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    uint64_t item_time = schedule->tuning ? schedule->tuning->item_time : 0;
    if (schedule->item_count < FEWEST_ITEMS_TO_TURN &&
        saturating_multiply(schedule->item_count, item_time) < SHORTEST_TURNED_LAUNCH)
        return;
    /* People expect printed lines in order, and groups that draw numbers from a counter to draw them roughly so. */
    bool may_turn = (schedule->has_tiles || kernel_has_flag(kernel, ABI_KERNEL_NO_ATOMICS)) &&
                    !kernel_may_wait(kernel) && !kernel_has_flag(kernel, ABI_KERNEL_PRINTS);
    schedule->backwards = may_turn && atomic_load_explicit(ended_at_back, memory_order_relaxed);
    atomic_store_explicit(ended_at_back, !schedule->backwards, memory_order_relaxed);
}

/* Launches 1, 4, 16 and so on are shared, for their time. After each, the thread that is alone gets another try. */
void anycl__schedule_allow_alone(struct schedule *schedule)
{
    if (anycl__device_forced_alternative() >= 0) {
        schedule->may_be_alone = anycl__device_forces_ways();
    } else if (schedule->tuning) {
        uint32_t number = ++schedule->tuning->lone_chances;
        schedule->may_be_alone = !is_power_of_two(number) || __builtin_ctz(number) % 2;
        if (!schedule->may_be_alone)
            schedule->tuning->is_slower_alone = false;
    }
}

/* Threads beyond the CPUs only take turns, so they join where their cost is lost in the work, or might be. */
static uint64_t count_usable_threads(const struct schedule *schedule, uint64_t time)
{
    unsigned thread_count = anycl__device_thread_count();
    bool is_measured = schedule->tuning && schedule->tuning->item_time;
    if (kernel_has_flag(schedule->kernel, ABI_KERNEL_OPEN_COST) && !is_measured)
        return thread_count;
    return smaller(thread_count, larger(anycl__device_cpu_count(), time / TIME_PER_SURPLUS_THREAD));
}

/* A kernel with open loops may be slow however fast it was last time, so it is always offered to every CPU.
 * Otherwise the sum time / width + width * JOINING_TIME is least at the square root of their ratio. */
static unsigned choose_width(const struct schedule *schedule, uint64_t item_time)
{
    uint64_t time = saturating_multiply(schedule->item_count, item_time);
    uint64_t width = smaller(schedule->item_count, count_usable_threads(schedule, time));
    if (kernel_has_flag(schedule->kernel, ABI_KERNEL_OPEN_COST))
        return (unsigned)width;
    width = clamped(time / TIME_PER_THREAD, 1, width);
    while (width > 1 && width * width * JOINING_TIME > time)
        width -= divide_up(width, 8);
    return (unsigned)width;
}

static unsigned limit_by_private_memory(const struct loaded_kernel *kernel, uint64_t group_items, unsigned width)
{
    uint64_t size = kernel->private_memory_fixed + kernel->private_memory_per_item * group_items;
    if (size <= MODEST_PRIVATE_MEMORY)
        return width;
    return (unsigned)clamped(anycl__device_memory_size() / PRIVATE_SHARE_OF_MEMORY / size, 1, width);
}

/* A group that waits keeps its CPU, so threads beyond the CPUs would only hold up the one that it waits for. But a
 * launch with a group for each compute unit may need them all to run at once. */
static unsigned limit_by_waiting(const struct loaded_kernel *kernel, uint64_t unit_count, unsigned width)
{
    bool is_limited = kernel_may_wait(kernel) && unit_count > anycl__device_thread_count();
    return (unsigned)smaller(width, is_limited ? anycl__device_cpu_count() : unit_count);
}

static uint64_t choose_chunk_time(const struct loaded_kernel *kernel, unsigned width)
{
    if (width == 1 || !kernel_may_wait(kernel))
        return CHUNK_TIME;
    return larger(ASCENDING_CHUNK_TIME, (uint64_t)smaller(width, anycl__device_cpu_count()) * FRONT_TIME_PER_THREAD);
}

static void consult_tuning(struct schedule *schedule, uint64_t *item_time)
{
    const struct tuning *tuning = schedule->tuning;
    uint64_t measured = atomic_load_explicit(&tuning->item_time, memory_order_relaxed);
    *item_time = measured ? measured : *item_time;
    if (schedule->candidates) {
        schedule->on_trial = !atomic_load_explicit(&tuning->settled, memory_order_relaxed);
        schedule->candidate = atomic_load_explicit(&tuning->leader, memory_order_relaxed);
    }
}

/* Where there are too few groups to fill both the vectors and the threads, threads come first. */
static uint64_t fit_grain(const struct schedule *schedule, const struct abi_launch *launch, uint64_t grain,
                          unsigned width)
{
    unsigned build = schedule->kernel->spanning_build;
    if (!build || (!schedule->on_trial && schedule->candidate != build))
        return grain;
    uint64_t filling = align_up(grain, anycl__span_grain(&schedule->kernel->builds[build], launch));
    return larger(smaller(filling, volume(launch->group_count) / width), grain);
}

struct work_plan anycl__schedule_plan(struct schedule *schedule, struct abi_launch *launch)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    uint64_t item_time = guess_item_time(kernel);
    if (schedule->tuning)
        consult_tuning(schedule, &item_time);
    bool is_open = kernel_has_flag(kernel, ABI_KERNEL_OPEN_COST);
    unsigned width = choose_width(schedule, item_time);
    uint64_t chunk_count = width <= 1 ? 1 : width * (is_open ? CHUNKS_PER_THREAD_IF_UNEVEN : CHUNKS_PER_THREAD);
    uint64_t chunk_items = smaller(choose_chunk_time(kernel, width) / item_time, schedule->item_count / chunk_count);

    if (schedule->has_tiles)
        anycl__choose_tile(schedule, chunk_items, width, launch);
    for (unsigned d = 0; d < 3; d++)
        launch->group_count[d] = divide_up(launch->global_size[d], launch->local_size[d]);
    uint64_t group_items = volume(launch->local_size), unit_count = volume(launch->group_count);
    return (struct work_plan){
        .unit_count = unit_count,
        .grain = fit_grain(schedule, launch, larger(chunk_items / group_items, 1), width),
        .width = limit_by_private_memory(kernel, group_items, limit_by_waiting(kernel, unit_count, width)),
        .brief = !is_open && saturating_multiply(schedule->item_count, item_time) < 2 * TIME_PER_THREAD,
        .backwards = schedule->backwards,
        .ascending = kernel_may_wait(kernel),
    };
}
