/* Reductions. One launch leaves a total for each chunk, and the host combines those in order. The chunks depend on
 * the length and the device alone, not on its threads, so a result repeats to the bit. */
#include "vec/call.h"

#include "vec/generator/type.h"

#include <math.h>
#include <stdlib.h>

enum {
    CPU_LEAST_GROUP_SIZE = 16,
    CPU_VECTORS_IN_FLIGHT = 4,
    CPU_TILE_ROWS = 64,
    CPU_CHUNK_UNIT = 8192,
    CPU_MOST_CHUNKS = 512,
    GPU_ROWS_UNIT = 4,
    GPU_GROUPS_PER_UNIT = 8
};

/* What find.cl leaves for a chunk. */
struct found {
    cl_long rank, index;
};

static double real_of(int type, union anycl__value value)
{
    return type == ANYCL__TYPE_f32 ? value.as_float : value.as_double;
}

static double combine_reals(int kind, int type, const char *totals, size_t count, size_t spacing)
{
    double result = kind == ANYCL__SUM ? 0 : kind == ANYCL__MIN ? INFINITY : -INFINITY;
    for (size_t index = 0; index < count; index++) {
        double total = real_of(type, anycl__vec_load(type, totals + index * spacing));
        if (kind == ANYCL__SUM)
            result += total;
        else if (kind == ANYCL__MIN ? total < result : total > result)
            result = total;
    }
    return result;
}

/* Flipping the sign bit lets signed integers be compared as unsigned ones. */
static unsigned long long combine_integers(int kind, int type, const char *totals, size_t count)
{
    const struct element_type *element = anycl__vec_type(type);
    unsigned long long flip = element->is_signed ? 1ULL << 63 : 0;
    unsigned long long greatest = ULLONG_MAX >> (64 - 8 * element->size + element->is_signed);
    unsigned long long result = kind == ANYCL__MIN ? greatest : kind == ANYCL__MAX && flip ? ~greatest : 0;
    for (size_t index = 0; index < count; index++) {
        unsigned long long total = anycl__vec_load(type, totals + index * element->size).integer;
        if (kind == ANYCL__SUM)
            result += total;
        else if (kind == ANYCL__MIN ? (total ^ flip) < (result ^ flip) : (total ^ flip) > (result ^ flip))
            result = total;
    }
    return result;
}

static size_t combine_found(const struct found *found, size_t count)
{
    const struct found *best = NULL;
    for (size_t index = 0; index < count; index++) {
        if (!best || found[index].rank < best->rank)
            best = &found[index];
    }
    return best ? (size_t)best->index : ANYCL_NO_INDEX;
}

/* A complex number is two of them. */
static void set_reals(const struct call *call, const char *totals, size_t count)
{
    const struct element_type *type = anycl__vec_type(call->site->result_type);
    int part_type = has_double_parts(call->site->result_type) ? ANYCL__TYPE_f64 : ANYCL__TYPE_f32;
    for (size_t offset = 0; offset < type->size; offset += anycl__vec_type(part_type)->size) {
        double total = combine_reals(call->site->kind, part_type, count ? totals + offset : NULL, count, type->size);
        anycl__vec_store(part_type,
                         part_type == ANYCL__TYPE_f64 ? anycl__pack_double(total) : anycl__pack_float((float)total),
                         (char *)call->result + offset);
    }
}

static void set_result(const struct call *call, const void *totals, size_t count)
{
    int kind = call->site->kind, type = call->site->result_type;
    if (!type)
        *(size_t *)call->result = combine_found(totals, count);
    else if (anycl__vec_type(type)->is_floating)
        set_reals(call, totals, count);
    else
        anycl__vec_store(type, anycl__pack_unsigned(combine_integers(kind, type, totals, count)), call->result);
}

/* Returns the number of chunks, or 0 after a failure. */
static size_t reduce_chunks(const struct call *call, size_t count, size_t total_size)
{
    const anycl_ctx *ctx = call->place.ctx;
    size_t group_size = call->program->group_size;
    bool on_cpu = ctx->family == FAMILY_CPU;
    /* A CPU reads a row in one go if the group is no wider than the vectors that it has in flight. */
    while (on_cpu && group_size > CPU_LEAST_GROUP_SIZE && group_size > CPU_VECTORS_IN_FLIGHT * call->program->lanes)
        group_size /= 2;
    struct partition parts =
        on_cpu ? partition(count, CPU_CHUNK_UNIT, CPU_MOST_CHUNKS)
               : partition(count, group_size * GPU_ROWS_UNIT, (size_t)ctx->compute_units * GPU_GROUPS_PER_UNIT);
    /* Elements may meet at a stride, and only the kernel of ANYCL_EVAL can tell. */
    if (call->traits & TRAIT_STRIDED) {
        parts = (struct partition){count, 1};
        group_size = 1;
    }
    cl_mem totals = anycl__vec_scratch(&call->place, SCRATCH_TOTALS, parts.chunks * total_size);
    if (!totals)
        return 0;
    struct launch launch = anycl__vec_begin(call, "anycl_reduce");
    anycl__vec_pass_buffer(&launch, totals);
    anycl__vec_pass_long(&launch, parts.chunk);
    anycl__vec_pass_long(&launch, on_cpu ? group_size * CPU_TILE_ROWS : parts.chunk);
    anycl__vec_pass_operands(&launch);
    return anycl__vec_launch(&launch, parts.chunks, group_size) ? parts.chunks : 0;
}

void anycl__vec_reduce(const struct call *call)
{
    size_t count = call->count;
    if (count == 0) {
        set_result(call, NULL, 0);
        return;
    }
    size_t total_size = call->site->result_type ? anycl__vec_type(call->site->result_type)->size : sizeof(struct found);
    size_t chunks = reduce_chunks(call, count, total_size);
    void *totals = chunks ? anycl__vec_allocate(&call->place, chunks, total_size) : NULL;
    if (!totals)
        return;
    if (anycl__vec_fetch(call, call->place.ctx->scratch[SCRATCH_TOTALS].memory, chunks * total_size, totals))
        set_result(call, totals, chunks);
    free(totals);
}
