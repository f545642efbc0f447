/* cmocka, after the headers that it expects, and what most tests add to it. */
#ifndef ANYCL_TESTS_SUPPORT_TEST_H
#define ANYCL_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define assert_success(call) assert_int_equal(call, CL_SUCCESS)

#endif
