/* Transforms, grids and the reductions into vectors run from a sealed program, with no compiler for any length. Each
 * allocation and system call under them fails in turn, and must then give the right result or an error with its place.
 */
#include "support/faults.h"
#include "support/test.h"
#include "vec/context.h"

#include <string.h>

/* The sum of 0 to 66, twice. */
enum { PRIME = 67, EXPECTED = 66 * 67 };

static float compute(anycl_ctx *ctx)
{
    anycl_f32 *x = anycl_new_matrix(f32, ctx, 2, 2 * PRIME), *kept = anycl_new_f32(ctx, 4 * PRIME),
              *sums = anycl_new_f32(ctx, 2);
    anycl_c32 *z = anycl_new_c32(ctx, 2 * (PRIME + 1));
    size_t count = 0;
    ANYCL_EVAL(x = COLUMN % 2 ? -1 : 0.5 * COLUMN, x);
    ANYCL_REAL_FFT_2D(z, x, 2, 2 * PRIME);
    ANYCL_REAL_IFFT_2D(x, z, 2, 2 * PRIME);
    ANYCL_SELECT(&count, kept, x > -0.5f, rint(x), x);
    ANYCL_SUM_ROWS(sums, kept, kept);
    return anycl_get(sums, 0) + (float)count - 2 * PRIME;
}

/* Returns whether it succeeded. */
static bool run_and_check(bool is_plain_device)
{
    anycl_ctx *ctx = anycl_open(0, NULL);
    if (is_plain_device)
        ctx->has_doubles = ctx->has_wide_vectors = false;
    float total = compute(ctx);
    bool succeeded = !anycl_error(ctx);
    assert_true(succeeded ? total == EXPECTED
                          : !ctx || strncmp(anycl_error(ctx), __FILE__ ":", strlen(__FILE__ ":")) == 0);
    anycl_close(ctx);
    return succeeded;
}

static void every_variant_is_in_the_bundle(void **state)
{
    (void)state;
    assert_true(run_and_check(false));
    assert_true(run_and_check(true));
}

static void every_failure_is_reported_or_harmless(void **state)
{
    (void)state;
    unsigned reported = 0;
    for (unsigned step = 0;; step++) {
        fail_at(step);
        bool succeeded = run_and_check(false);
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_is_in_the_bundle),
                                       cmocka_unit_test(every_failure_is_reported_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
