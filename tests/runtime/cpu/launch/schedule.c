/* However a launch is tiled, shared out and tried, each work-item runs once. The kernel here is a C function. */
#include "runtime/cpu/launch/tiles.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "support/random.h"
#include "support/test.h"

#include <stdlib.h>

enum { BUILD_COUNT = 2, MOST_THREADS = 5 };

static const uint64_t ranges[][3] = {
    {1, 1, 1},    {7, 1, 1},    {100003, 1, 1}, {1, 20011, 1}, {3, 9001, 1},  {257, 67, 1},
    {2050, 9, 1}, {130, 35, 4}, {5, 7, 601},    {32, 400, 1},  {101, 173, 1}, {9, 43, 5},
};

static void ABI_CALL mark_items(const struct abi_launch *launch, const struct abi_worker *worker, uint64_t first,
                                uint64_t count)
{
    const uint64_t *global = launch->global_size, *local = launch->local_size, *groups = launch->group_count;
    assert_true(count > 0 && first + count <= groups[0] * groups[1] * groups[2]);
    for (uint64_t group = first; group < first + count; group++) {
        uint64_t x = group % groups[0] * local[0], y = group / groups[0] % groups[1] * local[1];
        uint64_t z = group / groups[0] / groups[1] * local[2];
        for (uint64_t k = z; k < smaller(z + local[2], global[2]); k++) {
            for (uint64_t j = y; j < smaller(y + local[1], global[1]); j++) {
                unsigned char *row = (unsigned char *)worker->local_memory + (k * global[1] + j) * global[0];
                uint64_t length = smaller(local[0], global[0] - x);
                assert_null(memchr(row + x, 1, length));
                memset(row + x, 1, length);
            }
        }
    }
}

static struct loaded_kernel make_kernel(uint32_t flags, uint32_t first_dimension, uint32_t second_dimension)
{
    flags |= ABI_KERNEL_ANY_ORDER;
    struct abi_kernel build = {.run = mark_items, .flags = flags, .lane_count = 32, .item_cost = 400};
    struct loaded_kernel kernel = {{build, build}, BUILD_COUNT, .lane_count = build.lane_count};
    kernel.builds[0].vector_dimension = first_dimension;
    kernel.builds[1].vector_dimension = second_dimension;
    return kernel;
}

/* Runs a launch with a candidate in the lead, either in the units of a trial or in its own. */
static void check_launch(struct loaded_kernel *kernel, const uint64_t global[3], unsigned candidate, bool settled)
{
    struct abi_launch launch = {.global_size = {global[0], global[1], global[2]}, .local_size = {4, 3, 2}};
    struct schedule schedule;
    anycl__schedule_start(&schedule, kernel, &launch);
    if (schedule.tuning)
        *schedule.tuning =
            (struct tuning){.leader = schedule.candidates >> candidate & 1 ? candidate : 0, .settled = settled};
    schedule.backwards = candidate % 2 != settled;
    struct work_plan plan = anycl__schedule_plan(&schedule, &launch);
    assert_in_range(plan.width, 1, smaller(plan.unit_count, anycl__device_thread_count()));

    struct abi_worker worker = {.local_memory = calloc(schedule.item_count, 1)};
    struct participant alone = {.share = lone_share(&plan), .is_first = true};
    anycl__schedule_run(&schedule, &launch, &worker, &alone);
    assert_null(memchr(worker.local_memory, 0, schedule.item_count));
    free(worker.local_memory);
}

static void every_candidate_covers_the_range_once(void **state)
{
    (void)state;
    struct loaded_kernel kernels[] = {
        make_kernel(0, 0, 0),
        make_kernel(ABI_KERNEL_GROUP_INDEPENDENT, 0, 0),
        make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 0, 1),
        make_kernel(ABI_KERNEL_GROUP_INDEPENDENT, 1, 1),
        make_kernel(ABI_KERNEL_GROUP_INDEPENDENT, 2, 0),
        make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 1, 0),
        make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 0, 0),
    };
    kernels[2].builds[1].lane_count = kernels[6].builds[1].lane_count = 1;
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        for (size_t r = 0; r < sizeof ranges / sizeof *ranges; r++) {
            anycl__device_set_thread_count((k + r) % 2 ? 1 : MOST_THREADS);
            for (unsigned way = 0; way < 4 * BUILD_COUNT; way++)
                check_launch(&kernels[k], ranges[r], way / 2, way % 2);
        }
    }
}

static struct work_plan plan_for(uint32_t flags, uint64_t item_count)
{
    struct loaded_kernel kernel = make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | flags, 0, 0);
    struct abi_launch launch = {.global_size = {item_count, 1, 1}, .local_size = {1, 1, 1}};
    struct schedule schedule;
    anycl__schedule_start(&schedule, &kernel, &launch);
    return anycl__schedule_plan(&schedule, &launch);
}

static void only_launches_known_to_be_short_stay_on_one_thread(void **state)
{
    (void)state;
    anycl__device_set_thread_count(MOST_THREADS);
    assert_true(plan_for(0, 16).brief && plan_for(0, 16).width == 1);
    assert_int_equal(plan_for(0, 1 << 20).width, MOST_THREADS);
    assert_int_equal(plan_for(0, UINT64_C(1) << 62).width, MOST_THREADS);
    assert_false(plan_for(ABI_KERNEL_OPEN_COST, 1).brief);
    assert_int_equal(plan_for(ABI_KERNEL_OPEN_COST, MOST_THREADS).width, MOST_THREADS);
}

static void few_slow_work_items_make_enough_bands_to_share_evenly(void **state)
{
    (void)state;
    anycl__device_set_thread_count(2);
    struct loaded_kernel kernel = make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 0, 1);
    kernel.builds[1].lane_count = 1;
    for (int settled = 0; settled <= 1; settled++) {
        struct abi_launch launch = {.global_size = {32, 128, 1}};
        struct schedule schedule;
        anycl__schedule_start(&schedule, &kernel, &launch);
        assert_int_equal(schedule.candidates, (1 << BUILD_COUNT) - 1);
        *schedule.tuning = (struct tuning){.leader = 1, .settled = settled};
        assert_true(anycl__schedule_plan(&schedule, &launch).unit_count >= 16);
    }
}

static void short_rows_of_slow_work_items_are_tried_in_thin_strips(void **state)
{
    (void)state;
    enum { SCALAR_IN_STRIPS = BUILD_COUNT + 1 };
    anycl__device_set_thread_count(2);
    struct loaded_kernel kernel = make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 0, 0);
    kernel.builds[1].lane_count = 1;
    struct abi_launch launch = {.global_size = {64, 200, 1}};
    struct schedule schedule;
    anycl__schedule_start(&schedule, &kernel, &launch);
    assert_true(schedule.candidates >> SCALAR_IN_STRIPS & 1);
    anycl__schedule_plan(&schedule, &launch);
    assert_int_equal(launch.local_size[0], 64);

    *schedule.tuning = (struct tuning){.leader = SCALAR_IN_STRIPS, .settled = true};
    anycl__schedule_plan(&schedule, &launch);
    assert_int_equal(launch.local_size[0], 8);
    assert_true(launch.local_size[1] >= 8);

    /* Bands of whole rows would be too few for this many threads. */
    anycl__device_set_thread_count(64);
    anycl__schedule_start(&schedule, &kernel, &launch);
    assert_false(schedule.has_strips);
}

static unsigned first_candidate(uint32_t flags, uint64_t global, uint64_t local)
{
    struct loaded_kernel kernel = make_kernel(flags, 0, 0);
    kernel.builds[1].lane_count = kernel.scalar_build = 1;
    for (unsigned i = 0; i < TUNING_CLASS_COUNT; i++)
        kernel.narrow_tunings[i].leader = kernel.scalar_build;
    struct abi_launch launch = {.global_size = {global, 1, 1}, .local_size = {local, 1, 1}};
    struct schedule schedule;
    anycl__schedule_start(&schedule, &kernel, &launch);
    anycl__schedule_plan(&schedule, &launch);
    return schedule.candidate;
}

static void a_launch_too_narrow_for_vectors_starts_with_the_scalar_build(void **state)
{
    (void)state;
    anycl__device_set_thread_count(MOST_THREADS);
    assert_int_equal(first_candidate(0, 1, 1), 1);
    assert_int_equal(first_candidate(0, 4096, 1), 1);
    assert_int_equal(first_candidate(0, 4096, 64), 0);
    assert_int_equal(first_candidate(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 2 * MOST_THREADS, 1), 1);
    assert_int_equal(first_candidate(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 4096, 1), 0);
}

static void a_chosen_local_size_divides_the_range(void **state)
{
    (void)state;
    anycl__device_set_thread_count(2);
    struct loaded_kernel kernel = make_kernel(0, 0, 0);
    for (size_t r = 0; r < sizeof ranges / sizeof *ranges; r++) {
        struct abi_launch launch = {.global_size = {ranges[r][0], ranges[r][1], ranges[r][2]}};
        anycl__choose_local_size(&kernel, 100, &launch);
        for (int d = 0; d < 3; d++)
            assert_int_equal(ranges[r][d] % launch.local_size[d], 0);
        assert_in_range(launch.local_size[0] * launch.local_size[1] * launch.local_size[2], 1, 100);
    }
    struct abi_launch launch = {.global_size = {1000000, 1, 1}};
    anycl__choose_local_size(&kernel, ABI_MAX_GROUP_SIZE, &launch);
    assert_int_equal(launch.local_size[0] % kernel.lane_count, 0);
}

/* Threads take chunks in a random order. The sums of the units and of their squares show that each is taken once. */
static void check_partition(uint64_t unit_count, uint64_t grain, unsigned joiners)
{
    static struct partition partition;
    anycl__partition_prepare(&partition,
                             &(struct work_plan){unit_count, grain, MOST_THREADS, .backwards = joiners % 2});
    struct share shares[MOST_THREADS];
    for (unsigned i = 0; i < joiners; i++)
        shares[i] = anycl__partition_join(&partition, 3 * (i / 2));
    uint64_t seed = unit_count, taken = 0, squares = 0;
    for (struct chunk chunk; anycl__share_next(&shares[random_below(&seed, joiners)], &chunk);) {
        uint64_t end = chunk.first + chunk.count;
        assert_true(chunk.count > 0 && end <= unit_count);
        taken += chunk.count;
        squares += end * end - chunk.first * chunk.first;
    }
    assert_int_equal(taken, unit_count);
    assert_int_equal(squares, unit_count * unit_count);
}

static void stealing_hands_out_every_unit_once(void **state)
{
    (void)state;
    for (unsigned joiners = 1; joiners <= MOST_THREADS; joiners++) {
        check_partition(MOST_THREADS, 1, joiners);
        check_partition(1009, 7, joiners);
        check_partition((UINT64_C(1) << 50) + 12345, UINT64_C(1) << 42, joiners);
    }
}

static void a_kernel_that_may_wait_keeps_its_groups_and_their_order(void **state)
{
    (void)state;
    anycl__device_set_thread_count(DEVICE_MAX_THREADS);
    struct loaded_kernel kernel = make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_OPEN_COST, 0, 1);
    kernel.builds[0].flags &= ~ABI_KERNEL_ANY_ORDER;
    for (uint64_t local = 0; local <= 4; local += 4) {
        struct abi_launch launch = {.global_size = {1024, 1024, 1}, .local_size = {local, 4, 1}};
        struct schedule schedule;
        anycl__schedule_start(&schedule, &kernel, &launch);
        atomic_bool ended_at_back = true;
        anycl__schedule_choose_direction(&schedule, &ended_at_back);
        struct work_plan plan = anycl__schedule_plan(&schedule, &launch);
        assert_true(plan.ascending && !plan.backwards && !schedule.has_strips);
        assert_in_range(plan.width, 1, anycl__device_cpu_count());
        assert_true(local ? launch.local_size[0] == 4 && launch.local_size[1] == 4 : launch.local_size[1] == 1);
    }
    assert_false(plan_for(ABI_KERNEL_OPEN_COST, 1 << 20).ascending);
}

static void a_build_that_stacks_rows_gets_tiles_of_whole_stacks(void **state)
{
    (void)state;
    anycl__device_set_thread_count(2);
    struct loaded_kernel kernel = make_kernel(ABI_KERNEL_GROUP_INDEPENDENT | ABI_KERNEL_STACKS_ROWS, 0, 0);
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        check_launch(&kernel, ranges[i], 0, true);
    struct abi_launch launch = {.global_size = {4000, 1000, 1}};
    struct schedule schedule;
    anycl__schedule_start(&schedule, &kernel, &launch);
    *schedule.tuning = (struct tuning){.settled = true};
    anycl__schedule_plan(&schedule, &launch);
    assert_int_equal(launch.local_size[1], ABI_STACKED_ROWS);
}

static bool turns(uint32_t flags, uint64_t item_count, uint64_t item_time)
{
    struct loaded_kernel kernel = make_kernel(flags | ABI_KERNEL_OPEN_COST, 0, 0);
    struct abi_launch launch = {.global_size = {item_count, 1, 1}, .local_size = {64, 1, 1}};
    struct schedule schedule;
    anycl__schedule_start(&schedule, &kernel, &launch);
    schedule.tuning->item_time = item_time;
    atomic_bool ended_at_back = true;
    anycl__schedule_choose_direction(&schedule, &ended_at_back);
    return schedule.backwards;
}

static void large_or_long_launches_turn_unless_their_order_shows(void **state)
{
    (void)state;
    assert_true(turns(ABI_KERNEL_GROUP_INDEPENDENT, 1 << 20, 0));
    assert_true(turns(ABI_KERNEL_NO_ATOMICS, 1 << 20, 0));
    assert_true(turns(ABI_KERNEL_NO_ATOMICS, 1024, 1000000));
    assert_false(turns(ABI_KERNEL_NO_ATOMICS, 1024, 1000));
    assert_false(turns(0, 1 << 20, 0));
    assert_false(turns(ABI_KERNEL_NO_ATOMICS | ABI_KERNEL_PRINTS, 1 << 20, 0));
}

static void ascending_chunks_leave_no_gap_whoever_takes_them(void **state)
{
    (void)state;
    static struct partition partition;
    anycl__partition_prepare(&partition, &(struct work_plan){1009, 7, MOST_THREADS, .ascending = true});
    struct share shares[] = {anycl__partition_join(&partition, 3), anycl__partition_join(&partition, 1)};
    uint64_t seed = 1, next = 0;
    assert_false(anycl__partition_is_drained(&partition));
    for (struct chunk chunk; anycl__share_next(&shares[random_below(&seed, 2)], &chunk); next += chunk.count)
        assert_int_equal(chunk.first, next);
    assert_int_equal(next, 1009);
    assert_true(anycl__partition_is_drained(&partition));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_candidate_covers_the_range_once),
        cmocka_unit_test(only_launches_known_to_be_short_stay_on_one_thread),
        cmocka_unit_test(few_slow_work_items_make_enough_bands_to_share_evenly),
        cmocka_unit_test(short_rows_of_slow_work_items_are_tried_in_thin_strips),
        cmocka_unit_test(a_launch_too_narrow_for_vectors_starts_with_the_scalar_build),
        cmocka_unit_test(a_chosen_local_size_divides_the_range),
        cmocka_unit_test(stealing_hands_out_every_unit_once),
        cmocka_unit_test(a_kernel_that_may_wait_keeps_its_groups_and_their_order),
        cmocka_unit_test(a_build_that_stacks_rows_gets_tiles_of_whole_stacks),
        cmocka_unit_test(large_or_long_launches_turn_unless_their_order_shows),
        cmocka_unit_test(ascending_chunks_leave_no_gap_whoever_takes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
