/* Random numbers: against Philox and Box-Muller in plain C, and the same to the bit on every device. */
#include "support/random.h"
#include "fixture.h"

#include <math.h>
#include <string.h>

enum { COUNT = 20000 };

static const uint64_t seed = 0x123456789abcdef0, first_counter = 0xffffff00;

static struct {
    uint64_t bits[COUNT];
    float uniform_float[COUNT], normal_float[COUNT];
    double uniform[COUNT], normal[COUNT];
} drawn;

static void philox(uint64_t key, uint64_t counter, uint32_t stream, uint64_t halves[2])
{
    uint32_t words[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), stream, 0};
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = 0xd2511f53ULL * words[0], second = 0xcd9e8d57ULL * words[2];
        words[0] = (uint32_t)(second >> 32) ^ words[1] ^ ((uint32_t)key + round * 0x9e3779b9);
        words[2] = (uint32_t)(first >> 32) ^ words[3] ^ ((uint32_t)(key >> 32) + round * 0xbb67ae85);
        words[1] = (uint32_t)second;
        words[3] = (uint32_t)first;
    }
    halves[0] = (uint64_t)words[0] << 32 | words[1];
    halves[1] = (uint64_t)words[2] << 32 | words[3];
}

static int draw(void **state)
{
    if (open_context(state) != 0)
        return -1;
    anycl_u64 *bits = anycl_new_u64(*state, COUNT);
    anycl_f32 *u = anycl_new_f32(*state, COUNT), *n = anycl_new_f32(*state, COUNT);
    anycl_f64 *wide_u = anycl_new_f64(*state, COUNT), *wide_n = anycl_new_f64(*state, COUNT);
    ANYCL_EVAL(ulong i = first_counter + INDEX; bits = random_bits(seed, i); u = random_uniform(seed, i);
               n = random_normal(seed, i), bits, u, n, seed, first_counter);
    ANYCL_EVAL(ulong i = first_counter + INDEX; wide_u = random_uniform(seed, i);
               wide_n = random_normal(seed, i), wide_u, wide_n, seed, first_counter);
    anycl_read(bits, drawn.bits);
    anycl_read(u, drawn.uniform_float);
    anycl_read(n, drawn.normal_float);
    anycl_read(wide_u, drawn.uniform);
    anycl_read(wide_n, drawn.normal);
    return 0;
}

static void uniform_numbers_are_the_bits_of_philox(void **state)
{
    assert_working(*state);
    uint64_t halves[2];
    philox(0, 0, 0, halves);
    assert_true(halves[0] == 0x6627e8d5e169c58d && halves[1] == 0xbc57ac4c9b00dbd8); /* its published answer */
    for (size_t i = 0; i < COUNT; i++) {
        philox(seed, first_counter + i, 0, halves);
        assert_true(drawn.bits[i] == halves[0]);
        assert_true(drawn.uniform_float[i] == ldexp((double)(halves[0] >> 40), -24));
        assert_true(drawn.uniform[i] == ldexp((double)(halves[0] >> 11), -53));
    }
}

static void normal_numbers_follow_box_and_muller(void **state)
{
    assert_working(*state);
    double sum = 0, squares = 0, within_one = 0;
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t halves[2];
        philox(seed, first_counter + i, 1, halves);
        double radius = sqrt(-2 * log(ldexp((double)(halves[0] >> 11 | 1), -53)));
        double plain = radius * sin(ldexp((double)(int64_t)halves[1], -63) * acos(0));
        assert_true(fabs(drawn.normal[i] - plain) < 1e-14 && fabs(drawn.normal_float[i] - plain) < 2e-5);
        sum += drawn.normal[i];
        squares += drawn.normal[i] * drawn.normal[i];
        within_one += fabs(drawn.normal[i]) < 1;
    }
    assert_true(fabs(sum / COUNT) < 0.03 && fabs(squares / COUNT - 1) < 0.04);
    assert_true(fabs(within_one / COUNT - 0.6827) < 0.015);
}

static uint64_t digest(const void *data, size_t size)
{
    uint64_t state = 0;
    for (size_t i = 0; i < size; i++) {
        state ^= ((const unsigned char *)data)[i];
        state = next_random(&state);
    }
    return state;
}

/* Programs rely on these sequences, so the digests must never change. */
static void normal_numbers_are_the_same_everywhere(void **state)
{
    assert_working(*state);
    assert_int_equal(digest(drawn.normal_float, sizeof drawn.normal_float), 0x1c83bb3d4a01f877);
    assert_int_equal(digest(drawn.normal, sizeof drawn.normal), 0xfb26b7bfefe83da9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_numbers_are_the_bits_of_philox),
        cmocka_unit_test(normal_numbers_follow_box_and_muller),
        cmocka_unit_test(normal_numbers_are_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, draw, close_context);
}
