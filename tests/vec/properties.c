/* Compares each operation with plain C, for every element type, on seeded data of lengths from 0 upwards. The vectors
 * are slices at odd offsets, and what lies around them must not change. */
#include "fixture.h"
#include "support/random.h"
#include "vec/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY_LENGTH_BELOW = 70, LONGEST = 140009, MARGIN = 19, MARGIN_VALUE = 77 };

/* Around the sizes of groups, tiles and chunks. */
static const size_t longer_lengths[] = {127,  128,  255,  256,  257,   1023,  1025,
                                        1792, 1793, 8192, 8193, 16385, 32769, LONGEST};

enum data {
    SUMMABLE, /* floats are small whole numbers, so their sums are exact in any order */
    ORDERABLE /* with many ties, and among floats with NaNs, infinities and both zeros */
};

struct trial {
    anycl_ctx *ctx;
    size_t count;
    uint64_t random;
};

static void assert_same(const struct trial *trial, bool same, const char *what, size_t index)
{
    assert_working(trial->ctx);
    if (!same)
        fail_msg("%s is wrong at %lu, with %lu elements", what, (unsigned long)index, (unsigned long)trial->count);
}

static double random_real(struct trial *trial, enum data data)
{
    static const double special[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, 1e-40, -1e-40};
    uint64_t bits = next_random(&trial->random);
    if (data == SUMMABLE || bits >> 62 == 0)
        return (double)(bits % 17) - 8;
    if (bits % (trial->count + 8) < 4)
        return special[bits >> 59 & 7];
    return ldexp((double)(int32_t)bits, (int)(bits >> 32 & 63) - 60);
}

static uint64_t random_integer(struct trial *trial, enum data data, size_t size)
{
    uint64_t bits = next_random(&trial->random), sign = (uint64_t)1 << (8 * size - 1);
    const uint64_t special[] = {0, UINT64_MAX, sign, sign - 1};
    if (data == SUMMABLE || trial->count % 2 || bits % 4)
        return bits;
    return special[bits >> 62];
}

static void try_lengths(anycl_ctx *ctx, void (*check)(struct trial *trial))
{
    size_t longer = sizeof longer_lengths / sizeof *longer_lengths;
    for (size_t step = 0; step < EVERY_LENGTH_BELOW + longer; step++) {
        size_t count = step < EVERY_LENGTH_BELOW ? step : longer_lengths[step - EVERY_LENGTH_BELOW];
        check(&(struct trial){ctx, count, .random = step});
        assert_working(ctx);
    }
}

#define PASTE(first, second) first##second
#define JOIN(first, second) PASTE(first, second)
#define TYPED(name) JOIN(name##_, SUFFIX)

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX i8
#define NUMBER int8_t
#include "properties_of_type.h"
#define SUFFIX u8
#define NUMBER uint8_t
#include "properties_of_type.h"
#define SUFFIX i16
#define NUMBER int16_t
#include "properties_of_type.h"
#define SUFFIX u16
#define NUMBER uint16_t
#include "properties_of_type.h"
#define SUFFIX i32
#define NUMBER int32_t
#include "properties_of_type.h"
#define SUFFIX u32
#define NUMBER uint32_t
#include "properties_of_type.h"
#define SUFFIX i64
#define NUMBER int64_t
#include "properties_of_type.h"
#define SUFFIX u64
#define NUMBER uint64_t
#include "properties_of_type.h"
#define SUFFIX f32
#define NUMBER float
#define IS_REAL
#include "properties_of_type.h"
#define SUFFIX f64
#define NUMBER double
#define IS_REAL
#include "properties_of_type.h"
/* NOLINTEND(readability-duplicate-include) */

/* The algorithms that GPUs get are right on any device, so a CPU can check them. Scalar code is enough for that,
 * and much quicker to compile. */
static void algorithms_for_gpus(void **state)
{
    (void)state;
    anycl_ctx *ctx = anycl_open(0, NULL);
    assert_working(ctx);
    ctx->family = FAMILY_GPU;
    setenv("ANYCL_PLAN", "scalar", true);
    try_lengths(ctx, check_assignments_i32);
    try_lengths(ctx, check_reductions_f32);
    try_lengths(ctx, check_scans_u8);
    try_lengths(ctx, check_scans_f32);
    try_lengths(ctx, check_sorts_i16);
    try_lengths(ctx, check_product_f64);
    anycl_close(ctx);
}

/* Only vectors that are aligned and larger than the cache are written past it. This one takes several waves. */
static void scans_beyond_the_cache(void **state)
{
    enum { COUNT = 400007 };
    anycl_ctx *ctx = *state;
    anycl_u32 *steps = anycl_new_u32(ctx, COUNT), *sums = anycl_new_u32(ctx, COUNT);
    const cl_ulong cache_size = ctx->cache_size;
    ANYCL_EVAL(steps = INDEX, steps);
    ctx->cache_size = 0;
    ANYCL_INCLUSIVE_SCAN(sums, steps);
    ctx->cache_size = cache_size;
    const uint32_t *found = anycl_map(sums);
    assert_working(ctx);
    for (uint32_t index = 0; index < COUNT; index++)
        assert_int_equal(found[index], (uint32_t)(index * (index + 1ULL) / 2));
    anycl_unmap(sums);
}

#define TEST_OF_TYPE(suffix, element, unused) cmocka_unit_test(properties_##suffix),

int main(void)
{
    const struct CMUnitTest tests[] = {ANYCL__REAL_TYPES(TEST_OF_TYPE, 0) cmocka_unit_test(scans_beyond_the_cache),
                                       cmocka_unit_test(algorithms_for_gpus)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
