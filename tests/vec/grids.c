/* Places in matrices and grids, updates in place, and the mistakes that reductions into vectors report. */
#include "fixture.h"
#include "support/random.h"

#include <math.h>

enum { MOST = 4096 };

ANYCL_FUNC(
    int, common_divisor, (int a, int b), while (b) {
        int rest = a % b;
        a = b;
        b = rest;
    } return a;)

static anycl_i32 *new_random(anycl_ctx *ctx, int layers, int rows, int columns, int32_t *plain)
{
    uint64_t random = (uint64_t)rows;
    for (int i = 0; i < layers * rows * columns; i++)
        plain[i] = (int32_t)(next_random(&random) % 1000);
    anycl_i32 *vector = anycl_new_grid(i32, ctx, layers, rows, columns);
    anycl_write(vector, plain);
    return vector;
}

static void assert_holds(anycl_ctx *ctx, anycl_i32 *vector, const int32_t *plain)
{
    int32_t found[MOST];
    anycl_read(vector, found);
    assert_working(ctx);
    assert_memory_equal(found, plain, anycl_count(vector) * sizeof *found);
}

static int within(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

static void stencils_are_clamped_along_each_axis(void **state)
{
    static const int sides[] = {0, 1, 2, 5, 70};
    for (int step = 0; step < 4 * 4 * 5; step++) {
        int layers = sides[step / 20], rows = sides[step / 5 % 4], columns = sides[step % 5];
        int32_t plain[MOST], expected[MOST], sum = 0, expected_sum = 0;
        anycl_i32 *u = new_random(*state, layers, rows, columns, plain), *v = anycl_new_i32(*state, anycl_count(u));
        ANYCL_EVAL(v = u[LAYER - 1][ROW][COLUMN] + 2 * u[LAYER][ROW + 1][COLUMN] + 3 * u[LAYER][ROW][COLUMN - 1] + u +
                       INDEX,
                   v, u);
        ANYCL_SUM(&sum, u * (LAYER * ROWS + ROW * COLUMNS + COLUMN * LAYERS), u);
        for (int i = 0; i < layers * rows * columns; i++) {
            int column = i % columns, row = i / columns % rows, layer = i / columns / rows;
            expected[i] = plain[i + (within(layer - 1, layers) - layer) * rows * columns] +
                          2 * plain[i + (within(row + 1, rows) - row) * columns] +
                          3 * plain[i + within(column - 1, columns) - column] + plain[i] + i;
            expected_sum += plain[i] * (layer * rows + row * columns + column * layers);
        }
        assert_holds(*state, v, expected);
        assert_int_equal(sum, expected_sum);
    }
}

static void operands_keep_their_own_shapes(void **state)
{
    anycl_i32 *a = anycl_new_i32(*state, 6), *turned = anycl_new_matrix(i32, *state, 3, 2),
              *square = anycl_new_matrix(i32, *state, 2, 2);
    anycl_i32 *x = anycl_new_i32(*state, 3), *y = anycl_new_i32(*state, 2);
    enum { ROWS = 100 };
    anycl_write(a, ((const int32_t[]){1, 2, 3, 4, 5, 6}));
    ANYCL_SUM_COLUMNS(x, a * (ROW + 1) + a[ROW][COLUMN + 1], a);
    assert_holds(*state, x, (const int32_t[]){9 + 7, 12 + 9, 15 + 9});
    anycl_reshape(a, 2, 3);
    assert_true(anycl_layers(a) == 1 && anycl_rows(a) == 2 && anycl_columns(a) == 3 && anycl_columns(x) == 3);
    ANYCL_SUM_ROWS(y, a * x[COLUMN], a, x);
    assert_holds(*state, y, (const int32_t[]){16 + 42 + 72, 64 + 105 + 144});
    ANYCL_EVAL(turned[ROW][COLUMN] = a[COLUMN][ROW], a, turned);
    ANYCL_EVAL(typedef int whole; whole LAYER = 7; square = ROWS + LAYER;
               for (int k = 0; k < 3; k++) square += a[ROW][k] * turned[k][COLUMN], square, a, turned, ROWS);
    assert_holds(*state, square, (const int32_t[]){121, 139, 139, 184});
}

static void a_column_beyond_a_vector_is_clamped(void **state)
{
    enum { SIDE = 40 };
    anycl_i32 *m = anycl_new_matrix(i32, *state, SIDE, SIDE), *sums = anycl_new_i32(*state, SIDE),
              *whole = anycl_new_i32(*state, SIDE);
    ANYCL_EVAL(whole = INDEX, whole);
    for (int missing = 0; missing < 2; missing++) {
        anycl_i32 *x = anycl_slice(whole, 0, SIDE - missing);
        ANYCL_SUM_ROWS(sums, x[COLUMN] + m, x, m);
        assert_int_equal(anycl_get(sums, 1), SIDE * (SIDE - 1) / 2 - missing);
        ANYCL_SUM_COLUMNS(sums, x[COLUMN] + m, x, m);
        assert_int_equal(anycl_get(sums, SIDE - 1), SIDE * (SIDE - 1 - missing));
    }
}

static void red_and_black_relax_in_place(void **state)
{
    enum { HEIGHT = 37, WIDTH = 50 };
    int32_t plain[MOST];
    anycl_i32 *u = new_random(*state, 1, HEIGHT, WIDTH, plain);
    for (int step = 0; step < 6; step++) {
        int colour = step % 2;
        ANYCL_EVAL(if ((ROW + COLUMN) % 2 == colour) u = step + (u[ROW - 1][COLUMN] + u[ROW][COLUMN + 1]) / 2, u,
                   colour, step);
        for (int i = 0; i < HEIGHT * WIDTH; i++) {
            if ((i / WIDTH + i % WIDTH) % 2 == colour)
                plain[i] = step + (plain[i < WIDTH ? i : i - WIDTH] + plain[i % WIDTH == WIDTH - 1 ? i : i + 1]) / 2;
        }
    }
    assert_holds(*state, u, plain);
}

static void butterflies_run_in_place(void **state)
{
    int32_t plain[MOST];
    anycl_i32 *x = new_random(*state, 1, 1, MOST, plain), *pairs = anycl_slice(x, 0, MOST / 2);
    for (int gap = 1; gap < MOST; gap *= 2) {
        ANYCL_EVAL(long i = INDEX / gap * 2 * gap + INDEX % gap; int a = x[i]; x[i] += x[i + gap];
                   x[i + gap] = a - x[i + gap], x, gap, pairs);
        for (int i = 0; i < MOST; i++) {
            if (!(i & gap)) {
                plain[i] += plain[i + gap];
                plain[i + gap] = plain[i] - 2 * plain[i + gap];
            }
        }
    }
    assert_holds(*state, x, plain);
    ANYCL_EVAL_INDEPENDENT(x[2 * INDEX] += odd[2 * INDEX], x, pairs, ANYCL_AS(odd, anycl_slice(x, 1, MOST - 1)));
    for (int i = 0; i < MOST; i += 2)
        plain[i] += plain[i + 1];
    assert_holds(*state, x, plain);
}

/* clang-format off */
/* A verdict must not outlive the scalars, the shape or the contents that it came from. */
static void races_are_refused_and_change_nothing(void **state)
{
    anycl_ctx *ctx = *state;
    int32_t plain[MOST];
    anycl_i32 *x = new_random(ctx, 1, 4, 6, plain), *picks = anycl_new_i32(ctx, 24);
    for (int turn = 0; turn < 3; turn++) {
        int reach = turn == 1 ? 2 : 1;
        anycl_reshape(x, turn == 2 ? 8 : 4, turn == 2 ? 3 : 6);
        const int line = __LINE__; ANYCL_EVAL(int step = reach; long other = COLUMN + step; if (COLUMN % 2 == 0) x += 0 * x[ROW * COLUMNS + other], x, reach);
        if (turn > 0)
            assert_and_clear_error(ctx, __FILE__, line, "'x' is written and also used at another index, where two elements meet");
        assert_working(ctx);
    }
    ANYCL_EVAL(picks = COUNT - 1 - INDEX, picks);
    for (int turn = 0; turn < 2; turn++) {
        const int line = __LINE__; ANYCL_EVAL(x[picks] = x[picks] + 1, x, picks);
        if (turn > 0)
            assert_and_clear_error(ctx, __FILE__, line, "ANYCL_EVAL_INDEPENDENT");
        anycl_set(picks, 3, 0);
    }
    for (int i = 0; i < 24; i++)
        plain[i]++;
    assert_holds(ctx, x, plain);
}

static void operators_of_ones_own(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_i32 *x = anycl_new_i32(ctx, 4);
    anycl_f32 *r = anycl_new_f32(ctx, 4), *least = anycl_new_f32(ctx, 2);
    anycl_u8 *where = anycl_new_u8(ctx, 2);
    int32_t divisor = 0;
    anycl_write(x, ((const int32_t[]){24, 36, 60, 90}));
    ANYCL_REDUCE(&divisor, common_divisor, 0, 5 * x, x);
    assert_int_equal(divisor, 30);
    ANYCL_EXCLUSIVE_SCAN_WITH(x, max, -1.0, x);
    assert_holds(ctx, x, (const int32_t[]){-1, 24, 36, 60});
    ASSERT_FAILS(ctx, "the identity is no number of the result's type", ANYCL_EXCLUSIVE_SCAN_WITH(x, max, 0.5, x));
    ASSERT_FAILS(ctx, "'c' in \"a + c\"", ANYCL_INCLUSIVE_SCAN_WITH(x, a + c, 0, x));

    anycl_write(r, ((const float[]){NAN, 5, NAN, NAN}));
    ANYCL_MIN_ROWS(least, r, r);
    ANYCL_ARGMAX_ROWS(where, r, r);
    assert_true(anycl_get(least, 0) == 5 && anycl_get(least, 1) == INFINITY && anycl_get(where, 0) == 1 && anycl_get(where, 1) == 0);
    ASSERT_FAILS(ctx, "cannot hold an index up to 299", ANYCL_ARGMAX_ROWS(where, r, ANYCL_AS(r, anycl_new_f32(ctx, 600))));
}

static void mistakes_change_nothing(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_i32 *flat = anycl_new_i32(ctx, 6), *wide = anycl_new_matrix(i32, ctx, 2, 3), *tall = anycl_new_matrix(i32, ctx, 3, 2);
    anycl_i32 *cube = anycl_new_grid(i32, ctx, 2, 1, 3), *sums = anycl_new_i32(ctx, 4), *three = anycl_slice(sums, 0, 3);
    size_t count = 1;
    anycl_write(flat, ((const int32_t[]){0, 1, 2, 3, -1, 0}));
    ASSERT_FAILS(ctx, "a vector of 6 elements cannot be 2 by 4", anycl_reshape(flat, 2, 4));
    ASSERT_FAILS(ctx, "out of memory", assert_null(anycl_new_matrix(i32, ctx, SIZE_MAX / 2 + 1, 2)));
    ASSERT_FAILS(ctx, "need a shape, which 'flat' lacks", ANYCL_EVAL(flat = ROW, flat));
    ASSERT_FAILS(ctx, "'a' is 2 by 3 and 'b' is 3 by 2", ANYCL_EVAL(a = b[ROW][0] + b, ANYCL_AS(a, wide), ANYCL_AS(b, tall)));
    ASSERT_FAILS(ctx, "'b' has several indices but no shape", ANYCL_EVAL(a = b[ROW][0], ANYCL_AS(a, wide), ANYCL_AS(b, sums)));
    ASSERT_FAILS(ctx, "takes three indices", ANYCL_EVAL(a = b[ROW][0], ANYCL_AS(a, wide), ANYCL_AS(b, cube)));
    ASSERT_FAILS(ctx, "'sums' has 4 elements, which does not divide the operands' 6", ANYCL_SUM_ROWS(sums, x, ANYCL_AS(x, flat)));
    ASSERT_FAILS(ctx, "not one for each row of operands that are 2 by 3", ANYCL_SUM_ROWS(three, x, ANYCL_AS(x, wide)));
    ASSERT_FAILS(ctx, "overlaps", ANYCL_SUM_ROWS(sums, x, ANYCL_AS(x, sums)));
    ASSERT_FAILS(ctx, "the key of element 4 is out of range: 'sums' has 4 elements", ANYCL_SUM_BY(sums, flat, x + 1, ANYCL_AS(x, wide)));
    ASSERT_FAILS(ctx, "unequal lengths", ANYCL_SUM_BY(sums, flat, x + 1, ANYCL_AS(x, anycl_new_i32(ctx, 5))));
    ASSERT_FAILS(ctx, "the bin of element 4 is out of range", ANYCL_HISTOGRAM(sums, flat / 2.0f, flat));
    ASSERT_FAILS(ctx, "cannot assign", ANYCL_SUM_BY(sums, flat, wide = 1; wide, wide));
    ASSERT_FAILS(ctx, "5 elements meet the condition, and 'sums' has room for 4", ANYCL_SELECT(&count, sums, int v = flat; v >= 0, v + 1, flat));
    assert_int_equal(count, 0);
    assert_holds(ctx, sums, (const int32_t[]){0, 0, 0, 0});
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stencils_are_clamped_along_each_axis),
        cmocka_unit_test(operands_keep_their_own_shapes),
        cmocka_unit_test(a_column_beyond_a_vector_is_clamped),
        cmocka_unit_test(red_and_black_relax_in_place),
        cmocka_unit_test(butterflies_run_in_place),
        cmocka_unit_test(races_are_refused_and_change_nothing),
        cmocka_unit_test(operators_of_ones_own),
        cmocka_unit_test(mistakes_change_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
