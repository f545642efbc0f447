/* Build options as programs pass them, the keys that they give, and the variants that they choose. */
#include "bundle/limits.h"
#include "bundle/source/key.h"
#include "support/faults.h"
#include "support/test.h"

#include <string.h>

static struct pool pool;

static struct build_options parse(const char *text)
{
    struct build_options options;
    assert_int_equal(anycl__options_parse(text, OPTIONS_FOR_COMPILING, &pool, &options, NULL), OPTIONS_OK);
    return options;
}

static void spellings_have_one_canonical_form(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {NULL, ""},
        {" \t\r\n", ""},
        {"-D B=2 -DA", "-DA=1 -DB=2"},
        {"-DA=1 -DA=2 -DB -UB -DC=", "-DA=2 -UB -DC="},
        {"-cl-std=CL1.2 -I x -w -Werror -Wall -cl-kernel-arg-info -cl-opt-disable", ""},
        {"-cl-mad-enable -cl-fast-relaxed-math -cl-std=cl3.0", "-cl-std=CL3.0 -cl-fast-relaxed-math"},
        {"-cl-std=CL3.1", "-cl-std=CL3.0"},
        {"-cl-std=CLC++1.0", "-cl-std=CLC++"},
        {"-x clc++", "-cl-std=CLC++"},
        {"-cl-nv-verbose -cl-nv-maxrregcount 32 -O3 -g -cl-intel-no-prera-scheduling -mllvm -x -Wb,-y", ""},
        {"-D\"TYPE=unsigned int\"", "\"-DTYPE=unsigned int\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(parse(cases[i][0]).canonical, cases[i][1]);
}

static void macros_keep_their_values(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"-DM(x)=((x)*(x))", "(x)", "((x)*(x))"},
        {"-D M(a, b)=(a + b)", "(a, b)", "(a + b)"},
        {"-D \"M(a, b)=a + b\"", "(a, b)", "a + b"},
        {"-DM=\"unsigned int\"", "", "unsigned int"},
        {"-D 'M=unsigned int'", "", "unsigned int"},
        {"-DM=\\\"text\\\"", "", "\"text\""},
        {"-DM='x'", "", "'x'"},
        {"-DM='\\''", "", "'\\''"},
        {"-DM=' '", "", "' '"},
        {"-DM=a==b", "", "a==b"},
        {"-DM=(float2)(1, 2)", "", "(float2)(1, 2)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct build_options options = parse(parse(cases[i][0]).canonical);
        assert_int_equal(options.macro_count, 1);
        assert_string_equal(options.macros->name, "M");
        assert_string_equal(options.macros->parameters, cases[i][1]);
        assert_string_equal(options.macros->value, cases[i][2]);
    }
}

static void folders_keep_their_names(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-I \"my kernels\"", "my kernels"},     {"-I\"my kernels\" -w", "my kernels"},
        {"\"-Imy kernels\"", "my kernels"},      {"-I 'my kernels'", "my kernels"},
        {"-Imy\\ kernels", "my kernels"},        {"-I C:\\kernels\\ -w", "C:\\kernels\\"},
        {"-I \\\\server\\cl", "\\\\server\\cl"}, {"-I o'brien/gr\xc3\xbcn", "o'brien/gr\xc3\xbcn"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct build_options options = parse(cases[i][0]);
        assert_int_equal(options.include_folder_count, 1);
        assert_string_equal(options.include_folders[0], cases[i][1]);
    }
}

static void expect_refusal(const char *text, const char *reason)
{
    struct build_options options;
    struct buffer log = {0};
    assert_int_equal(anycl__options_parse(text, OPTIONS_FOR_COMPILING, &pool, &options, &log), OPTIONS_INVALID);
    assert_non_null(strstr(anycl__buffer_text(&log), reason));
    anycl__buffer_free(&log);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    expect_refusal("-cl-fast", "'-cl-fast' is unknown");
    expect_refusal("-Wp,-DA", "is unknown");
    expect_refusal("-Xclang -load", "'-Xclang' is unknown");
    expect_refusal("-w -D", "needs a value");
    expect_refusal("-D 1A", "-D NAME=VALUE");
    expect_refusal("-cl-std=CL9", "CL3.0");
    expect_refusal("-I \"open", "quote");
    expect_refusal("-create-library", "only for linking");
    char *spaces = anycl__pool_allocate(&pool, LIMIT_OPTIONS_SIZE + 2, 1);
    expect_refusal(memset(spaces, ' ', LIMIT_OPTIONS_SIZE + 1), "limit of 1 MiB");
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    bool failed = true;
    for (unsigned step = 0; failed; step++) {
        struct pool own = {0};
        struct build_options options;
        fail_at(step);
        enum options_status status = anycl__options_parse("-DA -I b", OPTIONS_FOR_COMPILING, &own, &options, NULL);
        failed = stop_failing();
        assert_int_equal(status, failed ? OPTIONS_OUT_OF_MEMORY : OPTIONS_OK);
        assert_string_equal(options.canonical, failed ? "" : "-DA=1");
        anycl__pool_free(&own);
    }
}

static const char *key_of(const char *text, const char *option_text)
{
    struct build_options options = parse(option_text);
    char *key = anycl__pool_allocate(&pool, HASH_TEXT_SIZE, 1);
    anycl__hash_format(anycl__program_key(text, strlen(text), &options), key);
    return key;
}

static void keys_never_change(void **state)
{
    (void)state;
    const char *key = "5e6c7b1b3b92f19a34adfd1b1cefc175";
    assert_string_equal(key_of("kernel void k() {}\n", "-DA -cl-mad-enable"), key);
    assert_string_equal(key_of("kernel void k() {}\n", "-w -cl-mad-enable -I x -D A=1"), key);
    assert_true(strcmp(key_of("kernel void k() {}\n", "-DA=2 -cl-mad-enable"), key) != 0);
    assert_true(strcmp(key_of("kernel void j() {}\n", "-DA -cl-mad-enable"), key) != 0);
}

static void options_choose_a_variant(void **state)
{
    (void)state;
    static const struct bundle_program programs[] = {
        {.name = "many", .options = "-cl-fast-relaxed-math -DN=1"},
        {.name = "many", .options = "-DN=1"},
        {.name = "many", .options = "-DN=2"},
        {.name = "one", .options = "-cl-std=CL3.0 -cl-mad-enable -DN=1"},
        {.name = "single", .options = "-cl-single-precision-constant"},
    };
    static const struct {
        const char *name, *options;
        const struct bundle_program *variant;
    } cases[] = {
        {"many", "-DN", &programs[1]},
        {"many", "-DN -cl-mad-enable", &programs[1]},
        {"many", "-DN -cl-fast-relaxed-math", &programs[0]},
        {"many", "-D N=2 -cl-fast-relaxed-math", &programs[2]},
        {"many", "", NULL},
        {"many", "-DN=3", NULL},
        {"many", "-DN -cl-single-precision-constant", NULL},
        {"one", "", &programs[3]},
        {"one", "-DN=2", NULL},
        {"one", "-w", &programs[3]},
        {"one", "-DN", NULL},
        {"one", "-cl-std=CL1.2", NULL},
        {"one", "-cl-std=CL2.0 -cl-mad-enable", &programs[3]},
        {"one", "-cl-std=CL3.1 -cl-fast-relaxed-math -DN", &programs[3]},
        {"one", "-cl-std=CLC++ -cl-mad-enable", NULL},
        {"single", "-cl-mad-enable", NULL},
        {"none", "", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct build_options options = parse(cases[i].options);
        const struct bundle_program *variant;
        assert_true(
            anycl__choose_variant(&(struct bundle){COUNT_OF(programs), programs}, cases[i].name, &options, &variant));
        assert_ptr_equal(variant, cases[i].variant);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_have_one_canonical_form), cmocka_unit_test(macros_keep_their_values),
        cmocka_unit_test(folders_keep_their_names),          cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(survives_each_failed_allocation),   cmocka_unit_test(keys_never_change),
        cmocka_unit_test(options_choose_a_variant),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    anycl__pool_free(&pool);
    return failures;
}
