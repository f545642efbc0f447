/* Each mistake gets a message with the caller's file and line, and changes nothing. */
#include "fixture.h"

#include <string.h>

ANYCL_FUNC(float, misspelt, (float value), return sqroot(value);)
ANYCL_FUNC(float, wordless, (float value), if (value < 0) return; return value;)
ANYCL_FUNC(float, endless, (float value), value *value;)
ANYCL_FUNC(int, first_of, (const int *table), return *table;)

/* Each check stays on one line, because compilers differ on which line a longer macro call is at. */
/* clang-format off */
static void mistakes_in_the_text(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_f32 *x = anycl_new_f32(ctx, 4), *y = anycl_new_f32(ctx, 4), *pair[] = {x, y};
    const anycl_f32 *fixed = x;
    float gain = 1;
    ASSERT_FAILS(ctx, "'sinn'", ANYCL_EVAL(y = sinn(x), y, x));
    ASSERT_FAILS(ctx, "'gain' in \"y = gain * x\": it is not a listed operand", ANYCL_EVAL(y = gain * x, y, x));
    ASSERT_FAILS(ctx, "if EXIT_FAILURE is a macro, list it among the operands", ANYCL_EVAL(y = EXIT_FAILURE, y));
    ASSERT_FAILS(ctx, "'index'", ANYCL_EVAL(y = index, y));
    ASSERT_FAILS(ctx, "which has INDEX and COUNT", ANYCL_EVAL(y = get_global_id(0), y));
    ASSERT_FAILS(ctx, "expected expression", ANYCL_EVAL(y = x +, y, x));
    ASSERT_FAILS(ctx, "'sqroot'", ANYCL_EVAL(y = misspelt(x), y, x));
    ASSERT_FAILS(ctx, "assigns to none", ANYCL_EVAL(y == x, y, x));
    ASSERT_FAILS(ctx, "assigns to none", ANYCL_EVAL(y = x, x));
    ASSERT_FAILS(ctx, "'gain', which is a scalar", ANYCL_EVAL(gain = x, gain, x));
    ASSERT_FAILS(ctx, "'fixed', which is const", ANYCL_EVAL(fixed = y, fixed, y));
    ASSERT_FAILS(ctx, "two operands are named 'x'", ANYCL_EVAL(y = x, y, x, ANYCL_AS(x, y)));
    ASSERT_FAILS(ctx, "use ANYCL_AS(name, pair[0])", ANYCL_EVAL(y = pair[0], y, pair[0]));
    ASSERT_FAILS(ctx, "needs a value for every element", ANYCL_SUM(&gain, if (x < 0) return; x, x));
    ASSERT_FAILS(ctx, "'wordless' has a 'return' without a value", ANYCL_EVAL(y = wordless(x), y, x));
    ASSERT_FAILS(ctx, "non-void function", ANYCL_EVAL(y = endless(x), y, x));
    ASSERT_FAILS(ctx, "integer to pointer", ANYCL_EVAL(y = first_of((int)x), y, x));
    ASSERT_FAILS(ctx, "use ANYCL_SUM_BY", ANYCL_EVAL(atomic_add(&y[0], 1), y));
    ASSERT_FAILS(ctx, "incompatible pointer types", ANYCL_EVAL(global int *bits = &y; *bits = 1, y));
    ASSERT_FAILS(ctx, "'x' is an operand", ANYCL_EVAL(float x = 2; y = x, y, x));
    ASSERT_FAILS(ctx, "an index that elements may share", ANYCL_SUM(&gain, y[0] += x; x, x, y));
    ASSERT_FAILS(ctx, "has no ']'", ANYCL_EVAL(y = x[1, y, x));
}

static void mistakes_in_the_operands(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_f32 *x = anycl_new_f32(ctx, 4), *longer = anycl_new_f32(ctx, 5), *empty = anycl_new_f32(ctx, 0), *none = NULL;
    anycl_f32 *head = anycl_slice(longer, 0, 4), *tail = anycl_slice(longer, 1, 4);
    ASSERT_FAILS(ctx, "'x' has 4 elements and 'y' has 5", ANYCL_EVAL(x = y, x, ANYCL_AS(y, longer)));
    ASSERT_FAILS(ctx, "'x' is written and overlaps 'y'", ANYCL_EVAL(x = y, ANYCL_AS(x, head), ANYCL_AS(y, tail)));
    ASSERT_FAILS(ctx, "overlaps 'bits'", ANYCL_EVAL(x = bits, x, ANYCL_AS(bits, anycl_wrap(u32, ctx, anycl_mem(x), 4))));
    ASSERT_FAILS(ctx, "'y' is NULL", ANYCL_EVAL(x = y, x, ANYCL_AS(y, none)));
    ASSERT_FAILS(ctx, "'x' is written and also used at another index", ANYCL_EVAL(x = x[INDEX + 1], x));
    ASSERT_FAILS(ctx, "'empty' is indexed but empty", ANYCL_EVAL(x = empty[INDEX + 1], x, empty));
    ASSERT_FAILS(ctx, "unequal lengths", ANYCL_INCLUSIVE_SCAN(x, longer));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_INCLUSIVE_SCAN(head, tail));
    ASSERT_FAILS(ctx, "unequal lengths", ANYCL_SORT_BY_KEY(x, longer));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_SORT_BY_KEY(x, x));

    anycl_map(head);
    ASSERT_FAILS(ctx, "call anycl_unmap first", ANYCL_EVAL(x = y, x, ANYCL_AS(y, tail)));
    ASSERT_FAILS(ctx, "call anycl_unmap first", anycl_set(longer, 0, 1));
    anycl_unmap(head);
    ASSERT_FAILS(ctx, "not mapped", anycl_unmap(head));
    ASSERT_FAILS(ctx, "no element 4 in a vector of 4", anycl_get(x, 4));
    ASSERT_FAILS(ctx, "does not fit", assert_null(anycl_slice(x, 2, SIZE_MAX)));
    ASSERT_FAILS(ctx, "the array is NULL", anycl_read(x, NULL));
    ASSERT_FAILS(ctx, "out of memory", assert_null(anycl_new_f64(ctx, SIZE_MAX / 4)));
    ASSERT_FAILS(ctx, "out of memory", assert_null(anycl_new_u8(ctx, (size_t)1 << 50)));

    anycl_ctx *other = anycl_open(0, NULL);
    ASSERT_FAILS(ctx, "different contexts", ANYCL_EVAL(x = y, x, ANYCL_AS(y, anycl_new_f32(other, 4))));
    anycl_close(other);
}

static void mistakes_in_a_matrix(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_f32 *values = anycl_new_f32(ctx, 2), *x = anycl_new_f32(ctx, 2), *longer = anycl_new_f32(ctx, 3);
    const int offsets[] = {0, 1, 2}, columns[] = {0, 1}, backwards[] = {0, 3, 2}, negative[] = {0, -1};
    ASSERT_FAILS(ctx, "row 1 ends before it starts", anycl_new_csr(2, 2, backwards, columns, values));
    ASSERT_FAILS(ctx, "must be 0", anycl_new_csr(1, 2, offsets + 1, columns, values));
    ASSERT_FAILS(ctx, "give 2 entries, but there are 3 values", anycl_new_csr(2, 2, offsets, columns, longer));
    ASSERT_FAILS(ctx, "entry 1 is in column -1", anycl_new_csr(2, 2, offsets, negative, values));
    ASSERT_FAILS(ctx, "entry 1 is in column 1", anycl_new_csr(2, 1, offsets, columns, values));
    anycl_csr *matrix = anycl_new_csr(2, 2, offsets, columns, values);
    ASSERT_FAILS(ctx, "the matrix is 2 by 2", ANYCL_SPMV(longer, matrix, x));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_SPMV(x, matrix, x));
    ASSERT_FAILS(ctx, "has float values", ANYCL_SPMV(anycl_new_i32(ctx, 2), matrix, anycl_new_i32(ctx, 2)));
}
/* clang-format on */

static void the_first_failure_stays_and_stops_the_work(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_i32 *x = anycl_new_i32(ctx, 4);
    int32_t sum = 1;
    size_t index = 1;
    anycl_get(x, 4);
    anycl_get(x, 5);
    ANYCL_EVAL(x = 1, x);
    ANYCL_SUM(&sum, x + 1, x);
    ANYCL_ARGMAX(&index, x, x);
    assert_null(anycl_new_i32(ctx, 4));
    assert_non_null(strstr(anycl_error(ctx), "no element 4"));
    assert_true(sum == 0 && index == ANYCL_NO_INDEX);
    anycl_clear_error(ctx);
    assert_int_equal(anycl_get(x, 0), 0);
    assert_working(ctx);
}

static void a_missing_device_is_an_error_that_every_call_survives(void **state)
{
    (void)state;
    char *arguments[] = {"test", "--device", "no such device"};
    anycl_ctx *ctx = anycl_open(3, arguments);
    anycl_f32 *x = anycl_new_f32(ctx, 4);
    float sum = 1;
    ANYCL_SUM(&sum, x, x);
    ANYCL_SORT(x);
    anycl_finish(ctx);
    anycl_clear_error(ctx);
    assert_true(sum == 0 && !anycl_map(x) && anycl_count(x) == 0 && !anycl_queue(ctx));
    assert_non_null(strstr(anycl_error(ctx), "no such device"));
    anycl_free(x);
    anycl_close(ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_the_text),
        cmocka_unit_test(mistakes_in_the_operands),
        cmocka_unit_test(mistakes_in_a_matrix),
        cmocka_unit_test(the_first_failure_stays_and_stops_the_work),
        cmocka_unit_test(a_missing_device_is_an_error_that_every_call_survives),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
