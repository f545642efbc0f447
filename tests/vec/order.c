/* No update is lost, no overlap goes unnoticed, and the order of the operands means nothing. */
#include "fixture.h"

enum { COUNT = 20000 };

ANYCL_FUNC(void, add_to, (int amount, global int *place), *place = *place + amount;)
ANYCL_FUNC(int, sum_of_two, (global int *pair), return pair[0] + pair[1];)

/* Gives the sum of the elements, and makes them zeros. */
static int32_t take_sum(anycl_i32 *y)
{
    int32_t sum = 0;
    ANYCL_SUM(&sum, int old = y; y = 0; old, y);
    return sum;
}

static void strided_updates_may_meet(void **state)
{
    anycl_i32 *x = anycl_new_i32(*state, COUNT), *y = anycl_new_i32(*state, 3 * COUNT);
    const long firsts[] = {3, 0, 3 * COUNT - 5, 5, 2 * COUNT, -9, 0}, steps[] = {0, 2, 1, -1, -2, 1, 1L << 40};
    ANYCL_EVAL(x = 1, x);
    for (size_t trial = 0; trial < sizeof steps / sizeof *steps; trial++) {
        long first = firsts[trial], step = steps[trial];
        int32_t count = 0;
        ANYCL_EVAL(y[first + step * INDEX] += x, y, first, step, x);
        assert_int_equal(take_sum(y), COUNT);
        ANYCL_SUM(&count, y[first + step * INDEX] += x; x, y, first, step, x);
        assert_true(take_sum(y) == COUNT && count == COUNT);
    }
    for (int gap = 0; gap < 4; gap++) {
        ANYCL_EVAL(y[2 * INDEX] += x; ++(y[2 * INDEX + gap]), y, x, gap);
        assert_int_equal(take_sum(y), 2 * COUNT);
    }
    assert_working(*state);
}

static void updates_through_pointers_are_kept(void **state)
{
    anycl_i32 *x = anycl_new_i32(*state, COUNT), *y = anycl_new_i32(*state, 4);
    ANYCL_EVAL(x = INDEX / 100 % 4, x);
    ANYCL_EVAL(add_to(1, &y[x]), y, x);
    assert_int_equal(take_sum(y), COUNT);
    ANYCL_EVAL(global int *bins = &y[0]; bins[x]++, y, x);
    assert_int_equal(take_sum(y), COUNT);
    ANYCL_EVAL(*(global uint *)&y[x] += 1, y, x);
    assert_int_equal(take_sum(y), COUNT);
    ANYCL_EVAL(atomic_inc((volatile global uint *)&y[x]), y, x);
    assert_int_equal(take_sum(y), COUNT);
    ANYCL_EVAL(add_to(1, &x); y[1] += x > 1, x, y);
    assert_int_equal(take_sum(y), COUNT / 4 * 3);
    assert_working(*state);
}

/* clang-format off */
static void the_length_comes_from_the_text(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_i32 *gain = anycl_new_i32(ctx, 4), *x = anycl_new_i32(ctx, 100), *y = anycl_new_i32(ctx, 100), *half = anycl_new_i32(ctx, 50);
    ANYCL_EVAL(gain[INDEX] = 2, gain);
    ANYCL_EVAL(x[COUNT - 1 - INDEX] = 1, x);
    ANYCL_EVAL(y[INDEX] = gain[0] * x[INDEX], gain, x, y);
    assert_int_equal(take_sum(y), 200);
    ANYCL_EVAL(half[INDEX] = x[INDEX] + COUNT, x, half);
    ANYCL_EVAL(y[2 * INDEX] = half[INDEX], y, half);
    assert_int_equal(take_sum(y), 50 * 51);
    ASSERT_FAILS(ctx, "nothing says which is COUNT", ANYCL_EVAL(y[2 * INDEX] = gain[0], y, gain));
    ASSERT_FAILS(ctx, "nothing says which is COUNT", ANYCL_EVAL(y[2 * INDEX] = gain[0], gain, y));
    ASSERT_FAILS(ctx, "unequal lengths", ANYCL_EVAL(y[INDEX] = half[INDEX], half, y));
    ASSERT_FAILS(ctx, "unequal lengths", ANYCL_EVAL(half[INDEX] += x, half, x));
    ASSERT_FAILS(ctx, "'INDEX' cannot name a variable", ANYCL_EVAL({ long INDEX = 0; y += x; }, y, x));
    assert_int_equal(take_sum(y), 0);
}

static anycl_i32 *wrap_and_release(anycl_ctx *ctx, cl_mem buffer, size_t count)
{
    anycl_i32 *vector = anycl_wrap(i32, ctx, buffer, count);
    clReleaseMemObject(buffer);
    return vector;
}

static void overlaps_are_found_through_every_alias(void **state)
{
    static _Alignas(4096) int32_t numbers[3072];
    anycl_ctx *ctx = *state;
    anycl_i32 *whole = anycl_new_i32(ctx, 3072), *x = anycl_slice(whole, 0, 2048);
    const cl_buffer_region region = {4096, 8192};
    anycl_i32 *y = wrap_and_release(ctx, clCreateSubBuffer(anycl_mem(whole), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), 2048);
    ASSERT_FAILS(ctx, "overlaps", ANYCL_EVAL(y = x + 1, y, x));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_INCLUSIVE_SCAN(x, y));
    ANYCL_EVAL(a = b + 1, ANYCL_AS(a, anycl_slice(x, 0, 1024)), ANYCL_AS(b, anycl_slice(y, 0, 1024)));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_EVAL(x = head[INDEX] + 1, x, ANYCL_AS(head, anycl_slice(x, 0, 8))));
    ASSERT_FAILS(ctx, "another index", ANYCL_EVAL(x = (&x)[INDEX > 0 ? -1 : 0], x));
    ASSERT_FAILS(ctx, "another index", ANYCL_EVAL(if (INDEX < 9) x = sum_of_two(&x), x));

    anycl_map(x);
    ASSERT_FAILS(ctx, "call anycl_unmap first", anycl_set(y, 0, 1));
    ASSERT_FAILS(ctx, "call anycl_unmap first", anycl_set(anycl_wrap(i32, ctx, anycl_mem(x), 1), 0, 1));
    anycl_unmap(x);

    x = wrap_and_release(ctx, clCreateBuffer(anycl_context(ctx), CL_MEM_USE_HOST_PTR, 8192, numbers, NULL), 2048);
    y = wrap_and_release(ctx, clCreateBuffer(anycl_context(ctx), CL_MEM_USE_HOST_PTR, 8192, numbers + 1024, NULL), 2048);
    ASSERT_FAILS(ctx, "overlaps", ANYCL_EVAL(y = x + 1, y, x));
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strided_updates_may_meet),
        cmocka_unit_test(updates_through_pointers_are_kept),
        cmocka_unit_test(the_length_comes_from_the_text),
        cmocka_unit_test(overlaps_are_found_through_every_alias),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
