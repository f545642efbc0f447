/* Cuts a length into stages, by an estimate of what each costs. Nothing is timed, so a result repeats to the bit. */
#include "vec/fft/plan.h"

enum { CPU_CACHED_POINTS = 512, GPU_SMALLEST_16 = 16, GPU_GROUP_OF_16 = 256, MOST_DIVISORS = 512 };

struct search {
    const struct call *call;
    const struct problem *problem;
    size_t divisors[MOST_DIVISORS], divisor_count; /* of the length, that fit in a stage */
    size_t trial[MOST_STAGES];
    double least_cost;
    struct fft_plan *best;
};

static bool is_on_cpu(const struct call *call)
{
    return call->place.ctx->family == FAMILY_CPU;
}

static bool takes_radix_16(const struct call *call, size_t points)
{
    return !is_on_cpu(call) && call->program->group_size == GPU_GROUP_OF_16 && (points & (points - 1)) == 0 &&
           points >= GPU_SMALLEST_16 && points <= GPU_TILE_POINTS;
}

size_t anycl__vec_gpu_lane_bits(const struct call *call, const struct problem *problem, size_t points)
{
    bool has_padding = !takes_radix_16(call, points);
    size_t room = (has_padding ? GPU_TILE_BYTES / problem->element_size : GPU_TILE_POINTS) / points, bits = 0;
    while ((2U << bits) + has_padding <= room && 2U << bits <= call->program->group_size)
        bits++;
    return bits;
}

/* In passes over the data. Lanes that a vector has to spare are wasted. */
static double cost_on_cpu(const struct problem *problem, size_t points, size_t before)
{
    size_t width = problem->lanes, lanes = before > 1 ? before : problem->length / points;
    if (problem->is_strided || (points == problem->length && problem->is_batched))
        lanes = width;
    double cost = 1 + (double)points / (8 * CPU_CACHED_POINTS) + (points > CPU_CACHED_POINTS ? 0.2 : 0);
    return cost * (double)(divide_up(lanes, width) * width) / (double)lanes;
}

/* Memory is slow unless a group's lanes take whole lines of it, or the stage has rows alone. */
static double cost_on_gpu(const struct call *call, const struct problem *problem, size_t points)
{
    size_t bytes = problem->element_size << anycl__vec_gpu_lane_bits(call, problem, points);
    double cost = (takes_radix_16(call, points) ? 1 : 1.5) + (double)points / (8 * GPU_TILE_POINTS);
    if (points == problem->length && !problem->is_strided)
        return cost;
    return cost + (bytes >= 128 ? 0 : bytes == 64 ? 0.05 : bytes == 32 ? 0.3 : 24.0 / (double)bytes);
}

/* Tries each way to cut what follows `before` into at most `most` stages in all. */
static void try_stages(struct search *search, size_t count, size_t most, size_t before, double cost)
{
    size_t rest = search->problem->length / before;
    if (rest == 1) {
        search->least_cost = cost;
        search->best->stage_count = count;
        for (size_t index = 0; index < count; index++)
            search->best->stages[index].points = search->trial[index];
        return;
    }
    for (size_t index = 0; index < search->divisor_count && count < most; index++) {
        size_t points = search->trial[count] = search->divisors[index], beyond = rest / points;
        for (size_t later = count + 1; later < most; later++)
            beyond = divide_up(beyond, search->divisors[0]);
        if (rest % points || beyond > 1)
            continue;
        double more = is_on_cpu(search->call) ? cost_on_cpu(search->problem, points, before)
                                              : cost_on_gpu(search->call, search->problem, points);
        if (!search->best->stage_count || cost + more + (rest > points) < search->least_cost)
            try_stages(search, count + 1, most, before * points, cost + more);
    }
}

static bool is_smooth(size_t length, size_t greatest_radix)
{
    for (size_t factor = 2; factor <= greatest_radix; factor++) {
        while (length % factor == 0)
            length /= factor;
    }
    return length == 1;
}

/* A power of two, on a CPU times a small odd number. */
static size_t choose_padding(const struct call *call, size_t least)
{
    static const size_t odd_parts[] = {1, 3, 5, 7, 9};
    size_t best = SIZE_MAX;
    for (size_t index = 0; index < (is_on_cpu(call) ? sizeof odd_parts / sizeof *odd_parts : 1); index++) {
        size_t padded = odd_parts[index];
        while (padded < least)
            padded *= 2;
        best = at_most(padded, best);
    }
    return best;
}

void anycl__vec_choose_stages(const struct call *call, struct fft_plan *plan)
{
    const struct problem *problem = &plan->problem;
    if (!is_smooth(problem->length, is_on_cpu(call) ? CPU_GREATEST_RADIX : GPU_GREATEST_RADIX)) {
        plan->padded = choose_padding(call, 2 * problem->length - 1);
        return;
    }
    struct search search = {call, problem, .best = plan};
    size_t most_points = is_on_cpu(call) ? CPU_MOST_POINTS : GPU_TILE_BYTES / problem->element_size;
    for (size_t points = at_most(problem->length, GPU_TILE_POINTS); points > 1 && search.divisor_count < MOST_DIVISORS;
         points--) {
        if (problem->length % points == 0 && (points <= most_points || takes_radix_16(call, points)))
            search.divisors[search.divisor_count++] = points;
    }
    plan->stages[0].points = 1;
    plan->stage_count = problem->length == 1;
    /* One more stage than the least may have better lanes. */
    for (size_t most = 1, least = MOST_STAGES - 1; most <= least + 1 && problem->length > 1; most++) {
        try_stages(&search, 0, most, 1, 0);
        least = plan->stage_count ? at_most(least, most) : least;
    }
    for (size_t index = 0; index < plan->stage_count; index++)
        plan->stages[index].has_radix_16 = takes_radix_16(call, plan->stages[index].points);
}
