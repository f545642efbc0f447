/* Scans. The kernels read each chunk twice, to sum it and to scan it. A CPU takes the chunks in waves that fit its
 * cache, so that only the first reading comes from memory; the waves do not change the result. */
#include "vec/call.h"

enum {
    CPU_CHUNK_UNIT = 16384,
    CPU_MOST_CHUNKS = 4096,
    CPU_WAVE_BYTES_PER_UNIT = 256 << 10,
    GPU_GROUPS_PER_UNIT = 8,
    OUTPUT = 0,
    INPUT = 1
};

struct scan {
    const struct call *call;
    cl_mem totals;
    struct partition parts;
    size_t group_size;
    size_t wave; /* in chunks */
};

static struct launch begin_pass(const struct scan *scan, const char *kernel_name, size_t first_chunk)
{
    const struct view *input = view_of(scan->call, INPUT);
    struct launch launch = anycl__vec_begin(scan->call, kernel_name);
    launch.first_group = first_chunk;
    anycl__vec_pass_buffer(&launch, scan->totals);
    anycl__vec_pass_long(&launch, scan->parts.chunk);
    anycl__vec_pass_long(&launch, input->count);
    anycl__vec_pass_view(&launch, input);
    return launch;
}

static bool scan_wave(const struct scan *scan, size_t first, size_t chunks)
{
    if (first == 0 && scan->parts.chunks > 1) {
        struct launch sum = begin_pass(scan, "anycl_sum_chunks", first);
        if (!anycl__vec_launch(&sum, chunks, scan->group_size))
            return false;
    }
    struct launch launch = begin_pass(scan, "anycl_scan_chunks", first);
    anycl__vec_pass_view(&launch, view_of(scan->call, OUTPUT));
    if (scan->call->place.ctx->family == FAMILY_CPU) {
        anycl__vec_pass_long(&launch, scan->wave);
        anycl__vec_pass_long(&launch, scan->call->place.ctx->cache_size);
    }
    return anycl__vec_launch(&launch, chunks, scan->group_size);
}

void anycl__vec_scan(const struct call *call)
{
    const struct view *output = view_of(call, OUTPUT), *input = view_of(call, INPUT);
    if (!anycl__vec_require_equal_lengths(call, OUTPUT, INPUT) || input->count == 0 ||
        (!anycl__vec_coincide(output, input) && !anycl__vec_require_apart(call, OUTPUT, INPUT)))
        return;
    size_t units = call->place.ctx->compute_units;
    struct scan scan = {.call = call, .group_size = 1};
    if (call->place.ctx->family == FAMILY_CPU) {
        scan.parts = partition(input->count, CPU_CHUNK_UNIT, CPU_MOST_CHUNKS);
        scan.wave = units * divide_up(CPU_WAVE_BYTES_PER_UNIT, scan.parts.chunk * input->element_size);
    } else {
        scan.group_size = call->program->group_size;
        scan.parts = partition(input->count, scan.group_size * GPU_RUN, units * GPU_GROUPS_PER_UNIT);
        scan.wave = scan.parts.chunks;
    }
    scan.totals = anycl__vec_scratch(&call->place, SCRATCH_TOTALS, scan.parts.chunks * input->element_size);
    for (size_t first = 0; scan.totals && first < scan.parts.chunks; first += scan.wave) {
        size_t left = scan.parts.chunks - first;
        if (!scan_wave(&scan, first, left < scan.wave ? left : scan.wave))
            return;
    }
}
