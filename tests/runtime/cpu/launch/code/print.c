/* The formats of printf in kernels. */
#include "runtime/cpu/launch/code/print.h"

#include "support/test.h"

#include <math.h>
#include <string.h>

/* Formats one argument that holds the values. The text is what is printed, and ends in "!" if the call fails. */
#define assert_prints(expected, format, kind, type, ...) \
    check(expected, format, kind, sizeof(type), sizeof((type[]){__VA_ARGS__}) / sizeof(type), (type[]){__VA_ARGS__})

static void check(const char *expected, const char *format, enum abi_print_kind kind, uint32_t element_size,
                  uint32_t count, const void *values)
{
    struct abi_print_argument argument = {kind, element_size, count, 0};
    struct buffer text = {0};
    if (!anycl__print_format(&(struct print_call){format, &argument, 1, values}, &text))
        anycl__buffer_append_text(&text, "!");
    assert_string_equal(anycl__buffer_text(&text), expected);
    anycl__buffer_free(&text);
}

static void integers_follow_their_length_modifier(void **state)
{
    (void)state;
    assert_prints("100% -7", "100%% %d", ABI_PRINT_INTEGER, int32_t, -7);
    assert_prints("4294967295", "%u", ABI_PRINT_INTEGER, int32_t, -1);
    assert_prints("-1", "%hhd", ABI_PRINT_INTEGER, int32_t, 0x1ff);
    assert_prints("0X00FFFF", "%#08hX", ABI_PRINT_INTEGER, int32_t, -1);
    assert_prints("-9223372036854775808", "%ld", ABI_PRINT_INTEGER, int64_t, INT64_MIN);
    assert_prints("[+005 ]", "[%-+5.3i]", ABI_PRINT_INTEGER, int32_t, 5);
    assert_prints("[x  ]", "[%-3c]", ABI_PRINT_INTEGER, int32_t, 'x');
}

static void reals_come_in_every_size(void **state)
{
    (void)state;
    assert_prints("1.500000", "%f", ABI_PRINT_FLOAT, float, 1.5F);
    assert_prints(" 1.25e+02", "%9.2e", ABI_PRINT_FLOAT, double, 125);
    assert_prints("-2", "%g", ABI_PRINT_FLOAT, uint16_t, 0xc000);
    assert_prints("nan", "%f", ABI_PRINT_FLOAT, float, -NAN);
}

static void vectors_are_separated_by_commas(void **state)
{
    (void)state;
    assert_prints("1.00,2.00,3.00,4.00", "%2.2v4hlf", ABI_PRINT_FLOAT, float, 1, 2, 3, 4);
    assert_prints("0xfa,0xfb", "%#v2hhx", ABI_PRINT_INTEGER, uint8_t, 0xfa, 0xfb);
    assert_prints("-1,2,-3", "%v3hd", ABI_PRINT_INTEGER, int16_t, -1, 2, -3);
}

static void strings_and_pointers_take_a_width(void **state)
{
    (void)state;
    assert_prints("[  ab]", "[%4.2s]", ABI_PRINT_POINTER, const char *, "abc");
    assert_prints("(null)", "%s", ABI_PRINT_POINTER, const char *, NULL);
    assert_prints("  0x1f", "%6p", ABI_PRINT_POINTER, uint64_t, 31);
}

static void a_conversion_that_does_not_match_ends_the_call(void **state)
{
    (void)state;
    assert_prints("1 !", "%d %d", ABI_PRINT_INTEGER, int32_t, 1);
    assert_prints("a!", "a%s", ABI_PRINT_INTEGER, int64_t, 1);
    assert_prints("!", "%n", ABI_PRINT_POINTER, uint64_t, 8);
    assert_prints("!", "%v4d", ABI_PRINT_INTEGER, int32_t, 1, 2);
    assert_prints("!", "%d", ABI_PRINT_FLOAT, float, 1);
    assert_prints("!", "%99999999999d", ABI_PRINT_INTEGER, int32_t, 1);
    assert_prints("end!", "end%", ABI_PRINT_INTEGER, int32_t, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_follow_their_length_modifier),
        cmocka_unit_test(reals_come_in_every_size),
        cmocka_unit_test(vectors_are_separated_by_commas),
        cmocka_unit_test(strings_and_pointers_take_a_width),
        cmocka_unit_test(a_conversion_that_does_not_match_ends_the_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
