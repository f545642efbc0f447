/* The held-out kernels that mostly compute: from divergent loops to those written for CPUs. */
#include "kernels/suite.h"

#include <math.h>

static float march_ray(float dx, float dy)
{
    float dz = 1 / sqrtf(dx * dx + dy * dy + 1), t = 0;
    for (int i = 0; i < 64; i++) {
        float x = 0.3f + t * dx * dz, y = 2 + t * dy * dz, z = t * dz;
        x -= 4 * floorf(x / 4) + 2;
        z -= 4 * floorf(z / 4) + 2;
        float gap = fminf(sqrtf(x * x + y * y + z * z) - 1, y + 1);
        if (gap < 0.001f || t > 40)
            break;
        t += gap;
    }
    return t;
}

static void ray_march(struct workload *w)
{
    enum { WIDTH = 480, HEIGHT = 270 };
    float *depths = new_array(w, WIDTH * HEIGHT, sizeof *depths);
    LAUNCH(w, "march", range_2d(WIDTH, HEIGHT, 8, 8), ARRAY(depths), INT(WIDTH), INT(HEIGHT));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            depths[y * WIDTH + x] = march_ray((x - 0.5f * WIDTH) / HEIGHT, (0.25f * HEIGHT - y) / HEIGHT);
    check(w, depths, CHECK_FLOATS, 1e-3);
    excuse_share(w, depths, 0.001);
}

static void fourier_sum(struct workload *w)
{
    enum { N = 1 << 14, WAVES = 128 };
    float *x = random_floats(w, N, -1, 1), *y = random_floats(w, N, -1, 1), *z = random_floats(w, N, -1, 1);
    float (*waves)[4] = (void *)random_floats(w, 4 * WAVES, -4, 4);
    float *real = new_array(w, N, sizeof *real), *imaginary = new_array(w, N, sizeof *imaginary);
    LAUNCH(w, "sum_waves", range_1d(N, 256), ARRAY(x), ARRAY(y), ARRAY(z), ARRAY(waves), ARRAY(real), ARRAY(imaginary),
           INT(WAVES));
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < WAVES; k++) {
            float phase = 2 * (float)M_PI * (waves[k][0] * x[i] + waves[k][1] * y[i] + waves[k][2] * z[i]);
            real[i] += waves[k][3] * cosf(phase);
            imaginary[i] += waves[k][3] * sinf(phase);
        }
    }
    check(w, real, CHECK_FLOATS, 1e-3);
    check(w, imaginary, CHECK_FLOATS, 1e-3);
}

static void mixture(struct workload *w)
{
    enum { N = 200000, COMPONENTS = 8 };
    double *samples = random_doubles(w, N, -6, 6), *weights = random_doubles(w, COMPONENTS, 0.05, 0.2);
    double *means = random_doubles(w, COMPONENTS, -5, 5), *deviations = random_doubles(w, COMPONENTS, 0.5, 2);
    double *out = new_array(w, N, sizeof *out);
    LAUNCH(w, "log_likelihood", range_1d(N, 64), ARRAY(samples), ARRAY(weights), ARRAY(means), ARRAY(deviations),
           ARRAY(out), INT(COMPONENTS), INT(N));
    for (int i = 0; i < N; i++) {
        double density = 0;
        for (int c = 0; c < COMPONENTS; c++) {
            double z = (samples[i] - means[c]) / deviations[c];
            density += weights[c] * exp(-z * z / 2) / (deviations[c] * sqrt(2 * M_PI));
        }
        out[i] = log(density);
    }
    check(w, out, CHECK_DOUBLES, 1e-13);
}

static void hash_records(struct workload *w)
{
    enum { N = 400000, WORDS = 6, BUCKETS = 100003 };
    uint32_t *records = random_words(w, N * WORDS), *buckets = new_array(w, N, sizeof *buckets);
    LAUNCH(w, "hash_records", range_1d(N, 128), ARRAY(records), ARRAY(buckets), INT(WORDS), INT(BUCKETS), INT(N));
    for (int i = 0; i < N; i++) {
        uint64_t hash = WORDS;
        for (int k = 0; k < WORDS; k++) {
            hash ^= records[i * WORDS + k] * UINT64_C(0x9E3779B97F4A7C15);
            hash = (hash << 27 | hash >> 37) * 5 + 0x52DCE729;
        }
        hash = (hash ^ hash >> 33) * UINT64_C(0xFF51AFD7ED558CCD);
        hash = (hash ^ hash >> 33) * UINT64_C(0xC4CEB9FE1A85EC53);
        buckets[i] = (uint32_t)(hash >> 32) % BUCKETS;
    }
    check(w, buckets, CHECK_INTS, 0);
}

static void blend_rgba(struct workload *w)
{
    enum { WIDTH = 1920, HEIGHT = 1080, N = WIDTH * HEIGHT };
    uint8_t *front = (void *)random_words(w, N), *back = new_picture(w, WIDTH, HEIGHT, 4), *out = new_array(w, N, 4);
    LAUNCH(w, "blend", range_2d(WIDTH, HEIGHT, 0, 0), ARRAY(front), ARRAY(back), ARRAY(out), FLOAT(0.8f), INT(WIDTH));
    for (int i = 0; i < 4 * N; i++) {
        float alpha = front[i | 3] * 0.8f / 255;
        out[i] = (uint8_t)((i % 4 == 3 ? 255 : front[i]) * alpha + back[i] * (1 - alpha) + 0.5f);
    }
    check(w, out, CHECK_BYTES, 1);
}

static void bilateral(struct workload *w)
{
    enum { WIDTH = 640, HEIGHT = 360, N = WIDTH * HEIGHT };
    const uint8_t *picture = new_picture(w, WIDTH, HEIGHT, 1);
    float *in = new_array(w, N, sizeof *in), *out = new_array(w, N, sizeof *out);
    for (int i = 0; i < N; i++)
        in[i] = picture[i] / 255.0f;
    LAUNCH(w, "bilateral", range_2d(WIDTH, HEIGHT, 32, 8), ARRAY(in), ARRAY(out), FLOAT(0.2f), FLOAT(50), INT(WIDTH),
           INT(HEIGHT));
    for (int i = 0; i < N; i++) {
        float sum = 0, total = 0;
        for (int tap = 0; tap < 25; tap++) {
            int dx = tap % 5 - 2, dy = tap / 5 - 2;
            float value =
                in[clamp_int(i / WIDTH + dy, 0, HEIGHT - 1) * WIDTH + clamp_int(i % WIDTH + dx, 0, WIDTH - 1)];
            float weight = expf(-0.2f * (dx * dx + dy * dy) - 50 * (value - in[i]) * (value - in[i]));
            sum += weight * value;
            total += weight;
        }
        out[i] = sum / total;
    }
    check(w, out, CHECK_FLOATS, 1e-5);
}

static void nearest_centre(struct workload *w)
{
    enum { N = 1 << 17, CENTRES = 32, FEATURES = 8, BLOCK = 512 };
    float *points = random_floats(w, (size_t)N * FEATURES, -1, 1),
          *centres = random_floats(w, (size_t)CENTRES * FEATURES, -1, 1);
    float *out = new_array(w, N, sizeof *out);
    LAUNCH(w, "nearest", range_1d(N / BLOCK, 1), ARRAY(points), ARRAY(centres), ARRAY(out), INT(CENTRES), INT(BLOCK));
    for (int i = 0; i < N; i++) {
        out[i] = INFINITY;
        for (int c = 0; c < CENTRES; c++) {
            float sum = 0;
            for (int f = 0; f < FEATURES; f++) {
                float gap = points[i * FEATURES + f] - centres[c * FEATURES + f];
                sum += gap * gap;
            }
            out[i] = fminf(out[i], sum);
        }
    }
    check(w, out, CHECK_FLOATS, 1e-5);
}

const struct benchmark held_out_arithmetic[] = {
    {"divergent", "ray-march", ray_march},
    {"float-maths", "fourier-sum", fourier_sum},
    {"double-maths", "mixture", mixture},
    {"hashing", "hash-records", hash_records},
    {"vector-types", "blend-rgba", blend_rgba},
    {"image", "bilateral", bilateral},
    {"cpu-style", "nearest-centre", nearest_centre},
    {0},
};
