/* What may be written in an expression, and what it means. */
#include "fixture.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1000 };

/* clang-format off */
ANYCL_FUNC(int32_t, steps_to_one, (int64_t value),
           int steps = 0;
           for (; value > 1; steps++)
               value = is_odd(value) ? 3 * value + 1 : value / 2;
           return steps;)
ANYCL_FUNC(bool, is_odd, (long value), return value & 1;)
ANYCL_FUNC(float, length, (float a, float b), return a + 0.5 * b;)
ANYCL_FUNC(double, unused, (double value), return no_such_function(value);)
/* clang-format on */

static void literals_follow_the_operands(void **state)
{
    anycl_i32 *sizes = anycl_new_i32(*state, 1);
    double wide = 0;
    ANYCL_EVAL(sizes = sizeof(1.) + 10 * sizeof(1e3) + 100 * sizeof(M_PI) + 1000 * sizeof(0x1p3) + 0x1e * 0, sizes);
    assert_int_equal(anycl_get(sizes, 0), 4444);
    ANYCL_EVAL(sizes = sizeof(1.) + 10 * sizeof(.5f) + 100 * sizeof(M_PI) + 1000 * sizeof(0x1p3) + wide, sizes, wide);
    assert_int_equal(anycl_get(sizes, 0), 8848);
    assert_working(*state);
}

ANYCL_FUNC(unsigned long long, doubled, (long unsigned long int bits), return bits << 1;)

static void long_long_has_64_bits(void **state)
{
    anycl_u64 *hash = anycl_new_u64(*state, 1), *top = anycl_new_u64(*state, 1), *sizes = anycl_new_u64(*state, 1);
    ANYCL_EVAL(hash = 77 * 0x9E3779B97F4A7C15ULL >> 40; top = doubled(-1L) >> 60, hash, top);
    ANYCL_EVAL(sizes = sizeof(1ll) + 100 * sizeof(1LLu) + 10000 * sizeof(long long) + 1000000 * sizeof(1L), sizes);
    assert_int_equal(anycl_get(hash, 0), 77 * 0x9E3779B97F4A7C15ULL >> 40);
    assert_int_equal(anycl_get(top, 0), 15);
    assert_int_equal(anycl_get(sizes, 0), 8080808);
    assert_working(*state);
}

static void built_ins_match_the_c_library(void **state)
{
    anycl_f64 *y = anycl_new_f64(*state, COUNT), *whole = anycl_new_f64(*state, COUNT);
    ANYCL_EVAL(double x = INDEX / 100.0; y = exp(-x) * cos(x) + pow(x, 1.5) + clamp(x, 2, 3) + popcount(INDEX) +
                                             dot((double2)(x, 1), (double2)(2, x)) + modf(x, &whole),
                                         y, whole);
    double found[COUNT], found_whole[COUNT];
    anycl_read(y, found);
    anycl_read(whole, found_whole);
    assert_working(*state);
    for (int i = 0; i < COUNT; i++) {
        double x = i / 100.0;
        double plain =
            exp(-x) * cos(x) + pow(x, 1.5) + fmin(fmax(x, 2), 3) + __builtin_popcount(i) + 3 * x + fmod(x, 1);
        assert_true(fabs(found[i] - plain) <= 64 * DBL_EPSILON * plain && found_whole[i] == floor(x));
    }
}

static void arguments_are_converted_as_in_c(void **state)
{
    anycl_f32 *x = anycl_new_f32(*state, 10);
    anycl_u8 *n = anycl_new_u8(*state, 10);
    double three = 3, found = 0;
    ANYCL_EVAL(n = INDEX; x = sqrt(n) + pow(2, INDEX) + fmax((float2)(1, 2), 4).x + sizeof exp(1) + (uint8_t)257, x, n);
    assert_true(fabsf(anycl_get(x, 9) - (3 + 512 + 4 + 4 + 1)) < 0.01F);
    ANYCL_MAX(&found, sizeof fmod(x, three) + 10 * sizeof fmod(x, 3) + 100 * sizeof exp(1), x, three);
    assert_working(*state);
    assert_true(found == 848);
    ANYCL_EVAL(x = abs(INDEX - 7) - 5 + abs(-0.25) + abs(n) + abs((short2)(-3, 1)).x, x, n);
    assert_true(anycl_get(x, 6) == 1 - 5 + 0.25F + 6 + 3);
}

/* Expanded twice at each level, this would be 16 million calls. */
static void conversions_nest_deeply(void **state)
{
#define WITH_TWO(rest, at) max(x[(at) + 1], fmax(rest, x[at]))
#define WITH_EIGHT(rest, at) WITH_TWO(WITH_TWO(WITH_TWO(WITH_TWO(rest, at), (at) + 2), (at) + 4), (at) + 6)
#define EVAL_EXPANDED(...) ANYCL_EVAL(__VA_ARGS__)
    anycl_f32 *x = anycl_new_f32(*state, 40), *y = anycl_new_f32(*state, 40);
    ANYCL_EVAL(x = INDEX * 7 % 40, x);
    EVAL_EXPANDED(y = WITH_EIGHT(WITH_EIGHT(WITH_EIGHT(x, 1), 9), 17), y, x);
    assert_true(anycl_get(y, 0) == 39 && anycl_get(y, 17) == 39);
    assert_working(*state);
}

static void functions_call_each_other_and_hide_built_ins(void **state)
{
    anycl_i32 *steps = anycl_new_i32(*state, 28);
    anycl_f32 *y = anycl_new_f32(*state, 28);
    ANYCL_EVAL(steps = steps_to_one(INDEX); y = length(INDEX, 3), steps, y);
    assert_int_equal(anycl_get(steps, 27), 111);
    assert_true(anycl_get(y, 27) == 28.5F);
    assert_working(*state);
}

static void operands_may_have_the_names_of_keywords_and_built_ins(void **state)
{
    anycl_i64 *kernel = anycl_new_i64(*state, 3), *count = anycl_new_i64(*state, 3);
    int global = 1, half = 20, step = 300, x = 4000, min = 50000;
    ANYCL_EVAL(kernel = global + half + step + x + min(min, 60000) + count + (int2)(600000, 0).x, kernel, global, half,
               step, x, min, count);
    assert_int_equal(anycl_get(kernel, 2), 654321);
    assert_working(*state);
}

static void scalars_keep_their_types(void **state)
{
    anycl_f64 *y = anycl_new_f64(*state, 1);
    struct {
        signed char tiny;
        unsigned short narrow;
    } members = {-3, 65535};
    bool yes = true;
    const long long wide = -(1LL << 40);
    unsigned calls = 0;
    ANYCL_EVAL(y = tiny + narrow + yes + (once - 2 > 0) + fraction + (double)wide, y, ANYCL_AS(tiny, members.tiny),
               ANYCL_AS(narrow, members.narrow), yes, wide, ANYCL_AS(once, ++calls), ANYCL_AS(fraction, 0.25F));
    assert_true(anycl_get(y, 0) == 65534.25 - 0x1p40);
    assert_int_equal(calls, 1);
    assert_working(*state);
}

static void expressions_are_not_macro_expanded(void **state)
{
#define SCALE (3 + 4)
#define floor(value) 0
    anycl_i32 *y = anycl_new_i32(*state, 1);
    ANYCL_EVAL(y = floor(1.5) * SCALE + ';' + sizeof "%s\\\"", y, SCALE);
    assert_int_equal(anycl_get(y, 0), 7 + ';' + 5);
    assert_working(*state);
#undef floor
}

static void macros_may_wrap_expressions(void **state)
{
#define DOT(result, a, b, scale) ANYCL_SUM(result, (a) * (b) * factor, a, b, ANYCL_AS(factor, scale))
    anycl_i32 *x = anycl_new_i32(*state, 2);
    int32_t square = 0;
    anycl_write(x, ((const int32_t[]){3, 4}));
    DOT(&square, x, x, 1 + 1);
    assert_working(*state);
    assert_int_equal(square, 50);
}

static void gathers_clamp_and_scatters_write(void **state)
{
    anycl_i32 *picks = anycl_new_i32(*state, 5), *table = anycl_new_i32(*state, 3), *y = anycl_new_i32(*state, 5);
    int32_t found[5];
    anycl_write(picks, ((const int32_t[]){2, -7, 1, INT32_MAX, 0}));
    anycl_write(table, ((const int32_t[]){10, 11, 12}));
    ANYCL_EVAL(y[4 - INDEX] = table[picks] + 100 * table[picks[INDEX + 1]], y, table, picks);
    anycl_read(y, found);
    assert_memory_equal(found, ((const int32_t[]){1010, 1012, 1211, 1110, 1012}), sizeof found);

    ANYCL_EVAL(atomic_inc(&table[picks]), table, picks);
    anycl_read(table, found);
    assert_memory_equal(found, ((const int32_t[]){12, 12, 14}), 3 * sizeof *found);
    assert_working(*state);
}

static void no_update_of_a_shared_place_is_lost(void **state)
{
    anycl_u8 *picks = anycl_new_u8(*state, 100000);
    anycl_f32 *bins = anycl_new_f32(*state, 4), *total = anycl_new_f32(*state, 1),
              *wide = anycl_new_f32(*state, 200000);
    float found[4], sum = 0;
    ANYCL_EVAL(picks = INDEX % 4, picks);
    ANYCL_EVAL(bins[picks]++; total[0] += picks, bins, total, picks);
    ANYCL_EVAL((bins[INDEX % 2]) -= 1, bins, picks);
    ANYCL_EVAL(wide[2 * INDEX + 1] += picks, wide, picks);
    ANYCL_SUM(&sum, return wide * (INDEX % 2), wide);
    anycl_read(bins, found);
    assert_memory_equal(found, ((const float[]){-25000, -25000, 25000, 25000}), sizeof found);
    assert_true(anycl_get(total, 0) == 150000 && sum == 150000);
    assert_working(*state);
}

static void names_from_c_mean_what_they_do_there(void **state)
{
    anycl_i64 *x = anycl_new_i64(*state, 3), *y = anycl_new_i64(*state, 3);
    int a = 5;
    ANYCL_EVAL(x = INDEX, x);
    ANYCL_EVAL(
        {
            int x_count = 1;
            int a_ = 100;
            y = x[INDEX] * x_count + a + a_;
        },
        y, x, a);
    assert_int_equal(anycl_get(y, 2), 107);
    ANYCL_EVAL(y = UINT32_MAX + (long)(sqrtf(16) + fmaxf(x, 1) + fmaf(2.f, 3.f, erff(0))), y, x);
    assert_int_equal(anycl_get(y, 2), UINT32_MAX + 12LL);
    assert_working(*state);
}

static void a_reduction_may_assign_and_widen(void **state)
{
    anycl_u8 *x = anycl_new_u8(*state, COUNT);
    uint64_t total = 0;
    ANYCL_SUM(&total, x = 255; if (INDEX == 0) { x--; } x * (x > 0), x);
    assert_int_equal(total, 255 * COUNT - 1);
    assert_int_equal(anycl_get(x, 0), 254);
    assert_working(*state);
}

static void sums_repeat_exactly_and_stay_accurate(void **state)
{
    enum { LONG_COUNT = 3000017 };
    anycl_f32 *x = anycl_new_f32(*state, LONG_COUNT);
    float first = 0, again = 0;
    double plain = 0;
    for (int i = 0; i < LONG_COUNT; i++)
        plain += (float)(i % 1000) * 0.1F;
    for (int round = 0; round < 10; round++) {
        ANYCL_SUM(&again, INDEX % 1000 * 0.1, x);
        first = round ? first : again;
        assert_true(first == again);
    }
    assert_working(*state);
    assert_true(fabs(first - plain) < 1e-6 * plain);
    anycl_free(x);
}

/* The buffer is never touched, so it takes no memory. */
static void indices_go_beyond_an_int(void **state)
{
    size_t count = (size_t)INT32_MAX + 10, index = 0;
    cl_mem buffer = clCreateBuffer(anycl_context(*state), CL_MEM_READ_WRITE, count, NULL, NULL);
    if (!buffer)
        skip();
    anycl_u8 *x = anycl_wrap(u8, *state, buffer, count);
    clReleaseMemObject(buffer);
    ANYCL_ARGMAX(&index, INDEX == COUNT - 3 && INDEX > 0, x);
    anycl_free(x);
    assert_working(*state);
    assert_int_equal(index, count - 3);
}

static void keys_and_values_may_differ_in_type(void **state)
{
    anycl_u8 *keys = anycl_new_u8(*state, 4);
    anycl_f64 *values = anycl_new_f64(*state, 4);
    double found[4];
    anycl_write(keys, ((const uint8_t[]){9, 2, 9, 1}));
    anycl_write(values, ((const double[]){0.5, 1.5, 2.5, 3.5}));
    ANYCL_SORT_BY_KEY(keys, values);
    anycl_read(values, found);
    assert_working(*state);
    assert_true(found[0] == 3.5 && found[1] == 1.5 && found[2] == 0.5 && found[3] == 2.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_follow_the_operands),
        cmocka_unit_test(long_long_has_64_bits),
        cmocka_unit_test(built_ins_match_the_c_library),
        cmocka_unit_test(arguments_are_converted_as_in_c),
        cmocka_unit_test(conversions_nest_deeply),
        cmocka_unit_test(functions_call_each_other_and_hide_built_ins),
        cmocka_unit_test(operands_may_have_the_names_of_keywords_and_built_ins),
        cmocka_unit_test(scalars_keep_their_types),
        cmocka_unit_test(expressions_are_not_macro_expanded),
        cmocka_unit_test(macros_may_wrap_expressions),
        cmocka_unit_test(gathers_clamp_and_scatters_write),
        cmocka_unit_test(no_update_of_a_shared_place_is_lost),
        cmocka_unit_test(names_from_c_mean_what_they_do_there),
        cmocka_unit_test(a_reduction_may_assign_and_widen),
        cmocka_unit_test(sums_repeat_exactly_and_stay_accurate),
        cmocka_unit_test(indices_go_beyond_an_int),
        cmocka_unit_test(keys_and_values_may_differ_in_type),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
