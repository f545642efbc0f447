/* Sorts: a radix sort whose passes move the keys, and any values, to scratch memory and back. */
#include "vec/call.h"

enum {
    CPU_CHUNK_UNIT = 32768,
    CPU_CHUNKS_PER_UNIT = 4,
    CPU_MOST_CHUNKS = 256, /* each chunk reads the counts of all */
    GPU_GROUPS_PER_UNIT = 4,
    KEYS = 0,
    VALUES = 1
};

struct sort {
    const struct call *call;
    size_t last_operand;
    struct partition parts;
    size_t group_size;
    cl_int digit_bits;
    cl_mem counts;
    struct storage spare[2];
    struct view from[2], to[2]; /* the keys and the values */
};

static void plan(struct sort *sort, size_t count)
{
    size_t units = sort->call->place.ctx->compute_units;
    if (sort->call->place.ctx->family == FAMILY_CPU) {
        size_t most = units * CPU_CHUNKS_PER_UNIT;
        sort->group_size = 1;
        sort->digit_bits = CPU_DIGIT_BITS;
        sort->parts = partition(count, CPU_CHUNK_UNIT, most < CPU_MOST_CHUNKS ? most : CPU_MOST_CHUNKS);
    } else {
        sort->group_size = sort->call->program->group_size;
        sort->digit_bits = GPU_DIGIT_BITS;
        sort->parts = partition(count, sort->group_size * GPU_RUN, units * GPU_GROUPS_PER_UNIT);
    }
}

/* All memory is found before a key moves, so that running out of it leaves the vectors as they were. */
static bool allocate(struct sort *sort)
{
    const struct place *place = &sort->call->place;
    for (size_t operand = 0; operand <= sort->last_operand; operand++) {
        const struct view *view = &sort->from[operand];
        enum scratch_slot slot = operand == KEYS ? SCRATCH_KEYS : SCRATCH_VALUES;
        sort->spare[operand].memory = anycl__vec_scratch(place, slot, view->count * view->element_size);
        if (!sort->spare[operand].memory)
            return false;
        sort->to[operand] = (struct view){&sort->spare[operand], 0, view->count, view->element_size};
    }
    sort->counts =
        anycl__vec_scratch(place, SCRATCH_TOTALS, (sort->parts.chunks << sort->digit_bits) * sizeof(cl_uint));
    return sort->counts != NULL;
}

static struct launch begin_pass(const struct sort *sort, const char *kernel_name, cl_int shift)
{
    struct launch launch = anycl__vec_begin(sort->call, kernel_name);
    anycl__vec_pass_buffer(&launch, sort->counts);
    anycl__vec_pass_long(&launch, sort->parts.chunk);
    anycl__vec_pass_long(&launch, sort->from[KEYS].count);
    anycl__vec_pass(&launch, &shift, sizeof shift);
    anycl__vec_pass_view(&launch, &sort->from[KEYS]);
    return launch;
}

static bool count_digits(const struct sort *sort, cl_int shift)
{
    struct launch count = begin_pass(sort, "anycl_count_digits", shift);
    if (!anycl__vec_launch(&count, sort->parts.chunks, sort->group_size))
        return false;
    if (sort->call->place.ctx->family == FAMILY_CPU)
        return true;
    struct launch place = anycl__vec_begin(sort->call, "anycl_place_digits");
    anycl__vec_pass_buffer(&place, sort->counts);
    anycl__vec_pass_long(&place, sort->parts.chunks << sort->digit_bits);
    return anycl__vec_launch(&place, 1, sort->group_size);
}

static bool move_keys(struct sort *sort, cl_int shift)
{
    struct launch launch = begin_pass(sort, "anycl_move_keys", shift);
    anycl__vec_pass_view(&launch, &sort->to[KEYS]);
    if (sort->last_operand == VALUES) {
        anycl__vec_pass_view(&launch, &sort->from[VALUES]);
        anycl__vec_pass_view(&launch, &sort->to[VALUES]);
    }
    for (size_t operand = 0; operand <= sort->last_operand; operand++) {
        struct view filled = sort->to[operand];
        sort->to[operand] = sort->from[operand];
        sort->from[operand] = filled;
    }
    return anycl__vec_launch(&launch, sort->parts.chunks, sort->group_size);
}

/* After an odd number of passes. */
static void copy_back(const struct sort *sort)
{
    const struct place *place = &sort->call->place;
    for (size_t operand = 0; operand <= sort->last_operand; operand++) {
        const struct view *to = &sort->to[operand];
        cl_int status = clEnqueueCopyBuffer(place->ctx->queue, sort->spare[operand].memory, to->storage->memory, 0,
                                            to->offset * to->element_size, to->count * to->element_size, 0, NULL, NULL);
        anycl__vec_check(place, status, "copy the sorted elements");
    }
}

static bool can_sort(const struct call *call, size_t count)
{
    if (call->operand_count > VALUES &&
        !(anycl__vec_require_equal_lengths(call, KEYS, VALUES) && anycl__vec_require_apart(call, KEYS, VALUES)))
        return false;
    if ((cl_ulong)count > UINT32_MAX)
        return anycl__vec_fail(&call->place, "a sort takes at most %lu elements", (unsigned long)UINT32_MAX);
    return true;
}

bool anycl__vec_sort_views(const struct call *call, const struct view *keys, const struct view *values, int bits)
{
    struct sort sort = {
        .call = call, .last_operand = values ? VALUES : KEYS, .from = {*keys, values ? *values : *keys}};
    plan(&sort, keys->count);
    if (!allocate(&sort))
        return false;
    for (cl_int shift = 0; shift < bits; shift += sort.digit_bits) {
        if (!count_digits(&sort, shift) || !move_keys(&sort, shift))
            return false;
    }
    if (sort.from[KEYS].storage != keys->storage)
        copy_back(&sort);
    return is_working(call->place.ctx);
}

void anycl__vec_sort(const struct call *call)
{
    const struct view *keys = view_of(call, KEYS);
    if (can_sort(call, keys->count) && keys->count > 1)
        anycl__vec_sort_views(call, keys, call->operand_count > VALUES ? view_of(call, VALUES) : NULL,
                              8 * (int)keys->element_size);
}
