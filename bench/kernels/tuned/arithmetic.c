/* Divergent loops, float and double maths, and integer hashing. */
#include "kernels/suite.h"

#include <math.h>
#include <string.h>

static int escape_count(float cx, float cy, int limit)
{
    int count = 0;
    for (float x = 0, y = 0; x * x + y * y <= 4 && count < limit; count++) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return count;
}

static void mandelbrot(struct workload *w)
{
    enum { WIDTH = 768, HEIGHT = 512, LIMIT = 256 };
    const float step = 1.0f / 256;
    int32_t *counts = new_array(w, WIDTH * HEIGHT, sizeof *counts);
    LAUNCH(w, "mandelbrot", range_2d(WIDTH, HEIGHT, 0, 0), ARRAY(counts), FLOAT(-2), FLOAT(-1), FLOAT(step), INT(WIDTH),
           INT(LIMIT));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            counts[y * WIDTH + x] = escape_count(-2 + x * step, -1 + y * step, LIMIT);
    check(w, counts, CHECK_INTS, 0);
    excuse_share(w, counts, 0.005);
}

static void binary_search(struct workload *w)
{
    enum { SIZE = 100000, N = 250000, GAP = 2 };
    int32_t *table = random_ints(w, SIZE, 0, GAP), *queries = random_ints(w, N, 0, SIZE * GAP);
    int32_t *found = new_array(w, N, sizeof *found);
    for (int i = 0; i < SIZE; i++)
        table[i] += i * GAP;
    LAUNCH(w, "search", range_1d(N, 256), ARRAY(table), ARRAY(queries), ARRAY(found), INT(SIZE), INT(N));
    for (int i = 0; i < N; i++)
        found[i] = table[queries[i] / GAP] == queries[i] ? queries[i] / GAP : -1;
    check(w, found, CHECK_INTS, 0);
}

static void black_scholes(struct workload *w)
{
    enum { N = 1 << 20 };
    const float rate = 0.02f, volatility = 0.3f;
    float *spot = random_floats(w, N, 5, 30), *strike = random_floats(w, N, 1, 100);
    float *years = random_floats(w, N, 0.25f, 10);
    float *call = new_array(w, N, sizeof *call), *put = new_array(w, N, sizeof *put);
    LAUNCH(w, "price", range_1d(N, 128), ARRAY(spot), ARRAY(strike), ARRAY(years), ARRAY(call), ARRAY(put), FLOAT(rate),
           FLOAT(volatility));
    for (int i = 0; i < N; i++) {
        float spread = volatility * sqrtf(years[i]), discounted = strike[i] * expf(-rate * years[i]);
        float d1 = logf(spot[i] / discounted) / spread + spread / 2;
        call[i] = (spot[i] * erfcf(-d1 * (float)M_SQRT1_2) - discounted * erfcf((spread - d1) * (float)M_SQRT1_2)) / 2;
        put[i] = call[i] + discounted - spot[i];
    }
    check(w, call, CHECK_FLOATS, 1e-4);
    check(w, put, CHECK_FLOATS, 1e-4);
}

static void nbody(struct workload *w)
{
    enum { N = 4096, GROUP = 128 };
    float (*bodies)[4] = (void *)random_floats(w, 4 * N, 0, 10), (*sums)[4] = new_array(w, N, sizeof *sums);
    LAUNCH(w, "accelerate", range_1d(N, GROUP), ARRAY(bodies), ARRAY(sums), LOCAL(GROUP * sizeof *bodies), FLOAT(0.01f),
           INT(N));
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            float r[3] = {bodies[j][0] - bodies[i][0], bodies[j][1] - bodies[i][1], bodies[j][2] - bodies[i][2]};
            float square = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + 0.01f;
            float scale = bodies[j][3] / (square * sqrtf(square));
            for (int d = 0; d < 3; d++)
                sums[i][d] += r[d] * scale;
        }
    }
    check(w, sums, CHECK_FLOATS, 1e-3);
}

static void add_pair_force(const double *a, const double *b, double cutoff2, double *force)
{
    double r[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]}, r2 = r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
    double r6 = r2 * r2 * r2;
    for (int d = 0; d < 3 && r2 < cutoff2; d++)
        force[d] += r[d] * (48 / r6 - 24) / (r6 * r2);
}

/* Atoms sit near the points of a cubic lattice, and each lists the 26 round it. */
static void lennard_jones(struct workload *w)
{
    enum { SIDE = 32, N = SIDE * SIDE * SIDE, COUNT = 26 };
    double (*positions)[3] = (void *)random_doubles(w, 3 * N, -0.1, 0.1), (*force)[3] = new_array(w, N, sizeof *force);
    int32_t *neighbours = new_array(w, COUNT * N, sizeof *neighbours);
    for (int i = 0; i < N; i++) {
        const int cell[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        for (int d = 0; d < 3; d++)
            positions[i][d] += 1.1 * cell[d];
        for (int k = 0, step = 0; k < COUNT; k++, step = k + (k >= COUNT / 2))
            neighbours[k * N + i] = (i + N + step % 3 - 1 + (step / 3 % 3 - 1 + (step / 9 - 1) * SIDE) * SIDE) % N;
    }
    LAUNCH(w, "forces", range_1d(N, 128), ARRAY(positions), ARRAY(neighbours), ARRAY(force), DOUBLE(3.6), INT(COUNT),
           INT(N));
    for (int i = 0; i < COUNT * N; i++)
        add_pair_force(positions[i % N], positions[neighbours[i]], 3.6, force[i % N]);
    check(w, force, CHECK_DOUBLES, 1e-11);
}

static void haversine(struct workload *w)
{
    enum { N = 1 << 18 };
    const double from_latitude = 51.5, from_longitude = -0.12, degree = M_PI / 180;
    double *latitudes = random_doubles(w, N, -90, 90), *longitudes = random_doubles(w, N, -180, 180);
    double *kilometres = new_array(w, N, sizeof *kilometres);
    LAUNCH(w, "distances", range_1d(N, 0), ARRAY(latitudes), ARRAY(longitudes), ARRAY(kilometres),
           DOUBLE(from_latitude), DOUBLE(from_longitude));
    for (int i = 0; i < N; i++) {
        double a = from_latitude * degree, b = latitudes[i] * degree;
        double north = sin((b - a) / 2), east = sin((longitudes[i] - from_longitude) * degree / 2);
        kilometres[i] = 2 * 6371.0 * asin(sqrt(north * north + cos(a) * cos(b) * east * east));
    }
    check(w, kilometres, CHECK_DOUBLES, 1e-11);
}

static uint32_t rotate_right(uint32_t x, int n)
{
    return x >> n | x << (32 - n);
}

static uint32_t compress(const uint32_t *constants, const uint32_t *state, const uint32_t *block)
{
    uint32_t words[64], a[68] = {state[3], state[2], state[1], state[0]};
    uint32_t e[68] = {state[7], state[6], state[5], state[4]};
    memcpy(words, block, 16 * sizeof *words);
    for (int t = 16; t < 64; t++) {
        uint32_t x = words[t - 15], y = words[t - 2];
        words[t] = words[t - 16] + (rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3) + words[t - 7] +
                   (rotate_right(y, 17) ^ rotate_right(y, 19) ^ y >> 10);
    }
    for (int t = 0; t < 64; t++) {
        uint32_t x = a[t + 3], y = e[t + 3];
        uint32_t sum = e[t] + (rotate_right(y, 6) ^ rotate_right(y, 11) ^ rotate_right(y, 25)) +
                       ((y & e[t + 2]) | (~y & e[t + 1])) + constants[t] + words[t];
        e[t + 4] = a[t] + sum;
        a[t + 4] = sum + (rotate_right(x, 2) ^ rotate_right(x, 13) ^ rotate_right(x, 22)) +
                   ((x & a[t + 2]) | (a[t + 1] & (x | a[t + 2])));
    }
    return state[0] + a[67];
}

/* The round constants are an argument, so random ones time the same as the standard's. */
static void sha256(struct workload *w)
{
    enum { N = 1 << 17 };
    uint32_t *constants = random_words(w, 64), *state = random_words(w, 8), *block = random_words(w, 16);
    uint32_t *out = new_array(w, N, sizeof *out);
    LAUNCH(w, "hash_nonces", range_1d(N, 64), ARRAY(constants), ARRAY(state), ARRAY(block), ARRAY(out));
    for (block[0] = 0; block[0] < N; block[0]++)
        out[block[0]] = compress(constants, state, block);
    check(w, out, CHECK_INTS, 0);
}

static void philox(struct workload *w)
{
    enum { N = 1 << 20, SEED = 12345 };
    uint32_t (*out)[4] = new_array(w, N, sizeof *out);
    LAUNCH(w, "philox", range_1d(N, 256), ARRAY(out), INT(SEED));
    for (uint32_t i = 0; i < N; i++) {
        uint32_t *c = out[i];
        c[0] = i;
        for (uint32_t r = 0; r < 10; r++) {
            uint64_t first = (uint64_t)0xD2511F53 * c[0], second = (uint64_t)0xCD9E8D57 * c[2];
            c[0] = (uint32_t)(second >> 32) ^ c[1] ^ (SEED + r * 0x9E3779B9);
            c[1] = (uint32_t)second;
            c[2] = (uint32_t)(first >> 32) ^ c[3] ^ (r * 0xBB67AE85);
            c[3] = (uint32_t)first;
        }
    }
    check(w, out, CHECK_INTS, 0);
}

static void fir_wide(struct workload *w)
{
    enum { N = 1 << 20, TAPS = 63, BLOCK = 4096 };
    float *in = random_floats(w, N + TAPS, -1, 1), *taps = random_floats(w, TAPS, -0.2f, 0.2f);
    float *out = new_array(w, N, sizeof *out);
    LAUNCH(w, "fir", range_1d(N / BLOCK, 1), ARRAY(in), ARRAY(taps), ARRAY(out), INT(TAPS), INT(BLOCK));
    for (int t = 0; t < TAPS; t++)
        for (int i = 0; i < N; i++)
            out[i] += taps[t] * in[i + t];
    check(w, out, CHECK_FLOATS, 1e-5);
}

const struct benchmark tuned_arithmetic[] = {
    {"divergent", "mandelbrot", mandelbrot},
    {"divergent", "binary-search", binary_search},
    {"float-maths", "black-scholes", black_scholes},
    {"float-maths", "nbody", nbody},
    {"double-maths", "lennard-jones", lennard_jones},
    {"double-maths", "haversine", haversine},
    {"hashing", "sha256", sha256},
    {"hashing", "philox", philox},
    {"cpu-style", "fir-wide", fir_wide},
    {0},
};
