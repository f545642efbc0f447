/* The part of cmocka's interface that the tests use, for the systems for which Debian does not build it. */
#ifndef ANYCL_TESTS_SUPPORT_CROSS_CMOCKA_H
#define ANYCL_TESTS_SUPPORT_CROSS_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int (*CMFixtureFunction)(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    CMFixtureFunction setup_func, teardown_func;
    void *initial_state;
};

/* clang-format off */
#define cmocka_unit_test_setup_teardown(test, setup, teardown) {#test, test, setup, teardown, NULL}
#define cmocka_unit_test_prestate(test, state) {#test, test, NULL, NULL, state}
#define cmocka_unit_test_setup(test, setup) {#test, test, setup, NULL, NULL}
#define cmocka_unit_test_teardown(test, teardown) {#test, test, NULL, teardown, NULL}
#define cmocka_unit_test(test) {#test, test, NULL, NULL, NULL}
/* clang-format on */

/* Returns the number of tests that failed. */
int _cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                            CMFixtureFunction teardown);

#define cmocka_run_group_tests(tests, setup, teardown) \
    _cmocka_run_group_tests(#tests, tests, sizeof(tests) / sizeof *(tests), setup, teardown)

/* Each of these ends the current test, unless its check holds. */
void _fail(const char *file, int line);
void skip(void);
void check_truth(bool holds, const char *claim, const char *file, int line);
void check_range(uintmax_t value, uintmax_t low, uintmax_t high, const char *file, int line);
void check_text(const char *left, const char *right, const char *file, int line);
void check_equality(bool equal, uintmax_t left, uintmax_t right, const char *file, int line);

#define print_message(...) printf(__VA_ARGS__)
#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())

#define assert_true(claim) check_truth((claim) != 0, #claim, __FILE__, __LINE__)
#define assert_false(claim) check_truth(!(claim), "not " #claim, __FILE__, __LINE__)
#define assert_non_null(pointer) check_truth((uintptr_t)(pointer) != 0, #pointer " is not NULL", __FILE__, __LINE__)
#define assert_null(pointer) check_truth((uintptr_t)(pointer) == 0, #pointer " is NULL", __FILE__, __LINE__)
#define assert_int_equal(a, b) check_equality(true, (uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_int_not_equal(a, b) check_equality(false, (uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_ptr_equal(a, b) assert_int_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_ptr_not_equal(a, b) assert_int_not_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_in_range(value, low, high) check_range(value, low, high, __FILE__, __LINE__)
#define assert_string_equal(a, b) check_text(a, b, __FILE__, __LINE__)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

#endif
