/* Compares reductions into vectors, operators of one's own, segmented scans and selection with plain C, on seeded data
 * of lengths from 0 upwards, with the kernels for CPUs and those for GPUs. Each operation and type is a program to
 * compile, so by default each operation takes two of the types. With the argument `all` it takes all, and with a
 * type's number that one. */
#include "fixture.h"
#include "support/random.h"
#include "vec/context.h"
#include "vec/generator/type.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum operation {
    SUM_ROWS,
    SUM_COLUMNS,
    REDUCE_ROWS,
    REDUCE_COLUMNS,
    SUM_BY,
    REDUCE_BY,
    SUM,
    REDUCE,
    SCAN,
    SCAN_WITH,
    SCAN_BY_KEY,
    SCAN_BY_KEY_WITH,
    SELECT,
    /* Of reals alone. */
    MIN_ROWS,
    MAX_ROWS,
    ARGMIN_ROWS,
    ARGMAX_ROWS,
    MIN_COLUMNS,
    MAX_COLUMNS,
    ARGMIN_COLUMNS,
    ARGMAX_COLUMNS,
    MIN_BY,
    MAX_BY,
    HISTOGRAM,
    OPERATION_COUNT
};

enum { TYPE_COUNT = 12, MARGIN = 3, MARGIN_VALUE = 77 };

struct arguments {
    void *output, *input;
    anycl_i32 *keys;
    union anycl__value result;
    size_t count;
};

/* The operator keeps the last value that is not 0, so it does not commute. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_FOR_NUMBERS(type, number) \
    static void run_##type(enum operation operation, struct arguments *arguments) \
    { \
        anycl_##type *y = arguments->output, *x = arguments->input; \
        const anycl_i32 *keys = arguments->keys; \
        number *result = (number *)&arguments->result; \
        switch (operation) { \
        case SUM_ROWS: ANYCL_SUM_ROWS(y, x, x); break; \
        case SUM_COLUMNS: ANYCL_SUM_COLUMNS(y, x, x); break; \
        case REDUCE_ROWS: ANYCL_REDUCE_ROWS(y, b != 0 ? b : a, 0, x, x); break; \
        case REDUCE_COLUMNS: ANYCL_REDUCE_COLUMNS(y, b != 0 ? b : a, 0, x, x); break; \
        case SUM_BY: ANYCL_SUM_BY(y, keys, x, x); break; \
        case REDUCE_BY: ANYCL_REDUCE_BY(y, keys, b != 0 ? b : a, 0, x, x); break; \
        case SUM: ANYCL_SUM(result, x, x); break; \
        case REDUCE: ANYCL_REDUCE(result, b != 0 ? b : a, 0, x, x); break; \
        case SCAN: ANYCL_EXCLUSIVE_SCAN(y, x); break; \
        case SCAN_WITH: ANYCL_INCLUSIVE_SCAN_WITH(y, b != 0 ? b : a, 0, x); break; \
        case SCAN_BY_KEY: ANYCL_INCLUSIVE_SCAN_BY_KEY(y, keys, x); break; \
        case SCAN_BY_KEY_WITH: ANYCL_EXCLUSIVE_SCAN_BY_KEY_WITH(y, keys, b != 0 ? b : a, 0, x); break; \
        default: ANYCL_SELECT(&arguments->count, y, keys % 3 != 1, x, keys, x); \
        } \
    }
#define DEFINE_FOR_REALS(type) \
    static void run_real_##type(enum operation operation, struct arguments *arguments) \
    { \
        anycl_##type *y = arguments->output, *x = arguments->input; \
        const anycl_i32 *keys = arguments->keys; \
        anycl_i32 *indices = arguments->output; \
        switch (operation) { \
        case MIN_ROWS: ANYCL_MIN_ROWS(y, x, x); break; \
        case MAX_ROWS: ANYCL_MAX_ROWS(y, x, x); break; \
        case ARGMIN_ROWS: ANYCL_ARGMIN_ROWS(indices, x, x); break; \
        case ARGMAX_ROWS: ANYCL_ARGMAX_ROWS(indices, x, x); break; \
        case MIN_COLUMNS: ANYCL_MIN_COLUMNS(y, x, x); break; \
        case MAX_COLUMNS: ANYCL_MAX_COLUMNS(y, x, x); break; \
        case ARGMIN_COLUMNS: ANYCL_ARGMIN_COLUMNS(indices, x, x); break; \
        case ARGMAX_COLUMNS: ANYCL_ARGMAX_COLUMNS(indices, x, x); break; \
        case MIN_BY: ANYCL_MIN_BY(y, keys, x, x); break; \
        case MAX_BY: ANYCL_MAX_BY(y, keys, x, x); break; \
        default: ANYCL_HISTOGRAM(y, keys + 0.5f, keys); \
        } \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define DEFINE_BOTH(type, number) DEFINE_FOR_NUMBERS(type, number) DEFINE_FOR_REALS(type)
DEFINE_BOTH(i8, int8_t) DEFINE_BOTH(u8, uint8_t) DEFINE_BOTH(i16, int16_t) DEFINE_BOTH(u16, uint16_t)
DEFINE_BOTH(i32, int32_t) DEFINE_BOTH(u32, uint32_t) DEFINE_BOTH(i64, int64_t) DEFINE_BOTH(u64, uint64_t)
DEFINE_BOTH(f32, float) DEFINE_BOTH(f64, double)
DEFINE_FOR_NUMBERS(c32, float _Complex) DEFINE_FOR_NUMBERS(c64, double _Complex)
/* clang-format on */

#define LIST_RUNNER(type, number, prefix) [ANYCL__TYPE_##type] = prefix##type,
            typedef void runner(enum operation operation, struct arguments *arguments);
static runner *const runners[] = {ANYCL__VECTOR_TYPES(LIST_RUNNER, run_)};
static runner *const real_runners[] = {ANYCL__REAL_TYPES(LIST_RUNNER, run_real_)};

/* A number of any type. Floats are small and whole, so that their sums are exact in any order. */
struct number {
    uint64_t re, im;
};

struct trial {
    anycl_ctx *ctx;
    enum operation operation;
    int type;
    size_t rows, columns; /* by key: the number of keys, and that of elements for each */
    uint64_t random;
};

/* A slice at an odd offset, and what plain C says that it holds. */
struct sample {
    int type;
    size_t count;
    void *whole, *vector;
    struct number *storage, *plain;
};

/* INT64_MAX and INT64_MIN stand for the infinities. */
static double real_of(uint64_t bits)
{
    return (int64_t)bits == INT64_MAX ? INFINITY : (int64_t)bits == INT64_MIN ? -INFINITY : (double)(int64_t)bits;
}

static union anycl__value encode(int type, struct number number)
{
    union anycl__value value = {number.re};
    if (has_double_parts(type))
        memcpy(&value, (double[]){real_of(number.re), real_of(number.im)}, 2 * sizeof(double));
    else if (anycl__vec_type(type)->is_floating)
        memcpy(&value, (float[]){(float)real_of(number.re), (float)real_of(number.im)}, 2 * sizeof(float));
    return value;
}

static struct number random_number(struct trial *trial, int type)
{
    uint64_t bits = next_random(&trial->random);
    if (bits >> 62 == 0)
        return (struct number){0, 0};
    if (anycl__vec_type(type)->is_floating)
        return (struct number){bits % 17 - 8, anycl__vec_type(type)->complex_name ? (bits >> 32) % 17 - 8 : 0};
    bits = next_random(&trial->random);
    return (struct number){anycl__vec_load(type, &bits).integer, 0};
}

static struct sample new_sample(struct trial *trial, int type, size_t count)
{
    struct sample sample = {type, count, .whole = anycl__new(trial->ctx, type, count + 2 * MARGIN, ANYCL__HERE)};
    sample.vector = anycl__slice(sample.whole, MARGIN, count, ANYCL__HERE);
    sample.storage = calloc(count + 2 * MARGIN, sizeof *sample.storage);
    sample.plain = sample.storage + MARGIN;
    for (size_t i = 0; i < count + 2 * MARGIN; i++)
        sample.storage[i] =
            i >= MARGIN && i < MARGIN + count ? random_number(trial, type) : (struct number){MARGIN_VALUE, 0};
    return sample;
}

static void upload(const struct trial *trial, const struct sample *sample)
{
    char *bytes = anycl__map(sample->whole, ANYCL__HERE);
    assert_working(trial->ctx);
    for (size_t i = 0; i < sample->count + 2 * MARGIN; i++)
        anycl__vec_store(sample->type, encode(sample->type, sample->storage[i]),
                         bytes + i * anycl__vec_type(sample->type)->size);
    anycl__unmap(sample->whole, ANYCL__HERE);
}

static void expect(const struct trial *trial, int type, const void *found, struct number plain, size_t index)
{
    union anycl__value value = encode(type, plain);
    const void *bytes = &value;
    if (memcmp(found, bytes, anycl__vec_type(type)->size) != 0)
        fail_msg("operation %d on type %d is wrong at %ld, with %lu by %lu", trial->operation, trial->type, (long)index,
                 (unsigned long)trial->rows, (unsigned long)trial->columns);
}

static void finish_sample(const struct trial *trial, const struct sample *sample, bool compares)
{
    const char *bytes = anycl__map(sample->whole, ANYCL__HERE);
    assert_working(trial->ctx);
    for (size_t i = 0; compares && i < sample->count + 2 * MARGIN; i++)
        expect(trial, sample->type, bytes + i * anycl__vec_type(sample->type)->size, sample->storage[i], i - MARGIN);
    anycl__free(sample->vector);
    anycl__free(sample->whole);
    free(sample->storage);
}

enum role { ALONG_ROWS, ALONG_COLUMNS, BY_KEY, WHOLE, RUNNING, SEGMENTED, SELECTING };

static const struct {
    enum role role;
    int combiner;
    bool is_exclusive;
} meanings[] = {
    [SUM_ROWS] = {ALONG_ROWS, ANYCL__SUM, false},
    [SUM_COLUMNS] = {ALONG_COLUMNS, ANYCL__SUM, false},
    [REDUCE_ROWS] = {ALONG_ROWS, ANYCL__OWN_OPERATOR, false},
    [REDUCE_COLUMNS] = {ALONG_COLUMNS, ANYCL__OWN_OPERATOR, false},
    [SUM_BY] = {BY_KEY, ANYCL__SUM, false},
    [REDUCE_BY] = {BY_KEY, ANYCL__OWN_OPERATOR, false},
    [SUM] = {WHOLE, ANYCL__SUM, false},
    [REDUCE] = {WHOLE, ANYCL__OWN_OPERATOR, false},
    [SCAN] = {RUNNING, ANYCL__SUM, true},
    [SCAN_WITH] = {RUNNING, ANYCL__OWN_OPERATOR, false},
    [SCAN_BY_KEY] = {SEGMENTED, ANYCL__SUM, false},
    [SCAN_BY_KEY_WITH] = {SEGMENTED, ANYCL__OWN_OPERATOR, true},
    [SELECT] = {SELECTING, 0, false},
    [MIN_ROWS] = {ALONG_ROWS, ANYCL__MIN, false},
    [MAX_ROWS] = {ALONG_ROWS, ANYCL__MAX, false},
    [ARGMIN_ROWS] = {ALONG_ROWS, ANYCL__ARGMIN, false},
    [ARGMAX_ROWS] = {ALONG_ROWS, ANYCL__ARGMAX, false},
    [MIN_COLUMNS] = {ALONG_COLUMNS, ANYCL__MIN, false},
    [MAX_COLUMNS] = {ALONG_COLUMNS, ANYCL__MAX, false},
    [ARGMIN_COLUMNS] = {ALONG_COLUMNS, ANYCL__ARGMIN, false},
    [ARGMAX_COLUMNS] = {ALONG_COLUMNS, ANYCL__ARGMAX, false},
    [MIN_BY] = {BY_KEY, ANYCL__MIN, false},
    [MAX_BY] = {BY_KEY, ANYCL__MAX, false},
    [HISTOGRAM] = {BY_KEY, ANYCL__SUM, false},
};

static bool finds_an_index(const struct trial *trial)
{
    return meanings[trial->operation].combiner == ANYCL__ARGMIN || meanings[trial->operation].combiner == ANYCL__ARGMAX;
}

static bool seeks_least(const struct trial *trial)
{
    return meanings[trial->operation].combiner == ANYCL__MIN || meanings[trial->operation].combiner == ANYCL__ARGMIN;
}

static bool beats(const struct trial *trial, struct number a, struct number b)
{
    uint64_t flip = anycl__vec_type(trial->type)->is_signed ? 1ULL << 63 : 0;
    return seeks_least(trial) ? (a.re ^ flip)<(b.re ^ flip) : (a.re ^ flip)>(b.re ^ flip);
}

static struct number combine(const struct trial *trial, struct number a, struct number b)
{
    if (meanings[trial->operation].combiner == ANYCL__SUM)
        return (struct number){a.re + b.re, a.im + b.im};
    if (meanings[trial->operation].combiner == ANYCL__OWN_OPERATOR)
        return b.re || b.im ? b : a;
    return beats(trial, b, a) ? b : a;
}

static struct number identity(const struct trial *trial)
{
    const struct element_type *type = anycl__vec_type(trial->type);
    uint64_t greatest = type->is_floating ? INT64_MAX : UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
    if (meanings[trial->operation].combiner == ANYCL__SUM || meanings[trial->operation].combiner == ANYCL__OWN_OPERATOR)
        return (struct number){0, 0};
    return (struct number){seeks_least(trial) ? greatest : type->is_signed ? ~greatest : 0, 0};
}

static struct number reduce_plainly(const struct trial *trial, const struct number *numbers, size_t length, size_t step)
{
    struct number total = identity(trial);
    uint64_t best = length ? 0 : UINT64_MAX;
    for (size_t i = 0; i < length; i++) {
        best = beats(trial, numbers[i * step], total) ? i : best;
        total = combine(trial, total, numbers[i * step]);
    }
    return finds_an_index(trial) ? (struct number){best, 0} : total;
}

/* Returns how many are selected. */
static size_t run_plainly(const struct trial *trial, struct sample *output, const struct number *input,
                          const struct number *keys)
{
    enum role role = meanings[trial->operation].role;
    size_t count = trial->rows * trial->columns, kept = 0;
    for (size_t i = 0; role <= ALONG_COLUMNS && i < output->count; i++)
        output->plain[i] = role == ALONG_ROWS
                               ? reduce_plainly(trial, input + i * trial->columns, trial->columns, 1)
                               : reduce_plainly(trial, input + (count ? i : 0), trial->rows, trial->columns);
    struct number total = {0, 0};
    for (size_t i = 0; i < count; i++) {
        if (role == BY_KEY) {
            output->plain[keys[i].re] = combine(trial, output->plain[keys[i].re],
                                                trial->operation == HISTOGRAM ? (struct number){1, 0} : input[i]);
        } else if (role == SELECTING && keys[i].re % 3 != 1) {
            output->plain[kept++] = input[i];
        } else if (role == RUNNING || role == SEGMENTED) {
            struct number before = role == SEGMENTED && i > 0 && keys[i].re != keys[i - 1].re ? identity(trial) : total;
            total = combine(trial, before, input[i]);
            output->plain[i] = meanings[trial->operation].is_exclusive ? before : total;
        }
    }
    return kept;
}

/* Keys come in runs, some of them long. Every other scan is in place. */
static void check(struct trial *trial)
{
    enum role role = meanings[trial->operation].role;
    size_t count = trial->rows * trial->columns;
    struct sample input = new_sample(trial, trial->type, count), keys = new_sample(trial, ANYCL__TYPE_i32, count);
    struct sample output = new_sample(trial, finds_an_index(trial) ? ANYCL__TYPE_i32 : trial->type,
                                      role == ALONG_ROWS || role == BY_KEY ? trial->rows
                                      : role == ALONG_COLUMNS              ? trial->columns
                                                                           : count);
    for (size_t i = 0; i < count; i++) {
        bool goes_on = i > 0 && next_random(&trial->random) % (i < count / 2 ? 2 : trial->columns) != 0;
        keys.plain[i].re = goes_on ? keys.plain[i - 1].re : next_random(&trial->random) % trial->rows;
    }
    bool is_in_place = (role == RUNNING || role == SEGMENTED) && count % 2;
    if (is_in_place)
        memcpy(output.plain, input.plain, count * sizeof *input.plain);
    upload(trial, &input);
    upload(trial, &keys);
    upload(trial, &output);
    struct arguments arguments = {output.vector, is_in_place ? output.vector : input.vector, .keys = keys.vector};
    (trial->operation < MIN_ROWS ? runners : real_runners)[trial->type](trial->operation, &arguments);
    assert_working(trial->ctx);
    assert_int_equal(arguments.count, run_plainly(trial, &output, input.plain, keys.plain));
    if (role == WHOLE)
        expect(trial, trial->type, &arguments.result, reduce_plainly(trial, input.plain, count, 1), 0);
    finish_sample(trial, &output, true);
    finish_sample(trial, &input, count < 1000);
    finish_sample(trial, &keys, false);
}

/* Around the sizes of vectors, teams, groups and chunks. */
static void check_shapes(anycl_ctx *ctx, enum operation operation, int type)
{
    static const size_t sides[] = {0, 1, 2, 3, 7, 16, 17, 33};
    static const size_t shapes[][2] = {{1, 257}, {257, 1}, {1, 33001}, {11003, 3}, {2, 16385}, {131, 263}, {17, 1031}};
    enum { SIDES = sizeof sides / sizeof *sides };
    for (size_t step = 0; step < SIDES * SIDES; step++)
        check(&(struct trial){ctx, operation, type, sides[step / SIDES], sides[step % SIDES], step});
    for (size_t step = 0; step < sizeof shapes / sizeof *shapes; step++)
        check(&(struct trial){ctx, operation, type, shapes[step][0], shapes[step][1], step});
}

static const char *choice;

static void check_operations(anycl_ctx *ctx, int first_type)
{
    for (int operation = 0; operation < OPERATION_COUNT; operation++) {
        int types = operation < MIN_ROWS ? TYPE_COUNT : ANYCL__TYPE_f64;
        for (int type = 1; type <= types; type++) {
            if (choice ? strcmp(choice, "all") == 0 || strtol(choice, NULL, 10) == type
                       : type - 1 == (first_type + 7 * operation) % types)
                check_shapes(ctx, operation, type);
        }
    }
}

static void with_the_devices_kernels(void **state)
{
    check_operations(*state, 8);
}

/* They are right on any device. Scalar code is much quicker to compile. */
static void with_the_kernels_for_gpus(void **state)
{
    if (((anycl_ctx *)*state)->family == FAMILY_GPU)
        return;
    anycl_ctx *ctx = anycl_open(0, NULL);
    assert_working(ctx);
    ctx->family = FAMILY_GPU;
    setenv("ANYCL_PLAN", "scalar", true);
    check_operations(ctx, 11);
    anycl_close(ctx);
}

int main(int argc, char **argv)
{
    choice = argc > 1 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {cmocka_unit_test(with_the_devices_kernels),
                                       cmocka_unit_test(with_the_kernels_for_gpus)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
