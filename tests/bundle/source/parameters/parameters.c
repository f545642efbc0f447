/* Literals, and what is left of a text without its parameters. This file's own compiler gives the expected values. */
#include "bundle/source/parameters/parameters.h"

#include "bundle/source/parameters/fingerprint.h"
#include "bundle/source/parameters/literals.h"
#include "support/faults.h"
#include "support/random.h"
#include "support/test.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static enum literal_status convert(const char *text, uint32_t type, uint32_t flags, uint64_t *value)
{
    struct literal literal;
    enum literal_status status = anycl__read_literal(text, flags, &literal);
    return status == LITERAL_OK ? anycl__convert_literal(literal, type, value) : status;
}

static uint64_t value_of(const char *text, uint32_t type)
{
    uint64_t value = 0;
    if (convert(text, type, 0, &value) != LITERAL_OK)
        fail_msg("'%s' is refused as %s", text, anycl__scalar_name(type));
    return value;
}

static void reads_integers_with_the_types_of_c(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t type;
        int64_t number;
    } cases[] = {
        {"0", SCALAR_INT, 0},
        {"017", SCALAR_INT, 15},
        {"0b101", SCALAR_INT, 5},
        {"0X1eU", SCALAR_UINT, 30},
        {" ( -( +7 ) ) ", SCALAR_INT, -7},
        {"- -7", SCALAR_INT, 7},
        {"2147483648", SCALAR_LONG, INT64_C(2147483648)},
        {"-2147483648", SCALAR_LONG, INT32_MIN},
        {"0x80000000", SCALAR_UINT, INT64_C(2147483648)},
        {"-1u", SCALAR_UINT, UINT32_MAX},
        {"4294967296u", SCALAR_ULONG, INT64_C(4294967296)},
        {"5L", SCALAR_LONG, 5},
        {"5ll", SCALAR_LONG, 5},
        {"5LU", SCALAR_ULONG, 5},
        {"5ull", SCALAR_ULONG, 5},
        {"0xFFFFFFFFFFFFFFFF", SCALAR_ULONG, -1},
        {"'a'", SCALAR_INT, 'a'},
        {"'\\n'", SCALAR_INT, '\n'},
        {"'\\0'", SCALAR_INT, 0},
        {"'\\xff'", SCALAR_INT, -1},
        {"true", SCALAR_INT, 1},
        {"(false)", SCALAR_INT, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct literal literal;
        assert_int_equal(anycl__read_literal(cases[i].text, 0, &literal), LITERAL_OK);
        assert_int_equal(literal.type, cases[i].type);
        assert_int_equal(literal.bits, cases[i].number);
    }
}

static void check_reals(void)
{
#define REAL(literal)                                 \
    {                                                 \
        #literal, (float)(literal), (double)(literal) \
    }
    static const struct {
        const char *text;
        float single;
        double number;
    } cases[] = {REAL(0.1),
                 REAL(0.1f),
                 REAL(.5),
                 REAL(5.),
                 REAL(-0.0),
                 REAL(-0),
                 REAL(1e3),
                 REAL(1.25E-2F),
                 REAL(09.5),
                 REAL(0x1.8p-3),
                 REAL(0X.1P+4f),
                 REAL(1e-40f),
                 REAL(16777217),
                 REAL((-(2.5f))),
                 REAL(-3),
                 REAL(7u),
                 REAL(1.00000005960464477539062501f),
                 REAL(0x1p-1074),
                 REAL(3.4028234e38),
                 REAL(0x8000008000000001)};
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint32_t single = (uint32_t)value_of(cases[i].text, SCALAR_FLOAT);
        uint64_t number = value_of(cases[i].text, SCALAR_DOUBLE);
        assert_memory_equal(&single, &cases[i].single, sizeof single);
        assert_memory_equal(&number, &cases[i].number, sizeof number);
    }
}

static void rounds_reals_as_a_compiler_does(void **state)
{
    (void)state;
    check_reals();
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    check_reals();
    assert_int_equal(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    uint64_t value = 0;
    assert_int_equal(convert("0.1", SCALAR_DOUBLE, OPTION_SINGLE_PRECISION_CONSTANT, &value), LITERAL_OK);
    assert_int_equal(value, value_of("0.1f", SCALAR_DOUBLE));
}

static void reads_back_any_printed_double(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        uint64_t bits = next_random(&seed) >> (i % 8 ? 0 : 12);
        double number;
        char text[64];
        memcpy(&number, &bits, sizeof number);
        snprintf(text, sizeof text, i % 2 ? "%.17e" : "%a", number);
        if (isfinite(number))
            assert_int_equal(value_of(text, SCALAR_DOUBLE), bits);
    }
}

static void rounds_halves_to_even(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint16_t bits;
    } cases[] = {{"1.0h", 0x3C00}, {"-2", 0xC000},        {"0.1", 0x2E66},       {"65519", 0x7BFF},
                 {"0x1p-24", 1},   {"0x1p-25", 0},        {"0x3p-25", 2},        {"2049", 0x6800},
                 {"2051", 0x6802}, {"0x1.ffep0", 0x4000}, {"0x1.ffcp-15", 0x400}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(value_of(cases[i].text, SCALAR_HALF), cases[i].bits);
    assert_int_equal(value_of("0.1h", SCALAR_FLOAT), value_of("0x666p-14", SCALAR_FLOAT));
}

static void refuses_all_else(void **state)
{
    (void)state;
    static const char *const malformed[] = {"",      "-",  "()",  "(1",  "1)",     "1 2",      "1+1",  "--1", "1f",
                                            "08",    "0x", "0b2", "1e",  "0x1.8",  "1,5",      "1.5.", "1uu", "1.0ff",
                                            "1lL",   ".",  "N",   "inf", "nan",    "(float)1", "''",   "'a",  "'ab'",
                                            "\"1\"", "1;", "1\n", "1e+", "truest", "'\\"};
    static const struct {
        const char *text;
        uint32_t type;
    } too_large[] = {{"2", SCALAR_BOOL},
                     {"128", SCALAR_CHAR},
                     {"-129", SCALAR_CHAR},
                     {"256", SCALAR_UCHAR},
                     {"32768", SCALAR_SHORT},
                     {"65536", SCALAR_USHORT},
                     {"0x80000000", SCALAR_INT},
                     {"-1", SCALAR_UINT},
                     {"-1ul", SCALAR_LONG},
                     {"-1", SCALAR_ULONG},
                     {"65520", SCALAR_HALF},
                     {"1e39", SCALAR_FLOAT},
                     {"1e39f", SCALAR_DOUBLE},
                     {"1e99999999999", SCALAR_DOUBLE},
                     {"18446744073709551616", SCALAR_ULONG}};
    uint64_t value;
    for (size_t i = 0; i < COUNT(malformed); i++)
        if (convert(malformed[i], SCALAR_DOUBLE, 0, &value) != LITERAL_MALFORMED)
            fail_msg("'%s' is not called malformed", malformed[i]);
    for (size_t i = 0; i < COUNT(too_large); i++)
        assert_int_equal(convert(too_large[i].text, too_large[i].type, 0, &value), LITERAL_OUT_OF_RANGE);
    assert_int_equal(convert("2.0", SCALAR_INT, 0, &value), LITERAL_NOT_AN_INTEGER);
    assert_int_equal(value_of("-128", SCALAR_CHAR), 0xFFFFFF80);
}

static const struct bundle_parameter declared[] = {{"M", SCALAR_INT, PARAMETER_IS_OUTER, 0, 0},
                                                   {"N", SCALAR_INT, PARAMETER_IS_OUTER, 0, 0}};

/* A NULL value expects no such definition of N. */
static void expect_separation(const char *text, const char *rest, uint32_t place, const char *value)
{
    struct pool pool = {0};
    struct separated_text result;
    assert_true(
        anycl__separate_text((struct bytes){text, strlen(text)}, (struct parameter_list){declared, 2}, &pool, &result));
    assert_string_equal(result.rest.data, rest);
    if (value)
        assert_string_equal(anycl__defined_value(&result, "N", place), value);
    else
        assert_null(anycl__defined_value(&result, "N", place));
    anycl__pool_free(&pool);
}

static void leaves_values_out_of_the_key(void **state)
{
    (void)state;
    expect_separation("a\n#define N 5\nb N\n", "a\nb N\n", 0, "5");
    expect_separation("#define N 5", "", 0, "5");
    expect_separation(" \t# define\tN  (5u) // five\nb", "b", 0, "(5u)");
    expect_separation("/* N */ #define N /* a\nb */ 1\\\n2 /* c */\nb", "b", 0, "12");
    expect_separation("#define N 5\n#define M 1\n#define N 6\nb", "b", 0, "6");
    expect_separation("#if A\n#define N 1\n#else\n#define N 2\n#endif\n",
                      "#if A\n#define N\n#else\n#define N\n#endif\n", 2, "2");
    expect_separation("#if A\n#endif\n#define N 1\n", "#if A\n#endif\n", 0, "1");
    expect_separation("#define N 1\n#undef N\n#define N 2\n", "#undef N\n#define N\n", 1, "2");
    expect_separation("#include <a>\n#define N 1\n", "#include <a>\n#define N\n", 1, "1");
    static const char *const others[] = {"// #define N 1\n",  "/*\n#define N 1\n*/",   "// a\\\n#define N 1\n",
                                         "a \\\n#define N 1", "#define NN 1\n",        "#define N(x) 1\n",
                                         "#defineN 1\n",      "R\"(\n#define N 1\n)\""};
    for (size_t i = 0; i < COUNT(others); i++)
        expect_separation(others[i], others[i], 0, NULL);
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    static const char text[] = "#define N 5 // a\n#if A\n#define M 6\n#endif\n";
    bool failed = true;
    for (unsigned step = 0; failed; step++) {
        struct pool pool = {0};
        struct separated_text result;
        fail_at(step);
        bool is_done = anycl__separate_text((struct bytes){text, strlen(text)}, (struct parameter_list){declared, 2},
                                            &pool, &result);
        failed = stop_failing();
        assert_int_equal(is_done, !failed);
        anycl__pool_free(&pool);
    }
}

static struct buffer fingerprint_of(const char *text, const char *option_text)
{
    struct pool pool = {0};
    struct build_options options;
    struct buffer fingerprint = {0}, names = {0};
    assert_int_equal(anycl__options_parse(option_text, OPTIONS_FOR_COMPILING, &pool, &options, NULL), OPTIONS_OK);
    anycl__take_fingerprint((struct bytes){text, strlen(text)}, &options, &fingerprint, &names);
    assert_string_equal(anycl__buffer_text(&names), "A:uint\nB:float\n");
    assert_int_equal(fingerprint.size, HASH_SIZE + 2 * DIGEST_SIZE);
    anycl__buffer_free(&names);
    anycl__pool_free(&pool);
    return fingerprint;
}

static void fingerprints_tell_which_numbers_differ(void **state)
{
    (void)state;
    struct buffer first = fingerprint_of("#define B 1.f\nx", "-DA=1u -DT=int");
    struct buffer second = fingerprint_of("#define B 2.f\nx", "-DA=1u -DT=int");
    struct buffer other = fingerprint_of("#define B 1.f\nx", "-DA=1u -DT=long");
    assert_memory_equal(first.data, second.data, HASH_SIZE + DIGEST_SIZE);
    assert_true(memcmp(first.data, second.data, first.size) != 0);
    assert_true(memcmp(first.data, other.data, HASH_SIZE) != 0);
    assert_true(memcmp(first.data + HASH_SIZE, other.data + HASH_SIZE, DIGEST_SIZE) != 0);
    anycl__buffer_free(&first);
    anycl__buffer_free(&second);
    anycl__buffer_free(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_integers_with_the_types_of_c),
        cmocka_unit_test(rounds_reals_as_a_compiler_does),
        cmocka_unit_test(reads_back_any_printed_double),
        cmocka_unit_test(rounds_halves_to_even),
        cmocka_unit_test(refuses_all_else),
        cmocka_unit_test(leaves_values_out_of_the_key),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(fingerprints_tell_which_numbers_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
