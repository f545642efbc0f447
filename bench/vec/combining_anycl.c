/* Reductions into vectors, and selection, as a user of vec.h writes them. */
#include "combining.h"

#include <anycl/vec.h>
#include <stdio.h>
#include <stdlib.h>

static anycl_ctx *ctx;
static anycl_f32 *x, *y;
static anycl_i32 *labels;

void combining_load(const float *values, const int32_t *keys, size_t count, size_t outputs)
{
    ctx = ctx ? ctx : anycl_open(0, NULL);
    anycl_free(x);
    anycl_free(y);
    anycl_free(labels);
    x = anycl_new_f32(ctx, count);
    y = anycl_new_f32(ctx, outputs);
    labels = anycl_new_i32(ctx, count);
    anycl_write(x, values);
    anycl_write(labels, keys);
}

size_t combining_run(enum operation operation)
{
    size_t count = anycl_count(y);
    if (operation == SUM_ROWS) {
        ANYCL_SUM_ROWS(y, x, x);
    } else if (operation == SUM_COLUMNS) {
        ANYCL_SUM_COLUMNS(y, x, x);
    } else if (operation == SELECT_POSITIVE) {
        ANYCL_SELECT(&count, y, x > 0, x, x);
    } else {
        ANYCL_EVAL(y = 0, y);
        ANYCL_SUM_BY(y, labels, x, x);
    }
    anycl_finish(ctx);
    if (anycl_error(ctx)) {
        fprintf(stderr, "bench: %s\n", anycl_error(ctx));
        exit(EXIT_FAILURE);
    }
    return count;
}

void combining_read(float *output)
{
    anycl_read(y, output);
}
