/* Transforms as a user of vec.h writes them. */
#include "fft.h"

#include <anycl/vec.h>
#include <stdio.h>
#include <stdlib.h>

static anycl_ctx *ctx;
static struct problem chosen;
static anycl_c32 *input_32, *output_32;
static anycl_c64 *input_64, *output_64;

bool fft_prepare(const struct problem *problem)
{
    size_t count = problem->length * problem->runs;
    ctx = ctx ? ctx : anycl_open(0, NULL);
    chosen = *problem;
    input_32 = anycl_new_c32(ctx, chosen.has_doubles ? 0 : count);
    output_32 = anycl_new_c32(ctx, chosen.has_doubles ? 0 : count);
    input_64 = anycl_new_c64(ctx, chosen.has_doubles ? count : 0);
    output_64 = anycl_new_c64(ctx, chosen.has_doubles ? count : 0);
    anycl_write(input_32, problem->input);
    anycl_write(input_64, problem->input);
    return true;
}

void fft_run(int times)
{
    while (times-- > 0) {
        if (chosen.has_doubles)
            ANYCL_FFT(output_64, input_64, chosen.length);
        else
            ANYCL_FFT(output_32, input_32, chosen.length);
    }
    anycl_finish(ctx);
    if (anycl_error(ctx)) {
        fprintf(stderr, "bench: %s\n", anycl_error(ctx));
        exit(EXIT_FAILURE);
    }
}

void fft_finish(void *output)
{
    anycl_read(output_32, output);
    anycl_read(output_64, output);
    anycl_free(input_32);
    anycl_free(output_32);
    anycl_free(input_64);
    anycl_free(output_64);
}
