/* Trials. Candidates are compared only within a round, on neighbouring chunks, so work that varies over the range or
 * from launch to launch cancels out. The order changes each round, and no round counts for more than a capped ratio,
 * so an interruption or a page fault cannot decide the outcome. Where even neighbouring chunks differ, as in a fractal,
 * a candidate's own samples show it, and the trial asks for more evidence. */
#include "runtime/cpu/launch/code/tuning.h"

#include "runtime/cpu/objects/arithmetic.h"

/* Times are in nanoseconds. */
enum {
    SHORTEST_SAMPLE = 40000, /* enough to warm the caches and the branch predictor up */
    LONG_TRIAL = 100000000,  /* after this, FEWEST_ROUNDS will do */
    FEWEST_ROUNDS = 4,
    MOST_ROUNDS = 24
};

/* Distances between times. */
enum {
    TWOFOLD = 1000,
    WORST = 3 * TWOFOLD / 2,           /* so that it takes two bad rounds to drop out */
    HOPELESS_GAP = 5 * TWOFOLD / 2,    /* this far behind the leader in total, a candidate does */
    FIRST_CHOICE_BONUS = TWOFOLD / 50, /* per round: the compiler's guess wins ties */
    LARGEST_CHANGE = 2 * TWOFOLD
};

/* What WORST, HOPELESS_GAP and MOST_ROUNDS grow by where successive samples differ twofold on average. */
enum { UNEVEN_WORST = 3 * TWOFOLD, UNEVEN_GAP = 4 * TWOFOLD, UNEVEN_ROUNDS = 40 };

/* The first launch tends to find its data cold, so an early retrial checks the close calls. Later ones try all. */
enum { FIRST_RETRIAL = 2, RETRIAL_GROWTH_BITS = 4, FIRST_FULL_RETRIAL = FIRST_RETRIAL << RETRIAL_GROWTH_BITS };

void anycl__tuning_count_launch(struct tuning *tuning)
{
    uint32_t count = atomic_load_explicit(&tuning->launch_count, memory_order_relaxed) + 1;
    atomic_store_explicit(&tuning->launch_count, count, memory_order_relaxed);
    uint32_t multiple = count % FIRST_RETRIAL ? 0 : count / FIRST_RETRIAL;
    if (is_power_of_two(multiple) && __builtin_ctz(multiple) % RETRIAL_GROWTH_BITS == 0)
        atomic_store_explicit(&tuning->settled, false, memory_order_relaxed);
}

static void settle(struct tuning *tuning)
{
    tuning->trial.contenders = 0;
    atomic_store_explicit(&tuning->settled, true, memory_order_relaxed);
}

bool anycl__trial_enter(struct tuning *tuning, unsigned candidates)
{
    if (atomic_load_explicit(&tuning->conducted, memory_order_relaxed) || atomic_exchange(&tuning->conducted, true))
        return false;
    if (tuning->trial.contenders == 0 && !tuning->settled) {
        if (tuning->launch_count < FIRST_FULL_RETRIAL)
            candidates &= ~tuning->trial.outclassed;
        tuning->trial = (struct trial){.contenders = candidates | 1U << tuning->leader, .candidate = tuning->leader};
        if (is_power_of_two(tuning->trial.contenders))
            settle(tuning);
    }
    return true;
}

void anycl__trial_leave(struct tuning *tuning)
{
    atomic_store_explicit(&tuning->conducted, false, memory_order_release);
}

unsigned anycl__trial_candidate(const struct tuning *tuning)
{
    return tuning->trial.contenders ? tuning->trial.candidate : tuning->leader;
}

static bool is_contender(const struct trial *trial, unsigned candidate)
{
    return trial->contenders >> candidate & 1;
}

/* The logarithm of the ratio, with straight lines between the powers of two. */
static int32_t distance(uint64_t a, uint64_t b, int32_t most)
{
    uint64_t ratio = larger(saturating_multiply(larger(a, b), TWOFOLD) / larger(smaller(a, b), 1), TWOFOLD);
    unsigned doublings = 63 - (unsigned)__builtin_clzll(ratio / TWOFOLD);
    return (int32_t)smaller((uint64_t)doublings * TWOFOLD + (ratio >> doublings) - TWOFOLD, (uint64_t)most);
}

static int32_t by_unevenness(const struct trial *trial, int32_t growth)
{
    return trial->change_count ? trial->change_sum / trial->change_count * growth / TWOFOLD : 0;
}

/* Returns the leader. */
static unsigned score_round(struct trial *trial)
{
    uint64_t best = UINT64_MAX;
    for (unsigned i = 0; i < MAX_CANDIDATES; i++) {
        if (is_contender(trial, i))
            best = smaller(best, trial->item_times[i]);
    }
    unsigned leader = (unsigned)__builtin_ctz(trial->contenders);
    for (unsigned i = leader; i < MAX_CANDIDATES; i++) {
        if (!is_contender(trial, i))
            continue;
        trial->scores[i] += distance(trial->item_times[i], best, WORST + by_unevenness(trial, UNEVEN_WORST));
        trial->scores[i] -= i == 0 ? FIRST_CHOICE_BONUS : 0;
        if (trial->scores[i] < trial->scores[leader])
            leader = i;
    }
    return leader;
}

static void end_round(struct tuning *tuning)
{
    struct trial *trial = &tuning->trial;
    unsigned leader = score_round(trial);
    trial->sampled = 0;
    trial->round++;
    int32_t hopeless = trial->scores[leader] + HOPELESS_GAP + by_unevenness(trial, UNEVEN_GAP);
    for (unsigned i = 0; i < MAX_CANDIDATES; i++) {
        if (is_contender(trial, i) && trial->scores[i] > hopeless) {
            trial->contenders &= ~(1U << i);
            trial->outclassed |= (unsigned)(trial->round <= FEWEST_ROUNDS) << i;
        }
    }
    bool has_evidence = trial->round >= FEWEST_ROUNDS;
    if (has_evidence || !is_contender(trial, tuning->leader))
        atomic_store_explicit(&tuning->leader, leader, memory_order_relaxed);
    unsigned most_rounds = MOST_ROUNDS + (unsigned)by_unevenness(trial, UNEVEN_ROUNDS);
    if (is_power_of_two(trial->contenders) || trial->round >= most_rounds ||
        (has_evidence && trial->total_time > LONG_TRIAL))
        settle(tuning);
}

/* Rounds go up and down the list in turn. */
static unsigned next_candidate(const struct trial *trial)
{
    unsigned waiting = trial->contenders & ~trial->sampled;
    return (unsigned)(trial->round % 2 ? 31 - __builtin_clz(waiting) : __builtin_ctz(waiting));
}

void anycl__trial_record(struct tuning *tuning, uint64_t nanoseconds, uint64_t items)
{
    struct trial *trial = &tuning->trial;
    if (!trial->contenders)
        return;
    trial->sample_time += nanoseconds;
    trial->sample_items += items;
    if (trial->sample_time < SHORTEST_SAMPLE)
        return;

    uint64_t item_time = larger(trial->sample_time * PICOSECONDS_PER_NANOSECOND / trial->sample_items, 1);
    if (trial->round > 0) {
        trial->change_sum += distance(item_time, trial->item_times[trial->candidate], LARGEST_CHANGE);
        trial->change_count++;
    }
    trial->item_times[trial->candidate] = item_time;
    trial->total_time += trial->sample_time;
    trial->sample_time = trial->sample_items = 0;
    trial->sampled |= 1U << trial->candidate;
    if (trial->sampled == trial->contenders)
        end_round(tuning);
    if (trial->contenders)
        trial->candidate = next_candidate(trial);
}
