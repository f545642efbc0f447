/* Ranges of units with work stealing. A range is one atomic word, so its owner and thieves agree through
 * compare-and-swap alone. No ordering is needed: the word guards nothing but itself. */
#include "runtime/cpu/commands/partition.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/thread.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/lock.h"

/* Towards the end of a range, chunks shrink to this fraction of the grain, so that threads finish together. */
enum { SMALLEST_CHUNK_DIVISOR = 4 };

enum { STALLED_CHUNK_TIME = 500000 }; /* in nanoseconds: a little less than a system lets a thread run at a time */

/* An ascending plan uses the first range alone, whose span is then simply the next unit. */
struct range {
    _Alignas(CACHE_LINE_SIZE) _Atomic uint64_t span; /* the first step, and in the high half the end */
    atomic_bool owned;
};

static uint64_t make_span(uint64_t begin, uint64_t end)
{
    return begin | end << 32;
}

static uint32_t span_begin(uint64_t span)
{
    return (uint32_t)span;
}

static uint32_t span_end(uint64_t span)
{
    return (uint32_t)(span >> 32);
}

static bool replace_span(struct range *range, uint64_t *expected, uint64_t span)
{
    return atomic_compare_exchange_weak_explicit(&range->span, expected, span, memory_order_relaxed,
                                                 memory_order_relaxed);
}

static bool reserve_ranges(struct partition *partition, unsigned width)
{
    if (width <= partition->capacity)
        return true;
    struct range *ranges = anycl__aligned_allocate(width * sizeof *ranges, CACHE_LINE_SIZE);
    if (!ranges)
        return false;
    anycl__aligned_free(partition->ranges);
    partition->ranges = ranges;
    partition->capacity = width;
    return true;
}

void anycl__partition_prepare(struct partition *partition, const struct work_plan *plan)
{
    partition->plan = *plan;
    unsigned width = partition->plan.width =
        plan->width > 1 && reserve_ranges(partition, plan->width) ? plan->width : 1;
    if (width == 1)
        return;
    if (plan->ascending) {
        atomic_store_explicit(&partition->ranges[0].span, 0, memory_order_relaxed);
        return;
    }

    partition->step = divide_up(plan->unit_count, UINT32_MAX);
    uint64_t steps = divide_up(plan->unit_count, partition->step);
    partition->grain = (uint32_t)clamped(plan->grain / partition->step, 1, steps);
    for (unsigned i = 0; i < width; i++) {
        struct range *range = &partition->ranges[i];
        atomic_store_explicit(&range->span, make_span(steps * i / width, steps * (i + 1) / width),
                              memory_order_relaxed);
        atomic_store_explicit(&range->owned, false, memory_order_relaxed);
    }
}

struct share anycl__partition_join(struct partition *partition, unsigned seat)
{
    unsigned width = partition->plan.width;
    if (width == 1)
        return lone_share(&partition->plan);
    if (partition->plan.ascending)
        return (struct share){.plan = &partition->plan, .partition = partition};
    unsigned index = partition->plan.backwards ? width - 1 - seat % width : seat % width;
    while (atomic_exchange_explicit(&partition->ranges[index].owned, true, memory_order_relaxed))
        index = (index + 1) % width;
    return (struct share){.plan = &partition->plan, .partition = partition, .range = index};
}

static bool take_front(const struct partition *partition, struct range *range, struct chunk *chunk)
{
    uint64_t span = atomic_load_explicit(&range->span, memory_order_relaxed), count;
    do {
        uint32_t left = span_end(span) - span_begin(span);
        if (left == 0)
            return false;
        count = smaller(left, clamped(left / 2, divide_up(partition->grain, SMALLEST_CHUNK_DIVISOR), partition->grain));
    } while (!replace_span(range, &span, span + count));

    chunk->first = span_begin(span) * partition->step;
    chunk->count = smaller(count * partition->step, partition->plan.unit_count - chunk->first);
    return true;
}

/* The thief's own range is empty, and nobody but its owner changes an empty range. */
static bool steal_half(struct range *victim, struct range *own)
{
    uint64_t span = atomic_load_explicit(&victim->span, memory_order_relaxed), middle;
    do {
        if (span_begin(span) == span_end(span))
            return false;
        middle = span_begin(span) + (span_end(span) - span_begin(span)) / 2;
    } while (!replace_span(victim, &span, make_span(span_begin(span), middle)));

    atomic_store_explicit(&own->span, make_span(middle, span_end(span)), memory_order_relaxed);
    return true;
}

static bool steal(const struct partition *partition, unsigned thief)
{
    for (unsigned distance = 1; distance < partition->plan.width; distance++) {
        unsigned victim = thief + distance;
        if (victim >= partition->plan.width)
            victim -= partition->plan.width;
        if (steal_half(&partition->ranges[victim], &partition->ranges[thief]))
            return true;
    }
    return false;
}

static bool take_alone(struct share *share, struct chunk *chunk)
{
    *chunk = (struct chunk){share->taken, smaller(share->plan->unit_count - share->taken, share->plan->grain)};
    share->taken += chunk->count;
    return chunk->count > 0;
}

static bool take_or_steal(const struct share *share, struct chunk *chunk)
{
    while (!take_front(share->partition, &share->partition->ranges[share->range], chunk)) {
        if (!steal(share->partition, share->range))
            return false;
    }
    return true;
}

/* A chunk that took long has probably waited for a thread that had lost its CPU. Were this thread to take the next at
 * once, it would lose its own CPU in the middle of that, and so on for every chunk. So it yields while it holds none.
 */
static void yield_after_stall(struct share *share)
{
    uint64_t now = anycl__clock_now();
    if (share->last_time && now - share->last_time > STALLED_CHUNK_TIME) {
        anycl__yield();
        now = anycl__clock_now();
    }
    share->last_time = now;
}

static bool take_ascending(struct share *share, struct chunk *chunk)
{
    const struct work_plan *plan = share->plan;
    yield_after_stall(share);
    chunk->first = atomic_fetch_add_explicit(&share->partition->ranges[0].span, plan->grain, memory_order_relaxed);
    chunk->count = chunk->first < plan->unit_count ? smaller(plan->grain, plan->unit_count - chunk->first) : 0;
    return chunk->count > 0;
}

bool anycl__partition_is_drained(const struct partition *partition)
{
    if (partition->plan.width == 1)
        return false;
    if (partition->plan.ascending)
        return partition->ranges[0].span >= partition->plan.unit_count;
    for (unsigned i = 0; i < partition->plan.width; i++) {
        if (span_begin(partition->ranges[i].span) != span_end(partition->ranges[i].span))
            return false;
    }
    return true;
}

bool anycl__share_next(struct share *share, struct chunk *chunk)
{
    if (share->partition && share->plan->ascending)
        return take_ascending(share, chunk);
    if (!(share->partition ? take_or_steal(share, chunk) : take_alone(share, chunk)))
        return false;
    if (share->plan->backwards)
        chunk->first = share->plan->unit_count - chunk->first - chunk->count;
    return true;
}
