/* Compares transforms with the sums that define them, in long doubles, with the kernels for CPUs and those for GPUs.
 * The error may grow as the logarithm of the length. With an argument, more and longer lengths are tried. */
#include "fixture.h"
#include "support/random.h"
#include "vec/context.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MARGIN_VALUE = 77, ALL_BINS_UP_TO = 70, SAMPLED_BINS = 12 };

struct trial {
    anycl_ctx *ctx;
    bool has_doubles, is_real;
    size_t sides[3], runs;
    uint64_t random;
};

/* A slice, which has `margin` elements on either side. Reals and complex numbers are both kept as reals. */
struct sample {
    void *whole, *vector;
    size_t reals, margin_reals;
};

static size_t size_of(const struct trial *trial)
{
    return trial->sides[0] * trial->sides[1] * trial->sides[2];
}

static size_t spectrum_columns(const struct trial *trial)
{
    return trial->is_real ? trial->sides[2] / 2 + 1 : trial->sides[2];
}

static struct sample new_sample(const struct trial *trial, bool is_real, size_t count, const double *reals)
{
    size_t margin = 2 + trial->runs % 2, parts = is_real ? 1 : 2;
    int type = (is_real ? ANYCL__TYPE_f32 : ANYCL__TYPE_c32) + trial->has_doubles;
    struct sample sample = {anycl__new(trial->ctx, type, count + 2 * margin, ANYCL__HERE), NULL, count * parts,
                            margin * parts};
    sample.vector = anycl__slice(sample.whole, margin, count, ANYCL__HERE);
    void *mapped = anycl__map(sample.whole, ANYCL__HERE);
    assert_working(trial->ctx);
    for (size_t i = 0; i < sample.reals + 2 * sample.margin_reals; i++) {
        double value = reals && i - sample.margin_reals < sample.reals ? reals[i - sample.margin_reals] : MARGIN_VALUE;
        if (trial->has_doubles)
            ((double *)mapped)[i] = value;
        else
            ((float *)mapped)[i] = (float)value;
    }
    anycl__unmap(sample.whole, ANYCL__HERE);
    return sample;
}

/* The result is for free(). */
static double *download(const struct trial *trial, struct sample sample)
{
    const void *mapped = anycl__map(sample.whole, ANYCL__HERE);
    assert_working(trial->ctx);
    double *reals = calloc(sample.reals + 1, sizeof *reals);
    for (size_t i = 0; i < sample.reals + 2 * sample.margin_reals; i++) {
        double value = trial->has_doubles ? ((const double *)mapped)[i] : ((const float *)mapped)[i];
        if (i - sample.margin_reals < sample.reals)
            reals[i - sample.margin_reals] = value;
        else
            assert_true(value == MARGIN_VALUE);
    }
    anycl__unmap(sample.whole, ANYCL__HERE);
    return reals;
}

static void free_sample(struct sample sample)
{
    anycl__free(sample.vector);
    anycl__free(sample.whole);
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define DEFINE_RUNNER(name, FFT, output_type, input_type) \
    static void name(const size_t *sides, void *output, const void *input) \
    { \
        if (sides[0] > 1) \
            FFT##_3D((output_type *)output, (const input_type *)input, sides[0], sides[1], sides[2]); \
        else if (sides[1] > 1) \
            FFT##_2D((output_type *)output, (const input_type *)input, sides[1], sides[2]); \
        else \
            FFT((output_type *)output, (const input_type *)input, sides[2]); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_RUNNER(forward_32, ANYCL_FFT, anycl_c32, anycl_c32)
DEFINE_RUNNER(forward_64, ANYCL_FFT, anycl_c64, anycl_c64)
DEFINE_RUNNER(inverse_32, ANYCL_IFFT, anycl_c32, anycl_c32)
DEFINE_RUNNER(inverse_64, ANYCL_IFFT, anycl_c64, anycl_c64)
DEFINE_RUNNER(real_forward_32, ANYCL_REAL_FFT, anycl_c32, anycl_f32)
DEFINE_RUNNER(real_forward_64, ANYCL_REAL_FFT, anycl_c64, anycl_f64)
DEFINE_RUNNER(real_inverse_32, ANYCL_REAL_IFFT, anycl_f32, anycl_c32)
DEFINE_RUNNER(real_inverse_64, ANYCL_REAL_IFFT, anycl_f64, anycl_c64)
/* clang-format on */

static void run(const struct trial *trial, bool is_inverse, struct sample output, struct sample input)
{
    static void (*const runners[])(const size_t *, void *,
                                   const void *) = {forward_32,      forward_64,      inverse_32,      inverse_64,
                                                    real_forward_32, real_forward_64, real_inverse_32, real_inverse_64};
    runners[4 * trial->is_real + 2 * is_inverse + trial->has_doubles](trial->sides, output.vector, input.vector);
}

struct wide {
    long double re, im;
};

static struct wide times(struct wide a, struct wide b)
{
    return (struct wide){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Each is a product of two that come from the C library. */
static struct wide *new_roots(size_t order)
{
    struct wide *roots = calloc(order, sizeof *roots);
    for (size_t k = 0; k < order; k++) {
        long double angle = -2 * M_PIl * (long double)k / (long double)order;
        roots[k] = k < 256 || k % 256 == 0 ? (struct wide){cosl(angle), sinl(angle)}
                                           : times(roots[k % 256], roots[k - k % 256]);
    }
    return roots;
}

static struct wide sum_for_bin(const struct trial *trial, struct wide *const roots[3], const double *signal,
                               const size_t bin[3])
{
    const size_t *sides = trial->sides;
    struct wide sum = {0, 0};
    for (size_t line = 0; line < sides[0] * sides[1]; line++) {
        struct wide row = {0, 0};
        for (size_t column = 0, power = 0; column < sides[2]; column++, signal += 2 - trial->is_real) {
            struct wide root = roots[2][power];
            double im = trial->is_real ? 0 : signal[1];
            row.re += signal[0] * root.re - im * root.im;
            row.im += signal[0] * root.im + im * root.re;
            power += power + bin[2] < sides[2] ? bin[2] : bin[2] - sides[2];
        }
        row = times(
            row, times(roots[0][line / sides[1] * bin[0] % sides[0]], roots[1][line % sides[1] * bin[1] % sides[1]]));
        sum = (struct wide){sum.re + row.re, sum.im + row.im};
    }
    return sum;
}

/* The signal's reals have a mean square of 1/3. */
static double error_of_spectrum(struct trial *trial, const double *signal, const double *spectrum)
{
    const size_t *sides = trial->sides;
    struct wide *const roots[] = {new_roots(sides[0]), new_roots(sides[1]), new_roots(sides[2])};
    size_t columns = spectrum_columns(trial), bins = sides[0] * sides[1] * columns, parts = 2 - trial->is_real;
    size_t samples = bins > ALL_BINS_UP_TO ? SAMPLED_BINS : bins;
    long double squares = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        size_t run = next_random(&trial->random) % trial->runs,
               index = samples < bins ? next_random(&trial->random) % bins : sample;
        const size_t bin[] = {index / columns / sides[1], index / columns % sides[1], index % columns};
        struct wide sum = sum_for_bin(trial, roots, signal + run * size_of(trial) * parts, bin);
        const double *found = spectrum + 2 * (run * bins + index);
        squares += powl(found[0] - sum.re, 2) + powl(found[1] - sum.im, 2);
    }
    for (int axis = 0; axis < 3; axis++)
        free(roots[axis]);
    return sqrt((double)squares * 3 / (double)(samples * size_of(trial) * parts));
}

static double difference(const double *a, const double *b, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(3 * squares / (double)count);
}

static void expect_small(const struct trial *trial, double error, double factor, const char *what)
{
    double units = error / (trial->has_doubles ? DBL_EPSILON : FLT_EPSILON);
    if (!(units <= factor * (1.5 + 0.2 * log2((double)size_of(trial)))))
        fail_msg("%s of %lu runs of %lu by %lu by %lu %s %s is off by %g units", what, (unsigned long)trial->runs,
                 (unsigned long)trial->sides[0], (unsigned long)trial->sides[1], (unsigned long)trial->sides[2],
                 trial->is_real ? "real" : "complex", trial->has_doubles ? "doubles" : "floats", units);
}

/* The complex inverse is in place. No other transform may change its input. */
static void check(struct trial *trial)
{
    size_t count = size_of(trial) * trial->runs, reals = count * (2 - trial->is_real);
    double *plain = calloc(reals, sizeof *plain);
    for (size_t i = 0; i < reals; i++)
        plain[i] = (double)(next_random(&trial->random) >> 40) * 0x1p-23 - 1;
    struct sample signal = new_sample(trial, trial->is_real, count, plain),
                  back = new_sample(trial, trial->is_real, trial->is_real ? count : 0, NULL);
    struct sample spectrum = new_sample(trial, false, count / trial->sides[2] * spectrum_columns(trial), NULL);
    run(trial, false, spectrum, signal);
    double *found = download(trial, spectrum), *kept = download(trial, signal);
    assert_true(difference(kept, plain, reals) == 0);
    expect_small(trial, error_of_spectrum(trial, plain, found), 1, "the transform");
    run(trial, true, trial->is_real ? back : spectrum, spectrum);
    double *returned = download(trial, trial->is_real ? back : spectrum), *afterwards = download(trial, spectrum);
    expect_small(trial, difference(returned, plain, reals), 1.5, "the inverse");
    assert_true(!trial->is_real || difference(found, afterwards, spectrum.reals) == 0);
    double *const arrays[] = {plain, found, kept, returned, afterwards};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free_sample(signal);
    free_sample(spectrum);
    free_sample(back);
}

static bool is_thorough;

/* Unless it is thorough, the four kinds take turns. */
static void check_shape(anycl_ctx *ctx, size_t layers, size_t rows, size_t columns, size_t runs)
{
    static unsigned turn;
    uint64_t random = ++turn;
    unsigned chosen = (unsigned)(next_random(&random) >> 40) % 4;
    for (unsigned kind = 0; kind < 4; kind++) {
        if (is_thorough || layers * rows * columns * runs < 1000 || kind == chosen)
            check(&(struct trial){ctx, kind & 1, kind & 2, {layers, rows, columns}, runs, random});
    }
}

static void check_lengths(anycl_ctx *ctx)
{
    static const size_t lengths[] = {97,   121,  127,  143,  169,  243,   625,   1000,  1009,
                                     2018, 2401, 3721, 4097, 6561, 10000, 15015, 32771, 100000};
    static const size_t longer[] = {65537, 226981, 531441, 1000000, 1000003, 2985984};
    for (size_t length = 1; length <= (is_thorough ? 600 : ALL_BINS_UP_TO); length++)
        check_shape(ctx, 1, 1, length, length % 3 ? 1 + length % 2 : 9 + length % 2);
    for (size_t length = 2; length <= (is_thorough ? 1 << 22 : 1 << 15); length *= 2) {
        check_shape(ctx, 1, 1, length, 2);
        check_shape(ctx, 1, 1, length, 5000 / length + 1);
    }
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        check_shape(ctx, 1, 1, lengths[i], lengths[i] < 1024 ? 10 : 1);
    for (size_t i = 0; is_thorough && i < sizeof longer / sizeof *longer; i++)
        check_shape(ctx, 1, 1, longer[i], 1);
}

/* Axes of one stage and of several, and of Bluestein's algorithm; and more runs than a wave has. */
static void check_grids(anycl_ctx *ctx)
{
    static const size_t shapes[][4] = {
        {1, 2, 1, 2},    {1, 3, 5, 2},     {1, 4, 6, 2},    {1, 16, 16, 3},   {1, 67, 10, 2},  {1, 6, 67, 1},
        {1, 2048, 9, 2}, {1, 1500, 18, 1}, {1, 8192, 2, 1}, {1, 128, 512, 1}, {2, 1, 1, 1},    {2, 3, 4, 2},
        {5, 1, 7, 3},    {16, 32, 8, 2},   {71, 6, 10, 1},  {1, 12, 20, 300}, {1, 1, 101, 700}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        check_shape(ctx, shapes[i][0], shapes[i][1], shapes[i][2], shapes[i][3]);
}

static void with_the_devices_kernels(void **state)
{
    check_lengths(*state);
    check_grids(*state);
    check(&(struct trial){*state, false, false, {1, 1, 1331 * 841}, 1, 1}); /* three stages */
}

static void with_the_kernels_for_gpus(void **state)
{
    if (((anycl_ctx *)*state)->family == FAMILY_GPU)
        return;
    anycl_ctx *ctx = anycl_open(0, NULL);
    assert_working(ctx);
    ctx->family = FAMILY_GPU;
    setenv("ANYCL_PLAN", "scalar", true);
    check_lengths(ctx);
    check_grids(ctx);
    anycl_close(ctx);
}

/* clang-format off */
static void mistakes_change_nothing(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_c32 *z = anycl_new_c32(ctx, 12), *shorter = anycl_new_c32(ctx, 8), *none = anycl_new_c32(ctx, 0);
    anycl_f32 *x = anycl_new_f32(ctx, 12);
    anycl_set(z, 0, 1);
    anycl_set(x, 0, 1);
    ASSERT_FAILS(ctx, "the length 5 does not divide the 12 elements of 'z'", ANYCL_FFT(z, z, 5));
    ASSERT_FAILS(ctx, "the length 0 does not divide", ANYCL_IFFT(z, z, 0));
    ASSERT_FAILS(ctx, "does not divide", ANYCL_FFT(z, z, -4));
    ASSERT_FAILS(ctx, "the shape 4 by 4 does not divide", ANYCL_FFT_2D(z, z, 4, 4));
    ASSERT_FAILS(ctx, "unequal lengths", ANYCL_FFT(shorter, z, 4));
    ASSERT_FAILS(ctx, "'z' has 12 elements and needs 8", ANYCL_REAL_FFT(z, x, 6));
    ASSERT_FAILS(ctx, "'shorter' has 8 elements and needs 9", ANYCL_REAL_IFFT(x, shorter, 4));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_FFT(anycl_slice(z, 1, 8), anycl_slice(z, 0, 8), 8));
    ANYCL_FFT(none, none, 0);
    ANYCL_FFT(none, none, 8);
    assert_true(anycl_get(z, 0) == 1 && anycl_get(z, 1) == 0 && anycl_get(shorter, 0) == 0 && anycl_get(x, 0) == 1);
    assert_working(ctx);
}
/* clang-format on */

int main(int argc, char **argv)
{
    (void)argv;
    is_thorough = argc > 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(mistakes_change_nothing),
                                       cmocka_unit_test(with_the_devices_kernels),
                                       cmocka_unit_test(with_the_kernels_for_gpus)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
