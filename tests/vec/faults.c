/* Each allocation and system call under a program of every kind of operation fails in turn. The program must then
 * give the right result or an error with its place. */
#include "support/faults.h"
#include "support/test.h"

#include <anycl/vec.h>
#include <string.h>

ANYCL_FUNC(int, twice, (int value), return 2 * value;)

static void compute(anycl_ctx *ctx, int32_t *total)
{
    static const int offsets[] = {0, 1, 2, 3}, columns[] = {2, 1, 0};
    anycl_i32 *whole = anycl_new_i32(ctx, 4), *x = anycl_slice(whole, 1, 3), *y = anycl_new_i32(ctx, 3);
    anycl_i32 *values = anycl_new_i32(ctx, 3);
    anycl_write(values, ((const int32_t[]){1, 10, 100}));
    anycl_csr *matrix = anycl_new_csr(3, 3, offsets, columns, values);
    ANYCL_EVAL(x = twice(3 - INDEX), x);
    ANYCL_SORT(x);
    ANYCL_INCLUSIVE_SCAN(x, x);
    ANYCL_SPMV(y, matrix, x);
    int32_t *mapped = anycl_map(y);
    if (mapped) {
        mapped[0] += 1000;
        anycl_unmap(y);
    }
    ANYCL_EVAL(if (INDEX == 1) y += y[0] - y[INDEX - 1]; values = INDEX % 2, y, values);
    anycl_i32 *halves = anycl_new_i32(ctx, 2);
    ANYCL_SUM_BY(halves, values, y, y);
    ANYCL_SUM(total, halves, halves);
}

/* Returns whether it succeeded. */
static bool run_and_check(void)
{
    int32_t total = -1;
    anycl_ctx *ctx = anycl_open(0, NULL);
    compute(ctx, &total);
    bool succeeded = !anycl_error(ctx);
    assert_int_equal(total, succeeded ? 1000 + 12 + 60 + 200 : 0);
    assert_true(succeeded || !ctx || strncmp(anycl_error(ctx), __FILE__ ":", strlen(__FILE__ ":")) == 0);
    anycl_close(ctx);
    return succeeded;
}

static void every_failure_is_reported_or_harmless(void **state)
{
    (void)state;
    assert_true(run_and_check());
    unsigned reported = 0;
    for (unsigned step = 0;; step++) {
        fail_at(step);
        bool succeeded = run_and_check();
        reported += !succeeded;
        if (!stop_failing()) {
            assert_true(succeeded);
            break;
        }
    }
    assert_true(reported > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_failure_is_reported_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
