/* Streaming kernels and stencils. */
#include "kernels/suite.h"

static void saxpy(struct workload *w)
{
    enum { N = 1 << 22 };
    float *x = random_floats(w, N, -1, 1), *y = random_floats(w, N, -1, 1);
    LAUNCH(w, "saxpy", range_1d(N, 256), ARRAY(x), ARRAY(y), FLOAT(2.5f), INT(N));
    for (int i = 0; i < N; i++)
        y[i] += 2.5f * x[i];
    check(w, y, CHECK_FLOATS, 1e-6);
}

static void transpose(struct workload *w)
{
    enum { WIDTH = 2000, HEIGHT = 1000 };
    float *in = random_floats(w, WIDTH * HEIGHT, -1, 1), *out = new_array(w, WIDTH * HEIGHT, sizeof *out);
    LAUNCH(w, "transpose", range_2d(WIDTH, HEIGHT, 16, 16), ARRAY(in), ARRAY(out), INT(WIDTH), INT(HEIGHT));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            out[x * HEIGHT + y] = in[y * WIDTH + x];
    check(w, out, CHECK_FLOATS, 0);
}

struct particle {
    float position[3], velocity[3], drag;
    int32_t age;
};

static struct particle step_particle(struct particle p, float dt)
{
    for (int d = 0; d < 3; d++)
        p.velocity[d] *= 1 - p.drag * dt;
    p.velocity[1] -= 9.81f * dt;
    if (p.position[1] < 0) {
        p.position[1] = -p.position[1];
        p.velocity[1] *= -0.8f;
    }
    for (int d = 0; d < 3; d++)
        p.position[d] += p.velocity[d] * dt;
    p.age++;
    return p;
}

static void particles(struct workload *w)
{
    enum { N = 500000, FIELDS = sizeof(struct particle) / sizeof(float) };
    struct particle *in = (struct particle *)random_floats(w, N * FIELDS, -1, 9), *out = new_array(w, N, sizeof *out);
    /* The ages are compared as floats. One of -1 that failed to grow would be a NaN. */
    for (int i = 0; i < N; i++)
        in[i].age = -1;
    LAUNCH(w, "step_particles", range_1d(N, 128), ARRAY(in), ARRAY(out), FLOAT(0.01f), INT(N));
    for (int i = 0; i < N; i++)
        out[i] = step_particle(in[i], 0.01f);
    check(w, out, CHECK_FLOATS, 1e-5);
}

static void jacobi(struct workload *w)
{
    enum { N = 2048 };
    float *in = random_floats(w, N * N, 0, 1), *out = new_array(w, N * N, sizeof *out);
    LAUNCH(w, "jacobi", range_2d(N, N, 16, 16), ARRAY(in), ARRAY(out), INT(N), INT(N));
    for (int y = 1; y < N - 1; y++)
        for (int i = y * N + 1; i < y * N + N - 1; i++)
            out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - N] + in[i + N]);
    check(w, out, CHECK_FLOATS, 1e-6);
}

static void life(struct workload *w)
{
    enum { N = 1024 };
    uint8_t *cells = new_array(w, N * N, 1), *next = new_array(w, N * N, 1);
    for (int i = 0; i < N * N; i++)
        cells[i] = next_random(w) % 3 == 0;
    LAUNCH(w, "life", range_2d(N, N, 0, 0), ARRAY(cells), ARRAY(next), INT(N), INT(N));
    for (int i = 0; i < N * N; i++) {
        int block = 0;
        for (int k = 0; k < 9; k++)
            block += cells[(i / N + k / 3 - 1 + N) % N * N + (i % N + k % 3 - 1 + N) % N];
        next[i] = block == 3 || (block == 4 && cells[i]);
    }
    check(w, next, CHECK_BYTES, 0);
}

/* The sum of the four cells at a distance, with zeros outside the grid. */
static float cross_sum(const float *grid, int n, int i, int distance)
{
    int x = i % n, y = i / n;
    return (x >= distance ? grid[i - distance] : 0) + (x + distance < n ? grid[i + distance] : 0) +
           (y >= distance ? grid[i - distance * n] : 0) + (y + distance < n ? grid[i + distance * n] : 0);
}

static void wave_tiled(struct workload *w)
{
    enum { N = 1024 };
    float *previous = random_floats(w, N * N, -1, 1), *current = random_floats(w, N * N, -1, 1);
    float *next = new_array(w, N * N, sizeof *next);
    LAUNCH(w, "wave", range_2d(N, N, 16, 16), ARRAY(previous), ARRAY(current), ARRAY(next), FLOAT(0.2f), INT(N),
           INT(N));
    for (int i = 0; i < N * N; i++) {
        float laplacian = cross_sum(current, N, i, 1) * 4 / 3 - cross_sum(current, N, i, 2) / 12 - 5 * current[i];
        next[i] = 2 * current[i] - previous[i] + 0.2f * laplacian;
    }
    check(w, next, CHECK_FLOATS, 1e-5);
}

static void heat_3d(struct workload *w)
{
    enum { N = 128, CELLS = N * N * N };
    float *in = random_floats(w, CELLS, 0, 1), *out = new_array(w, CELLS, sizeof *out);
    struct range range = {3, {N, N, N}, {32, 4, 2}};
    LAUNCH(w, "heat", range, ARRAY(in), ARRAY(out), FLOAT(0.1f), INT(N));
    for (int i = 0; i < CELLS; i++) {
        float flow = 0;
        for (int stride = 1; stride < CELLS; stride *= N) {
            flow += i / stride % N > 0 ? in[i - stride] - in[i] : 0;
            flow += i / stride % N < N - 1 ? in[i + stride] - in[i] : 0;
        }
        out[i] = in[i] + 0.1f * flow;
    }
    check(w, out, CHECK_FLOATS, 1e-6);
}

const struct benchmark tuned_grids[] = {
    {"streaming", "saxpy", saxpy},
    {"streaming", "transpose", transpose},
    {"streaming", "particles", particles},
    {"stencil", "jacobi", jacobi},
    {"stencil", "life", life},
    {"stencil", "wave-tiled", wave_tiled},
    {"stencil", "heat-3d", heat_3d},
    {0},
};
