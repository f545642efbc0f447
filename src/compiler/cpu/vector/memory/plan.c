/* A group takes the first method that applies, in the order of docs/vectoriser.md. */
#include "compiler/cpu/vector/memory/plan.h"

#include "compiler/cpu/passes.h"

#include <stdlib.h>
#include <string.h>

struct planner {
    const struct backend *backend;
    const struct shapes *shapes;
    unsigned width;
    struct indexing indexing; /* of the current group, or all 0 if its address is linear */
};

static bool is_store(const struct access_plan *plan)
{
    return LLVMIsAStoreInst(plan->group->leader);
}

/* Whether the lanes' records lie so close that shuffling whole vectors beats moving each record on its own. */
static bool is_dense(const struct backend *backend, const struct access_plan *plan)
{
    enum { SPARSEST_STORE = 4 }; /* with mask registers, whole vectors serve to store one element in this many */
    const struct record *record = &plan->record;
    int64_t stride = llabs(plan->stride), step = stride / record->unit;
    bool permutes_freely = backend->plan->has_mask_registers;
    int64_t longest = permutes_freely ? 8 : record->unit < sizeof(float) || record->length == 1 ? 4 : 3;
    if (!is_on(backend, USE_SHUFFLED_ACCESSES) || plan->stride % record->unit || step < 2 || step > longest)
        return false;
    return !is_store(plan) || is_gapless(record, stride) ||
           (permutes_freely && step >= record->length && step <= SPARSEST_STORE * record->used_count);
}

static enum access_method linear_method(const struct backend *backend, const struct access_plan *plan)
{
    if (plan->stride == 0)
        return ACCESS_UNIFORM;
    if (plan->stride == plan->record.unit || plan->stride == -(int64_t)plan->record.unit)
        return ACCESS_CONTIGUOUS;
    if (is_dense(backend, plan))
        return ACCESS_SHUFFLED;
    return is_gapless(&plan->record, plan->stride) ? ACCESS_TRANSPOSED : ACCESS_STRIDED;
}

static bool has_window(const struct planner *planner, struct access_plan *plan)
{
    return planner->indexing.address.base && !is_store(plan) &&
           find_window(planner->backend, planner->shapes, &planner->indexing, &plan->record, planner->width,
                       &plan->window);
}

static enum access_method general_method(const struct planner *planner, struct access_plan *plan)
{
    if (!has_window(planner, plan))
        return ACCESS_ANYWHERE;
    return plan->window.slides ? ACCESS_WINDOW : ACCESS_TABLE;
}

/* A test is worth making only for a method that moves whole vectors. Guards cost so little that whole records do. */
static bool try_linear(const struct planner *planner, struct access_plan *plan, enum access_test test, int64_t stride)
{
    plan->stride = stride;
    plan->usual = linear_method(planner->backend, plan);
    plan->test = plan->usual <= (test == TEST_GUARDS ? ACCESS_TRANSPOSED : ACCESS_SHUFFLED) ? test : TEST_NONE;
    return plan->test != TEST_NONE;
}

static bool try_butterfly(const struct planner *planner, struct access_plan *plan)
{
    return is_on(planner->backend, USE_BUTTERFLIES) && plan->record.length == 1 &&
           find_butterfly(planner->shapes, access_pointer(plan->group->leader), plan->record.unit, &plan->butterfly) &&
           try_linear(planner, plan, TEST_BUTTERFLY, plan->record.unit);
}

static bool try_pattern(const struct planner *planner, struct access_plan *plan)
{
    const struct lane_pattern *pattern = &plan->pattern;
    if (!is_on(planner->backend, USE_PATTERNS) ||
        !guess_pattern(&planner->indexing, plan->record.unit, planner->width, &plan->pattern))
        return false;
    if (pattern->is_counting)
        return try_linear(planner, plan, TEST_PATTERN, pattern->address.scale * (int64_t)pattern->spacing);
    if (plan->record.length > 1 || is_store(plan))
        return false;
    plan->test = TEST_PATTERN;
    plan->usual = ACCESS_PATTERN;
    plan->stride = plan->record.unit;
    return true;
}

/* Sub-groups and short rows get this, since their patterns come from the lane's number and hardly ever fail. Without
 * mask registers, no instruction permutes anything shorter than a word. */
static bool try_record_pattern(const struct planner *planner, struct access_plan *plan)
{
    enum { MOST_VECTORS = 10 };
    const struct cpu_target *target = planner->backend->plan;
    if (!is_on(planner->backend, USE_PATTERNS) || !has_fixed_lanes(planner->shapes) || is_store(plan) ||
        !target->has_gathers || has_kind(component_type(access_type(plan->group->leader), 0), LLVMPointerTypeKind) ||
        is_private(access_pointer(plan->group->leader)) ||
        !guess_record_pattern(planner->shapes, access_pointer(plan->group->leader), &plan->record, planner->width,
                              MOST_VECTORS * target->vector_bits / 8, &plan->pattern) ||
        plan->pattern.spacing < (target->has_mask_registers ? sizeof(uint16_t) : sizeof(uint32_t)))
        return false;
    plan->test = TEST_PATTERN;
    plan->usual = ACCESS_PATTERN;
    plan->stride = plan->record.unit;
    return true;
}

/* In a walk through a tree or a list, neighbours keep together at first, and in the end one lane is left. */
static bool may_agree(const struct planner *planner, const struct access_plan *plan)
{
    LLVMValueRef access = plan->group->leader;
    if (!is_on(planner->backend, USE_PATTERNS) || planner->backend->avoids_gathers)
        return false;
    if (is_private(access_pointer(access)))
        return plan->record.length == 1;
    for (const struct loop *loop = cfg_block_of(planner->shapes->cfg, access)->loop; loop; loop = loop->parent)
        if (loop_diverges(planner->shapes->schedule, loop))
            return !is_store(plan) && plan->record.used_count > 1;
    return false;
}

static struct lane_runs guess_runs(const struct planner *planner, const struct access_plan *plan)
{
    if (!planner->shapes->request.row_pitch || !is_on(planner->backend, USE_PATTERNS) || plan->record.length > 1)
        return (struct lane_runs){0};
    struct slope slope = slope_across_lanes(planner->shapes, access_pointer(plan->group->leader), planner->width);
    struct lane_runs runs = {planner->width, (int64_t)((uint64_t)slope.samples[1] - (uint64_t)slope.samples[0])};
    for (unsigned i = 1; i < planner->width; i++)
        while (i % runs.length && (uint64_t)slope.samples[i] - (uint64_t)slope.samples[i - 1] != (uint64_t)runs.stride)
            runs.length /= 2;
    bool is_dense = runs.stride == plan->record.unit || (runs.stride == 0 && !is_store(plan));
    return slope.has_samples && is_dense && runs.length > 1 ? runs : (struct lane_runs){0};
}

static void choose_methods(const struct planner *planner, struct access_plan *plan)
{
    struct shape address = shape_of(planner->shapes, access_pointer(plan->group->leader));
    if (is_linear(address)) {
        plan->stride = address.stride;
        plan->usual = plan->otherwise = linear_method(planner->backend, plan);
        return;
    }
    bool has_test = address.kind == SHAPE_LINEAR ? try_linear(planner, plan, TEST_GUARDS, address.stride)
                                                 : try_butterfly(planner, plan) || try_pattern(planner, plan) ||
                                                       try_record_pattern(planner, plan);
    plan->is_certain =
        has_test && plan->usual == ACCESS_PATTERN &&
        is_pattern_certain(planner->shapes, access_pointer(plan->group->leader), &plan->pattern, planner->width);
    bool has_little_hope = plan->test == TEST_BUTTERFLY || (has_test && plan->usual == ACCESS_PATTERN);
    plan->otherwise = has_little_hope ? ACCESS_ANYWHERE : general_method(planner, plan);
    plan->usual = has_test ? plan->usual : plan->otherwise;
    plan->stride = has_test || address.kind == SHAPE_LINEAR ? plan->stride : 0;
    if (plan->usual == ACCESS_ANYWHERE && address.kind != SHAPE_LINEAR)
        plan->runs = guess_runs(planner, plan);
    if (plan->runs.length)
        return;
    plan->tries_agreement = plan->usual == ACCESS_ANYWHERE && address.kind != SHAPE_LINEAR && may_agree(planner, plan);
    plan->tries_neighborhood =
        plan->usual == ACCESS_ANYWHERE && !is_store(plan) && !plan->tries_agreement &&
        !is_private(access_pointer(plan->group->leader)) &&
        find_neighborhood(planner->backend, planner->shapes, &planner->indexing, &plan->record, &plan->window);
}

static void try_packing(const struct planner *planner, struct access_plan *plan)
{
    struct record *record = &plan->record;
    unsigned size = record->length * record->unit, word = size % sizeof(uint32_t) ? sizeof(uint16_t) : sizeof(uint32_t);
    struct shape address = shape_of(planner->shapes, access_pointer(plan->group->leader));
    if (!is_on(planner->backend, USE_PACKED_RECORDS) || record->unit >= word || size % word ||
        (is_store(plan) && record->used_count < record->length) ||
        (address.kind == SHAPE_LINEAR && address.stride % word) ||
        (has_window(planner, plan) && record_spacing(&planner->indexing, plan->window.slides) % word))
        return;
    plan->is_packed = true;
    record->unit = word;
    record->length = record->used_count = size / word;
    memset(record->used, true, sizeof record->used);
}

struct map plan_accesses(const struct backend *backend, const struct shapes *shapes, unsigned width, struct pool *pool)
{
    struct planner planner = {backend, shapes, .width = width};
    struct map groups = find_access_groups(shapes, is_on(backend, USE_ACCESS_GROUPS), pool), plans = {.pool = pool};
    FOR_EACH_IN_FUNCTION (access, shapes->cfg->function) {
        const struct access_group *group = map_get(&groups, access);
        if (!group || group->leader != access)
            continue;
        struct access_plan *plan = pool_allocate(pool, 1, sizeof *plan);
        plan->group = group;
        plan->record = record_of(group);
        planner.indexing = is_linear(shape_of(shapes, access_pointer(access))) ? (struct indexing){0}
                                                                               : find_indexing(shapes, access, width);
        try_packing(&planner, plan);
        choose_methods(&planner, plan);
        for (unsigned i = 0; i < group->member_count; i++)
            map_put(&plans, group->members[i].access, plan);
    }
    return plans;
}

bool is_scattered(const struct access_plan *plan)
{
    return plan->usual >= ACCESS_STRIDED || plan->test == TEST_PATTERN;
}
