/* The held-out kernels that mostly move data: from streaming to histograms. */
#include "kernels/suite.h"

#include <math.h>
#include <string.h>

static void adam(struct workload *w)
{
    enum { N = 2000000 };
    float *weights = random_floats(w, N, -1, 1), *gradients = random_floats(w, N, -1, 1);
    float *means = random_floats(w, N, -1, 1), *variances = random_floats(w, N, 0.1f, 1);
    LAUNCH(w, "adam", range_1d(N, 256), ARRAY(weights), ARRAY(gradients), ARRAY(means), ARRAY(variances), FLOAT(0.01f),
           INT(N));
    for (int i = 0; i < N; i++) {
        means[i] = 0.9f * means[i] + 0.1f * gradients[i];
        variances[i] = 0.999f * variances[i] + 0.001f * gradients[i] * gradients[i];
        weights[i] -= 0.01f * means[i] / (sqrtf(variances[i]) + 1e-8f);
    }
    check(w, weights, CHECK_FLOATS, 1e-6);
    check(w, means, CHECK_FLOATS, 1e-6);
    check(w, variances, CHECK_FLOATS, 1e-6);
}

static void gray_scott(struct workload *w)
{
    enum { WIDTH = 1000, HEIGHT = 800, N = WIDTH * HEIGHT };
    float *u = random_floats(w, N, 0, 1), *v = random_floats(w, N, 0, 1);
    float *next_u = new_array(w, N, sizeof *next_u), *next_v = new_array(w, N, sizeof *next_v);
    LAUNCH(w, "react", range_2d(WIDTH, HEIGHT, 16, 16), ARRAY(u), ARRAY(v), ARRAY(next_u), ARRAY(next_v), FLOAT(0.04f),
           FLOAT(0.06f), INT(WIDTH), INT(HEIGHT));
    for (int i = 0; i < N; i++) {
        int row = i - i % WIDTH;
        int around[] = {row + (i + 1) % WIDTH, row + (i + WIDTH - 1) % WIDTH, (i + WIDTH) % N, (i + N - WIDTH) % N};
        float reaction = u[i] * v[i] * v[i];
        next_u[i] = u[i] - reaction + 0.04f * (1 - u[i]);
        next_v[i] = v[i] + reaction - (0.04f + 0.06f) * v[i];
        for (int k = 0; k < 4; k++) {
            next_u[i] += 0.16f * (u[around[k]] - u[i]);
            next_v[i] += 0.08f * (v[around[k]] - v[i]);
        }
    }
    check(w, next_u, CHECK_FLOATS, 1e-5);
    check(w, next_v, CHECK_FLOATS, 1e-5);
}

static void advect_3d(struct workload *w)
{
    enum { N = 100, CELLS = N * N * N };
    float *in = random_floats(w, CELLS, 0, 1), *speeds = random_floats(w, 3 * CELLS, -1, 1);
    float *out = new_array(w, CELLS, sizeof *out);
    struct range range = {3, {N, N, N}, {20, 5, 2}};
    LAUNCH(w, "advect", range, ARRAY(in), ARRAY(speeds), ARRAY(out), FLOAT(0.2f), INT(N));
    for (int i = 0; i < CELLS; i++) {
        float change = 0;
        bool is_inside = true;
        for (int stride = 1; stride < CELLS; stride *= N)
            is_inside &= i / stride % N > 0 && i / stride % N < N - 1;
        for (int axis = 0, stride = 1; is_inside && axis < 3; axis++, stride *= N) {
            float speed = speeds[axis * CELLS + i];
            change += fabsf(speed) * (in[speed > 0 ? i - stride : i + stride] - in[i]);
        }
        out[i] = in[i] + 0.2f * change;
    }
    check(w, out, CHECK_FLOATS, 1e-5);
}

static void gemm_naive(struct workload *w)
{
    enum { N = 300 };
    float *a = random_floats(w, N * N, -1, 1), *b = random_floats(w, N * N, -1, 1), *c = new_array(w, N * N, sizeof *c);
    LAUNCH(w, "gemm", range_2d(N, N, 16, 16), ARRAY(a), ARRAY(b), ARRAY(c), INT(N));
    multiply_matrices(a, b, c, N);
    check(w, c, CHECK_FLOATS, 1e-4);
}

/* Small whole numbers, whose sums and products are exact however they are rounded. */
static float *whole_floats(struct workload *w, size_t count, float limit)
{
    float *values = random_floats(w, count, 0, limit);
    for (size_t i = 0; i < count; i++)
        values[i] = floorf(values[i]);
    return values;
}

static void kmeans(struct workload *w)
{
    enum { N = 100000, CLUSTERS = 16, FEATURES = 20 };
    float *points = whole_floats(w, N * FEATURES, 256), *centres = whole_floats(w, CLUSTERS * FEATURES, 256);
    int32_t *nearest = new_array(w, N, sizeof *nearest);
    LAUNCH(w, "assign", range_1d(N, 256), ARRAY(points), ARRAY(centres), ARRAY(nearest), INT(N), INT(CLUSTERS),
           INT(FEATURES));
    for (int i = 0; i < N; i++) {
        float squares[CLUSTERS] = {0};
        for (int c = 0; c < CLUSTERS; c++) {
            for (int f = 0; f < FEATURES; f++) {
                float difference = points[f * N + i] - centres[c * FEATURES + f];
                squares[c] += difference * difference;
            }
            nearest[i] = squares[c] < squares[nearest[i]] ? c : nearest[i];
        }
    }
    check(w, nearest, CHECK_INTS, 0);
}

static void spmv_vector(struct workload *w)
{
    enum { N = 20000, TEAM = 32, GROUP = 128 };
    struct sparse_matrix a = new_sparse_matrix(w, N, 30, 130);
    float *x = random_floats(w, N, -1, 1), *y = new_array(w, N, sizeof *y);
    LAUNCH(w, "spmv", range_1d(N * TEAM, GROUP), ARRAY(a.row_starts), ARRAY(a.columns), ARRAY(a.values), ARRAY(x),
           ARRAY(y), LOCAL(GROUP * sizeof *y), INT(N));
    multiply_sparse(&a, N, x, y);
    check(w, y, CHECK_FLOATS, 1e-5);
}

static void softmax(struct workload *w)
{
    enum { ROWS = 2048, WIDTH = 1000, GROUP = 128 };
    float (*in)[WIDTH] = (void *)random_floats(w, ROWS * WIDTH, -8, 8), (*out)[WIDTH] = new_array(w, ROWS, sizeof *out);
    LAUNCH(w, "softmax", range_1d(ROWS * GROUP, GROUP), ARRAY(in), ARRAY(out), INT(WIDTH));
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int x = 0; x < WIDTH; x++)
            sum += out[row][x] = expf(in[row][x]);
        for (int x = 0; x < WIDTH; x++)
            out[row][x] /= (float)sum;
    }
    check(w, out, CHECK_FLOATS, 1e-7);
}

static void compact(struct workload *w)
{
    enum { N = 1 << 20, GROUP = 256, GROUPS = N / GROUP };
    float *values = random_floats(w, N, 0, 1), *kept = new_array(w, N, sizeof *kept);
    int32_t *ranks = new_array(w, N, sizeof *ranks), *counts = new_array(w, GROUPS, sizeof *counts);
    LAUNCH(w, "rank_values", range_1d(N, GROUP), ARRAY(values), ARRAY(ranks), ARRAY(counts), FLOAT(0.6f));
    LAUNCH(w, "scan_counts", range_1d(1, 1), ARRAY(counts), INT(GROUPS));
    LAUNCH(w, "scatter_values", range_1d(N, GROUP), ARRAY(values), ARRAY(ranks), ARRAY(counts), ARRAY(kept),
           FLOAT(0.6f));
    for (int i = 0, count = 0; i < N; i++)
        if (values[i] > 0.6f)
            kept[count++] = values[i];
    check(w, kept, CHECK_FLOATS, 0);
}

static void sort_odd_even(struct workload *w)
{
    enum { N = 1 << 18, BLOCK = 512 };
    uint32_t *in = random_words(w, N), *out = new_array(w, N, sizeof *out);
    LAUNCH(w, "sort_blocks", range_1d(N / 2, BLOCK / 2), ARRAY(in), ARRAY(out), LOCAL(BLOCK * sizeof *in));
    memcpy(out, in, N * sizeof *in);
    for (int start = 0; start < N; start += BLOCK)
        sort_words(out + start, BLOCK);
    check(w, out, CHECK_INTS, 0);
}

/* The scale is irrational, so no distance between these lattice points comes within rounding of a bin's edge. */
static void pair_distances(struct workload *w)
{
    enum { N = 2048, BINS = 64 };
    const float scale = (float)M_PI / 2;
    float (*points)[3] = (void *)whole_floats(w, 3 * N, 40);
    uint32_t *bins = new_array(w, BINS, sizeof *bins);
    LAUNCH(w, "count_pairs", range_1d(N, 64), ARRAY(points), ARRAY(bins), FLOAT(scale), INT(N));
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < i; j++) {
            double square = 0;
            for (int d = 0; d < 3; d++)
                square += (points[i][d] - points[j][d]) * (points[i][d] - points[j][d]);
            int bin = (int)(sqrt(square) * scale);
            if (bin < BINS)
                bins[bin]++;
        }
    }
    mark_consumed(w, bins);
    check(w, bins, CHECK_INTS, 0);
}

const struct benchmark held_out_data[] = {
    {"streaming", "adam", adam},
    {"stencil", "gray-scott", gray_scott},
    {"stencil", "advect-3d", advect_3d},
    {"dense", "gemm-naive", gemm_naive},
    {"dense", "kmeans", kmeans},
    {"sparse", "spmv-vector", spmv_vector},
    {"reduction", "softmax", softmax},
    {"scan", "compact", compact},
    {"sort", "sort-odd-even", sort_odd_even},
    {"histogram", "pair-distances", pair_distances},
    {0},
};
