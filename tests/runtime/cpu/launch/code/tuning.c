/* Trials, fed with made-up times. */
#include "runtime/cpu/launch/code/tuning.h"

#include "support/test.h"

enum { ITEMS = 1000, CHUNK_TIME = 50000, MOST_CHUNKS = 200, MOST_UNEVEN_CHUNKS = 500 };

/* The nanoseconds that the nth chunk takes with a candidate. */
typedef uint64_t (*timing)(unsigned candidate, unsigned n);

/* Returns the number of chunks that it took to settle. */
static unsigned run_trial_within(struct tuning *tuning, unsigned candidate_count, timing time, unsigned most_chunks)
{
    assert_true(anycl__trial_enter(tuning, (1U << candidate_count) - 1));
    unsigned n = 0;
    for (; !tuning->settled; n++) {
        assert_true(n < most_chunks);
        anycl__trial_record(tuning, time(anycl__trial_candidate(tuning), n), ITEMS);
    }
    anycl__trial_leave(tuning);
    return n;
}

static unsigned run_trial(struct tuning *tuning, unsigned candidate_count, timing time)
{
    return run_trial_within(tuning, candidate_count, time, MOST_CHUNKS);
}

static unsigned winner(unsigned candidate_count, timing time)
{
    struct tuning tuning = {0};
    run_trial(&tuning, candidate_count, time);
    return tuning.leader;
}

static uint64_t third_is_far_ahead(unsigned candidate, unsigned n)
{
    (void)n;
    return candidate == 2 ? CHUNK_TIME : 3 * CHUNK_TIME;
}

static uint64_t second_is_ahead_but_interrupted(unsigned candidate, unsigned n)
{
    return candidate == 0 ? CHUNK_TIME * 3 / 2 : n % 7 == 1 ? 100 * CHUNK_TIME : CHUNK_TIME;
}

static uint64_t second_is_ahead_in_growing_work(unsigned candidate, unsigned n)
{
    return (uint64_t)(candidate == 0 ? 11 : 10) * (n + 5) * CHUNK_TIME / 10;
}

static uint64_t second_is_barely_ahead(unsigned candidate, unsigned n)
{
    (void)n;
    return candidate == 0 ? CHUNK_TIME * 101 / 100 : CHUNK_TIME;
}

static unsigned uneven_seed;

/* The work in a chunk is one to sixteen times the least, at random. */
static uint64_t third_is_ahead_in_uneven_work(unsigned candidate, unsigned n)
{
    uint64_t hash = (n + 1000 * uneven_seed) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return (uint64_t)(candidate == 2 ? CHUNK_TIME : CHUNK_TIME * 8 / 5) * (1 + (hash >> 60));
}

static void a_clear_winner_is_found_in_a_few_rounds(void **state)
{
    (void)state;
    struct tuning tuning = {0};
    assert_in_range(run_trial(&tuning, 4, third_is_far_ahead), 4, 8);
    assert_int_equal(tuning.leader, 2);

    /* The others were so slow that the first retrial leaves them out. */
    anycl__tuning_count_launch(&tuning);
    anycl__tuning_count_launch(&tuning);
    assert_false(tuning.settled);
    assert_int_equal(run_trial(&tuning, 4, third_is_far_ahead), 0);
}

static void noise_and_drift_do_not_decide(void **state)
{
    (void)state;
    assert_int_equal(winner(2, second_is_ahead_but_interrupted), 1);
    assert_int_equal(winner(2, second_is_ahead_in_growing_work), 1);
}

static void uneven_work_seldom_decides(void **state)
{
    (void)state;
    unsigned right_count = 0;
    for (uneven_seed = 0; uneven_seed < 200; uneven_seed++) {
        struct tuning tuning = {0};
        run_trial_within(&tuning, 4, third_is_ahead_in_uneven_work, MOST_UNEVEN_CHUNKS);
        right_count += tuning.leader == 2;
    }
    assert_in_range(right_count, 180, 200);
}

static void the_compilers_guess_wins_a_tie(void **state)
{
    (void)state;
    assert_int_equal(winner(2, second_is_barely_ahead), 0);
}

static void trials_reopen_ever_more_seldom(void **state)
{
    (void)state;
    struct tuning tuning = {0};
    unsigned trial_count = 0;
    for (unsigned launch = 0; launch < 100000; launch++) {
        if (!tuning.settled)
            run_trial(&tuning, 3, trial_count++ == 0 ? second_is_ahead_in_growing_work : third_is_far_ahead);
        anycl__tuning_count_launch(&tuning);
    }
    assert_in_range(trial_count, 3, 6);
    assert_int_equal(tuning.leader, 2);
}

static void one_thread_conducts_at_a_time(void **state)
{
    (void)state;
    struct tuning tuning = {0};
    assert_true(anycl__trial_enter(&tuning, 3));
    assert_false(anycl__trial_enter(&tuning, 3));
    anycl__trial_leave(&tuning);
    assert_true(anycl__trial_enter(&tuning, 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_winner_is_found_in_a_few_rounds), cmocka_unit_test(noise_and_drift_do_not_decide),
        cmocka_unit_test(the_compilers_guess_wins_a_tie),          cmocka_unit_test(trials_reopen_ever_more_seldom),
        cmocka_unit_test(one_thread_conducts_at_a_time),           cmocka_unit_test(uneven_work_seldom_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
