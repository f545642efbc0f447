/* cmocka, after the headers that it expects, and what most tests add to it. */
#ifndef ANYCL_TESTS_SUPPORT_TEST_H
#define ANYCL_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define assert_success(call) assert_int_equal(call, CL_SUCCESS)

/* cmocka leaves a group's failed teardown out of its exit status, so such a teardown checks with this instead. */
static inline void check_teardown(int holds, const char *problem)
{
    if (!holds) {
        print_error("%s\n", problem);
        exit(EXIT_FAILURE);
    }
}

#endif
