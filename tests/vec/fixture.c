#include "fixture.h"

#include <stdio.h>
#include <string.h>

int open_context(void **state)
{
    anycl_ctx *ctx = *state = anycl_open(0, NULL);
    if (anycl_error(ctx))
        fprintf(stderr, "%s\n", anycl_error(ctx));
    return anycl_error(ctx) ? -1 : 0;
}

int close_context(void **state)
{
    anycl_close(*state);
    return 0;
}

/* The error is cleared, so that one failure does not fail the later tests too. */
void assert_working(anycl_ctx *ctx)
{
    if (!anycl_error(ctx))
        return;
    fprintf(stderr, "%s\n", anycl_error(ctx));
    anycl_clear_error(ctx);
    fail();
}

void assert_and_clear_error(anycl_ctx *ctx, const char *file, int line, const char *part)
{
    char place[1024];
    snprintf(place, sizeof place, "%s:%d: ", file, line);
    const char *error = anycl_error(ctx) ? anycl_error(ctx) : "no error";
    bool matches = strncmp(error, place, strlen(place)) == 0 && strstr(error, part);
    if (!matches)
        fprintf(stderr, "expected: %s...%s...\n   found: %s\n", place, part, error);
    anycl_clear_error(ctx);
    assert_true(matches);
}
