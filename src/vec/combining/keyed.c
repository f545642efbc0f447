/* Reductions by key, and histograms. Each chunk fills a table of its own, and the tables are then combined in order. A
 * GPU would need too many where there are many keys, so it sorts the values by key instead. The output changes last,
 * once every key is known to be in range. */
#include "vec/combining/target.h"

enum {
    CPU_CHUNK_UNIT = 16384,
    CPU_MOST_TABLES = 256,
    CPU_ELEMENTS_PER_ENTRY = 8,
    GPU_STEPS = 8,
    GPU_LEAST_TEAMS_PER_UNIT = 8
};

static bool check_keys(const struct target *target)
{
    const struct call *call = target->call;
    cl_ulong mistake = 0;
    if (!anycl__vec_fetch(call, target->mistake, sizeof mistake, &mistake))
        return false;
    if (!mistake)
        return true;
    return anycl__vec_fail(&call->place, "the %s of element %llu is out of range: %s has %zu elements",
                           has_keys(call->site) ? "key" : "bin", (unsigned long long)mistake - 1,
                           anycl__vec_name(call, OUTPUT_OPERAND).text, target->output.count);
}

/* `members` work-items share a table. */
static void reduce_in_tables(struct target *target, struct partition parts, size_t members, size_t group_size)
{
    size_t groups = divide_up(parts.chunks * members, group_size);
    if (!anycl__vec_reserve(target, groups * group_size / members * target->output.count))
        return;
    struct launch launch = anycl__vec_begin_with(target, "anycl_fill_tables");
    anycl__vec_pass_buffer(&launch, target->mistake);
    anycl__vec_pass_long(&launch, parts.chunk);
    anycl__vec_pass_keyed_operands(&launch);
    if (anycl__vec_launch(&launch, groups, group_size) &&
        (!target->output.count || anycl__vec_finish_parts(target, parts.chunks)))
        check_keys(target);
}

/* Each launch leaves a shorter list after its own. */
static void add_runs(const struct target *target, cl_mem keys)
{
    for (size_t first = 0, length = target->call->count;;) {
        size_t items = divide_up(length, GPU_PAIR_SHARE);
        struct launch launch = anycl__vec_begin_with(target, "anycl_add_runs");
        anycl__vec_pass_buffer(&launch, keys);
        anycl__vec_pass_long(&launch, first);
        anycl__vec_pass_long(&launch, length);
        if (!anycl__vec_launch_items(&launch, items) || items == 1)
            return;
        first += length;
        length = items;
    }
}

static void reduce_by_sorting(struct target *target)
{
    const struct call *call = target->call;
    size_t count = call->count, room = count + count / (GPU_PAIR_SHARE - 1) + 8 * sizeof count;
    struct storage keys = {.memory = anycl__vec_scratch(&call->place, SCRATCH_SECOND, room * sizeof(cl_uint))};
    if (!keys.memory || !anycl__vec_reserve(target, room))
        return;
    struct storage values = {.memory = target->partials};
    struct launch launch = anycl__vec_begin_with(target, "anycl_list_pairs");
    anycl__vec_pass_buffer(&launch, target->mistake);
    anycl__vec_pass_buffer(&launch, keys.memory);
    anycl__vec_pass_keyed_operands(&launch);
    int bits = 0;
    while ((cl_ulong)1 << bits < target->output.count)
        bits++;
    if (anycl__vec_launch_items(&launch, count) && check_keys(target) &&
        anycl__vec_sort_views(call, &(struct view){&keys, 0, count, sizeof(cl_uint)},
                              &(struct view){&values, 0, count, target->total_size}, bits))
        add_runs(target, keys.memory);
}

static void reduce_on_gpu(struct target *target)
{
    const struct call *call = target->call;
    size_t group_size = call->program->group_size, members = at_most(group_size, GPU_TEAM);
    size_t least_teams = (size_t)call->place.ctx->compute_units * GPU_LEAST_TEAMS_PER_UNIT;
    size_t affordable = divide_up(call->count, at_least(target->output.count, 1));
    if (affordable < at_most(least_teams, divide_up(call->count, members * GPU_STEPS * GPU_STEPS)) &&
        call->count <= UINT32_MAX)
        reduce_by_sorting(target);
    else
        reduce_in_tables(target,
                         partition(call->count, members * GPU_STEPS,
                                   at_most(affordable, enough_groups(call) * group_size / members)),
                         members, group_size);
}

void anycl__vec_reduce_by_key(const struct call *call)
{
    struct target target;
    if (!anycl__vec_aim(call, &target) || call->count == 0)
        return;
    if (target.output.count >= UINT32_MAX) {
        anycl__vec_fail(&call->place, "a reduction by key has fewer than %lu keys", (unsigned long)UINT32_MAX);
        return;
    }
    target.mistake = anycl__vec_scratch(&call->place, SCRATCH_MISTAKE, sizeof(cl_long));
    if (!target.mistake ||
        !anycl__vec_check(&call->place,
                          anycl__vec_clear(call->place.ctx->queue, target.mistake, sizeof(cl_long), sizeof(cl_long)),
                          "run the kernel"))
        return;
    size_t affordable = divide_up(call->count, at_least(target.output.count, 1) * CPU_ELEMENTS_PER_ENTRY);
    if (is_on_cpu(call))
        reduce_in_tables(&target, partition(call->count, CPU_CHUNK_UNIT, at_most(affordable, CPU_MOST_TABLES)), 1, 1);
    else
        reduce_on_gpu(&target);
}
