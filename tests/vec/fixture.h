/* What the tests of vector expressions share. */
#ifndef ANYCL_TESTS_VEC_FIXTURE_H
#define ANYCL_TESTS_VEC_FIXTURE_H

#include "support/test.h"

#include <anycl/vec.h>
#include <stdbool.h>

/* For a group of tests, which then finds its context in *state. */
int open_context(void **state);
int close_context(void **state);

/* Fails the test with the context's error, if it has one. */
void assert_working(anycl_ctx *ctx);

/* Runs a statement that must fail with a message that starts with this file and line and has `part`. */
#define ASSERT_FAILS(ctx, part, ...)                           \
    do {                                                       \
        assert_working(ctx);                                   \
        __VA_ARGS__;                                           \
        assert_and_clear_error(ctx, __FILE__, __LINE__, part); \
    } while (0)
void assert_and_clear_error(anycl_ctx *ctx, const char *file, int line, const char *part);

#endif
