/* Where C computes with doubles, an expression does too, unless it has floats alone. */
#include "fixture.h"
#include "vec/context.h"

#include <math.h>

ANYCL_FUNC(int, halved, (int number), return number * 0.5;)
ANYCL_FUNC(long, same, (long number), return number;)
ANYCL_FUNC(float, scaled, (float value, int steps), return value * steps * 0.5;)
ANYCL_FUNC(double, kept, (double value), return value;)

enum { ODD = (1 << 25) + 3 }; /* no float holds it */

static void the_text_or_the_result_may_ask_for_doubles(void **state)
{
    anycl_f32 *x = anycl_new_f32(*state, 1), *y = anycl_new_f32(*state, 1);
    double found = 0;
    anycl_set(x, 0, 1);
    ANYCL_SUM(&found, (double)x * 0.1, x);
    assert_true(found == 0.1);
    ANYCL_SUM(&found, double k = 1e-50; k * x, x);
    assert_true(found == 1e-50);
    ANYCL_MAX(&found, fma(x, M_PI, 0) + smoothstep(0.0, 1, x) + (0.5 * (float2)(x, 0)).x, x);
    assert_true(found == M_PI + 1 + 0.5);
    ANYCL_EVAL(y = (kept(x * 0.1) - 0.1f) * 1e9, y, x);
    assert_true(anycl_get(y, 0) == (float)((0.1 - 0.1F) * 1e9));
    ANYCL_EVAL(y = x * 1e-60 * 1e50, y, x);
    assert_true(anycl_get(y, 0) == 1e-10F);
    ANYCL_EVAL(y = x * 16777217.0 - 16777216, y, x);
    assert_true(anycl_get(y, 0) == 1);
    assert_working(*state);
}

static void integers_keep_their_bits(void **state)
{
    anycl_i64 *wide = anycl_new_i64(*state, 1), *k = anycl_new_i64(*state, 1);
    anycl_f32 *x = anycl_new_f32(*state, 1), *y = anycl_new_f32(*state, 1);
    int odd = ODD, total = 0;
    anycl_set(wide, 0, ODD);
    anycl_set(x, 0, 0.7F);
    ANYCL_EVAL(k = wide * 1e3, k, wide);
    assert_int_equal(anycl_get(k, 0), ODD * 1000LL);
    ANYCL_EVAL(k = sqrt(wide * wide) + floor(wide), k, wide);
    assert_int_equal(anycl_get(k, 0), 2 * ODD);
    ANYCL_EVAL(k = halved(odd), k, odd);
    assert_int_equal(anycl_get(k, 0), ODD / 2);
    ANYCL_EVAL(y = fmod(wide, 4.0f), y, wide);
    assert_true(anycl_get(y, 0) == 3);
    ANYCL_EVAL(long copy = same(odd); y = copy - 3.3554432e7, y, odd);
    assert_true(anycl_get(y, 0) == 3);
    ANYCL_EVAL(y = fmod(INDEX + 33554435, 4.0), y);
    assert_true(anycl_get(y, 0) == 3);
    ANYCL_EVAL(k = x * 1e10, k, x);
    assert_int_equal(anycl_get(k, 0), (int64_t)(0.7F * 1e10));
    ANYCL_SUM(&total, x * 10.0, x);
    assert_int_equal(total, 6);
    assert_working(*state);
}

/* clang-format off */
static void a_device_without_doubles_runs_floats_and_refuses_the_rest(void **state)
{
    (void)state;
    anycl_ctx *ctx = anycl_open(0, NULL);
    ctx->has_doubles = false;
    anycl_f32 *x = anycl_new_f32(ctx, 4), *y = anycl_new_f32(ctx, 4);
    anycl_i32 *k = anycl_new_i32(ctx, 4);
    anycl_u8 *bytes = anycl_new_u8(ctx, 4);
    int64_t inside = 0;
    int step = -2;
    ANYCL_EVAL(x = INDEX * 0.5 + sizeof(1.0) + 0 * 3.14159265358979 + bytes * 0.5; k = INDEX, x, k, bytes);
    ANYCL_EVAL(y = 0.5 * x[k] + scaled(x, k) + k * 0.25f + k % 2 * 0.5 + pow(x * 0, k), y, x, k);
    ANYCL_SUM(&inside, x * x < 25.5, x);
    assert_true(anycl_get(y, 3) == 2.75F + 8.25F + 0.75F + 0.5F && inside == 3);
    for (int turn = 0; turn < 2; turn++, step = ODD) {
        const int line = __LINE__; ANYCL_EVAL(y = step * 0.5, y, step);
        if (turn == 1)
            assert_and_clear_error(ctx, __FILE__, line, "'step' has more bits than a float");
        assert_true(anycl_get(y, 0) == -1);
    }
    double wide = 1;
    ASSERT_FAILS(ctx, "double precision", assert_null(anycl_new_f64(ctx, 4)));
    ASSERT_FAILS(ctx, "lacks double precision", ANYCL_EVAL(x = wide, x, wide));
    ASSERT_FAILS(ctx, "lacks double precision", ANYCL_EVAL(x = (double)INDEX, x));
    ASSERT_FAILS(ctx, "lacks double precision", ANYCL_SUM(&wide, x, x));
    ASSERT_FAILS(ctx, "end literals with f", ANYCL_EVAL(x = k * 0.5, x, k));
    ASSERT_FAILS(ctx, "end literals with f", ANYCL_EVAL(k = x * 0.5, x, k));
    ASSERT_FAILS(ctx, "end literals with f", ANYCL_EVAL(x *= 1e39, x));
    anycl_close(ctx);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_or_the_result_may_ask_for_doubles),
        cmocka_unit_test(integers_keep_their_bits),
        cmocka_unit_test(a_device_without_doubles_runs_floats_and_refuses_the_rest),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
