/* Runs a group of tests, and ends one at its first failed check. */
#include <cmocka.h>

#include <setjmp.h>

enum verdict { PASSED, FAILED, SKIPPED, VERDICT_COUNT };

static jmp_buf test_end;

void _fail(const char *file, int line)
{
    print_error("%s:%d: failed\n", file, line);
    longjmp(test_end, FAILED);
}

void skip(void)
{
    longjmp(test_end, SKIPPED);
}

void check_truth(bool holds, const char *claim, const char *file, int line)
{
    if (holds)
        return;
    print_error("expected: %s\n", claim);
    _fail(file, line);
}

void check_equality(bool equal, uintmax_t left, uintmax_t right, const char *file, int line)
{
    if ((left == right) == equal)
        return;
    print_error("%lld %s %lld\n", (long long)left, equal ? "!=" : "==", (long long)right);
    _fail(file, line);
}

void check_range(uintmax_t value, uintmax_t low, uintmax_t high, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%lld is outside %lld to %lld\n", (long long)value, (long long)low, (long long)high);
    _fail(file, line);
}

void check_text(const char *left, const char *right, const char *file, int line)
{
    if (strcmp(left, right) == 0)
        return;
    print_error("\"%s\" != \"%s\"\n", left, right);
    _fail(file, line);
}

/* Runs a fixture or else a test. With neither, there is nothing to fail. */
static enum verdict attempt(CMFixtureFunction fixture, void (*test)(void **), void **state)
{
    switch (setjmp(test_end)) {
    case FAILED:
        return FAILED;
    case SKIPPED:
        return SKIPPED;
    }
    if (test)
        test(state);
    return fixture && fixture(state) != 0 ? FAILED : PASSED;
}

static enum verdict run_test(const struct CMUnitTest *test, void *group_state)
{
    void *state = group_state ? group_state : test->initial_state;
    enum verdict verdict = attempt(test->setup_func, NULL, &state);
    if (verdict != PASSED)
        return verdict;
    verdict = attempt(NULL, test->test_func, &state);
    return attempt(test->teardown_func, NULL, &state) == PASSED ? verdict : FAILED;
}

int _cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                            CMFixtureFunction teardown)
{
    static const char *const words[VERDICT_COUNT] = {"passed", "FAILED", "skipped"};
    void *state = NULL;
    if (attempt(setup, NULL, &state) != PASSED) {
        print_error("the setup of %s failed\n", name);
        return 1;
    }
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        enum verdict verdict = run_test(&tests[i], state);
        failures += verdict == FAILED;
        print_message("%s: %s\n", tests[i].name, words[verdict]);
        fflush(stdout);
    }
    return failures + (attempt(teardown, NULL, &state) != PASSED);
}
