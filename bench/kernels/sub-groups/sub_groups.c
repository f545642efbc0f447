/* The kernels with sub-groups and halves. Each has w->scale times as many rows. */
#include "kernels/suite.h"

#include <math.h>
#include <string.h>

__extension__ typedef _Float16 half;

enum { GROUP = 256 };

/* Where a sub-group takes a row, a group of 128 gets four rows, so that none of its warps is idle. */
static struct range range_of_rows(int rows)
{
    return range_1d((size_t)rows * 32, 128);
}

static half *random_halves(struct workload *w, size_t count, float low, float high)
{
    half *values = new_array(w, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (half)next_float(w, low, high);
    return values;
}

static void warp_reduce(struct workload *w)
{
    enum { TILE = 8 * GROUP };
    const int n = 2000000 * w->scale, tiles = (n + TILE - 1) / TILE;
    float *in = random_floats(w, n, 0, 1), *sums = new_array(w, tiles, sizeof *sums);
    LAUNCH(w, "reduce", range_1d((size_t)tiles * GROUP, GROUP), ARRAY(in), ARRAY(sums), INT(n));
    for (int i = 0; i < n; i++)
        sums[i / TILE] += in[i];
    check(w, sums, CHECK_FLOATS, 1e-5);
}

static void warp_scan(struct workload *w)
{
    enum { WIDTH = 2000 };
    const int rows = 512 * w->scale, n = rows * WIDTH;
    int32_t *in = random_ints(w, n, 0, 256), *out = new_array(w, n, sizeof *out);
    LAUNCH(w, "scan_rows", range_1d((size_t)rows * GROUP, GROUP), ARRAY(in), ARRAY(out), INT(WIDTH));
    for (int i = 0; i < n; i++)
        out[i] = in[i] + (i % WIDTH ? out[i - 1] : 0);
    check(w, out, CHECK_INTS, 0);
}

static void warp_sort(struct workload *w)
{
    const size_t n = (size_t)w->scale << 18;
    uint32_t *in = random_words(w, n), *out = new_array(w, n, sizeof *out);
    LAUNCH(w, "sort_segments", range_1d(n, GROUP), ARRAY(in), ARRAY(out));
    memcpy(out, in, n * sizeof *out);
    for (size_t i = 0; i < n; i += GROUP)
        sort_words(out + i, GROUP);
    check(w, out, CHECK_INTS, 0);
}

static void gemm_half(struct workload *w)
{
    enum { COLUMNS = 512, DEPTH = 512 };
    const size_t rows = 512 * (size_t)w->scale;
    half *a = random_halves(w, rows * DEPTH, -1, 1), *b = random_halves(w, DEPTH * COLUMNS, -1, 1);
    float *c = new_array(w, rows * COLUMNS, sizeof *c), *wide = new_array(w, DEPTH * COLUMNS, sizeof *wide);
    LAUNCH(w, "multiply", range_2d(COLUMNS / 4, rows / 8, 32, 4), ARRAY(a), ARRAY(b), ARRAY(c), INT(COLUMNS),
           INT(DEPTH));
    for (int i = 0; i < DEPTH * COLUMNS; i++)
        wide[i] = b[i];
    for (size_t i = 0; i < rows * DEPTH; i++) {
        const float factor = a[i];
        for (int x = 0; x < COLUMNS; x++)
            c[i / DEPTH * COLUMNS + x] += factor * wide[i % DEPTH * COLUMNS + x];
    }
    check(w, c, CHECK_FLOATS, 1e-5);
}

/* No value is large enough to need the row's maximum taken off. */
static void softmax_half(struct workload *w)
{
    enum { WIDTH = 1000 };
    const int rows = 1024 * w->scale;
    const float scale = 0.125f;
    half *in = random_halves(w, (size_t)rows * WIDTH, -16, 16), *out = new_array(w, (size_t)rows * WIDTH, sizeof *out);
    LAUNCH(w, "softmax", range_of_rows(rows), ARRAY(in), ARRAY(out), FLOAT(scale), INT(WIDTH), INT(rows));
    for (int start = 0; start < rows * WIDTH; start += WIDTH) {
        float powers[WIDTH], sum = 0;
        for (int i = 0; i < WIDTH; i++)
            sum += powers[i] = expf((float)in[start + i] * scale);
        for (int i = 0; i < WIDTH; i++)
            out[start + i] = (half)(powers[i] / sum);
    }
    check(w, out, CHECK_SHORTS, 1);
}

enum { BLOCK = 32 };

struct weight_block {
    half scale;
    uint8_t nibbles[BLOCK / 2];
};

struct value_block {
    half scale, sum;
    int8_t values[BLOCK];
};

static void fill_values(struct workload *w, struct value_block *block)
{
    int sum = 0;
    for (int i = 0; i < BLOCK; i++)
        sum += block->values[i] = (int8_t)next_random(w);
    block->scale = (half)next_float(w, 0.005f, 0.02f);
    block->sum = (half)((float)block->scale * (float)sum);
}

static float multiply_blocks(const struct weight_block *weights, const struct value_block *values)
{
    int products = 0;
    for (int i = 0; i < BLOCK / 2; i++)
        products +=
            (weights->nibbles[i] & 15) * values->values[i] + (weights->nibbles[i] >> 4) * values->values[i + BLOCK / 2];
    return (float)weights->scale * ((float)products * (float)values->scale - 8 * (float)values->sum);
}

static void matvec_q4(struct workload *w)
{
    enum { BLOCKS = 4096 / BLOCK };
    const int rows = 2048 * w->scale;
    struct weight_block *weights = new_array(w, (size_t)rows * BLOCKS, sizeof *weights);
    struct value_block *values = new_array(w, BLOCKS, sizeof *values);
    float *out = new_array(w, rows, sizeof *out);
    for (int b = 0; b < rows * BLOCKS; b++) {
        weights[b].scale = (half)next_float(w, 0.005f, 0.02f);
        for (int i = 0; i < BLOCK / 2; i++)
            weights[b].nibbles[i] = (uint8_t)next_random(w);
    }
    for (int b = 0; b < BLOCKS; b++)
        fill_values(w, &values[b]);
    LAUNCH(w, "multiply", range_of_rows(rows), ARRAY(weights), ARRAY(values), ARRAY(out), INT(BLOCKS), INT(rows));
    for (int b = 0; b < rows * BLOCKS; b++)
        out[b / BLOCKS] += multiply_blocks(&weights[b], &values[b % BLOCKS]);
    check(w, out, CHECK_FLOATS, 1e-4);
}

const struct benchmark sub_group_benchmarks[] = {
    {"reduction", "warp-reduce", warp_reduce},
    {"scan", "warp-scan", warp_scan},
    {"sort", "warp-sort", warp_sort},
    {"dense", "gemm-half", gemm_half},
    {"float-maths", "softmax-half", softmax_half},
    {"quantised", "matvec-q4", matvec_q4},
    {0},
};
