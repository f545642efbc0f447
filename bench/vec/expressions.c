/* Times expressions beside the same kernels written by hand, in turns on one device, and compares their results. */
#include "timing.h"

#include <anycl/vec.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE = 1 << 22,
    ELEMENTS_PER_TURN = 1 << 22,
    MOST_LAUNCHES = 500,
    LEAST_TURNS = 21,
    MOST_TURNS = 1000,
    MILLISECONDS_PER_ITEM = 300
};

#define BY_HAND(body)                                                                                               \
    "kernel void by_hand(global float *y, global const float *x, global const int *picks, float gain, int count)\n" \
    "{ int i = get_global_id(0); if (i < count) { " #body "; } }"

struct operands {
    anycl_f32 *y, *x;
    anycl_i32 *picks;
};

static const float gain = 2;

static void scale(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks)
{
    ANYCL_EVAL(y = gain * x + picks, y, gain, x, picks);
}

static void wave(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks)
{
    (void)picks;
    ANYCL_EVAL(y = gain * sin(M_PI * x) + 1, y, gain, x);
}

static void ramp(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks)
{
    (void)picks;
    ANYCL_EVAL(y = x * INDEX / COUNT, y, x);
}

static void grid(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks)
{
    (void)picks;
    ANYCL_EVAL(y = x * (INDEX % width), y, x, ANYCL_AS(width, (int)anycl_count(x) / 100));
}

static void stencil(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks)
{
    (void)picks;
    ANYCL_EVAL(y = x[INDEX - 1] + gain * x + x[INDEX + 1], y, gain, x);
}

static void gather(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks)
{
    ANYCL_EVAL(y = x[picks], y, x, picks);
}

static const struct item {
    const char *name;
    void (*evaluate)(anycl_f32 *y, const anycl_f32 *x, const anycl_i32 *picks);
    const char *source;
} items[] = {
    {"y = gain * x + n", scale, BY_HAND(y[i] = gain * x[i] + picks[i])},
    {"y = gain * sin(M_PI * x) + 1", wave, BY_HAND(y[i] = gain * sin(M_PI_F * x[i]) + 1)},
    {"y = x * INDEX / COUNT", ramp, BY_HAND(y[i] = x[i] * i / count)},
    {"y = x * (INDEX % width)", grid, BY_HAND(y[i] = x[i] * (i % (count / 100)))},
    {"three-point stencil", stencil, BY_HAND(y[i] = x[max(i - 1, 0)] + gain * x[i] + x[min(i + 1, count - 1)])},
    {"gather", gather, BY_HAND(y[i] = x[picks[i]])},
};

static void require(anycl_ctx *ctx, bool condition, const char *otherwise)
{
    if (condition && !anycl_error(ctx))
        return;
    fprintf(stderr, "bench: %s\n", anycl_error(ctx) ? anycl_error(ctx) : otherwise);
    exit(EXIT_FAILURE);
}

static cl_kernel build_by_hand(anycl_ctx *ctx, const char *source, const struct operands *operands)
{
    cl_program program = clCreateProgramWithSource(anycl_context(ctx), 1, &source, NULL, NULL);
    require(ctx, clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "a kernel does not compile");
    cl_kernel kernel = clCreateKernel(program, "by_hand", NULL);
    clReleaseProgram(program);
    /* A driver takes time for each buffer of a launch, so a kernel gets none that it does not read. */
    cl_mem picks = strstr(source, "picks[") ? anycl_mem(operands->picks) : NULL;
    cl_mem buffers[] = {anycl_mem(operands->y), anycl_mem(operands->x), picks};
    for (cl_uint i = 0; i < 3; i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    clSetKernelArg(kernel, 3, sizeof gain, &gain);
    clSetKernelArg(kernel, 4, sizeof(cl_int), &(cl_int){(cl_int)anycl_count(operands->y)});
    return kernel;
}

/* The milliseconds for one launch of the kernel, or of the expression if that is NULL. */
static double take_turn(anycl_ctx *ctx, const struct item *item, cl_kernel kernel, const struct operands *operands)
{
    size_t count = anycl_count(operands->y), launches = 4 * (ELEMENTS_PER_TURN / count);
    launches = launches < MOST_LAUNCHES ? launches : MOST_LAUNCHES;
    double start = milliseconds_now();
    for (size_t launch = 0; launch < launches; launch++) {
        if (kernel)
            clEnqueueNDRangeKernel(anycl_queue(ctx), kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
        else
            item->evaluate(operands->y, operands->x, operands->picks);
    }
    anycl_finish(ctx);
    return (milliseconds_now() - start) / (double)launches;
}

static void compare_results(anycl_ctx *ctx, const struct item *item, cl_kernel kernel, const struct operands *operands)
{
    anycl_f32 *y = operands->y, *expected = anycl_new_f32(ctx, anycl_count(y));
    float difference;
    ANYCL_EVAL(y = -100, y);
    take_turn(ctx, item, kernel, operands);
    item->evaluate(expected, operands->x, operands->picks);
    ANYCL_MAX(&difference, isnan(y - expected) ? 1 : fabs(y - expected) / (1 + fabs(y)), y, expected);
    require(ctx, difference < 1e-5F, "an expression and its kernel give different results");
    anycl_free(expected);
}

struct turns {
    double expression, by_hand;
};

static int compare_ratios(const void *first, const void *second)
{
    const struct turns *a = first, *b = second;
    double difference = a->expression / a->by_hand - b->expression / b->by_hand;
    return (difference > 0) - (difference < 0);
}

/* Returns the expression's time over the kernel's. The speed of a shared cache drifts, so that is taken from two
 * adjacent turns: the pair with the median ratio. */
static double measure(anycl_ctx *ctx, const struct item *item, const struct operands *operands)
{
    cl_kernel kernel = build_by_hand(ctx, item->source, operands);
    compare_results(ctx, item, kernel, operands);
    struct turns pairs[MOST_TURNS];
    size_t count = 0;
    double end = milliseconds_now() + MILLISECONDS_PER_ITEM;
    for (; count < LEAST_TURNS || (count < MOST_TURNS && milliseconds_now() < end); count++) {
        pairs[count].expression = take_turn(ctx, item, NULL, operands);
        pairs[count].by_hand = take_turn(ctx, item, kernel, operands);
    }
    clReleaseKernel(kernel);
    qsort(pairs, count, sizeof *pairs, compare_ratios);
    const struct turns median = pairs[count / 2];
    printf("%-32s %8zu %11.1f %9.1f %6.2f\n", item->name, anycl_count(operands->y), 1e3 * median.expression,
           1e3 * median.by_hand, median.expression / median.by_hand);
    return median.expression / median.by_hand;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    anycl_ctx *ctx = anycl_open(argc, argv);
    require(ctx, true, NULL);
    printf("\nExpressions on %s\n%-32s %8s %11s %9s %6s\n", anycl_device_name(ctx), "microseconds", "length",
           "expression", "by hand", "ratio");
    double logarithms = 0, measured = 0;
    for (size_t count = LARGE / 64; count <= LARGE; count *= 64) {
        struct operands operands = {anycl_new_f32(ctx, count), anycl_new_f32(ctx, count), anycl_new_i32(ctx, count)};
        ANYCL_EVAL(x = random_uniform(1, INDEX);
                   picks = random_bits(2, INDEX) % COUNT, ANYCL_AS(x, operands.x), ANYCL_AS(picks, operands.picks));
        for (size_t i = 0; i < sizeof items / sizeof *items; i++, measured++)
            logarithms += log(measure(ctx, &items[i], &operands));
    }
    printf("%-63s %6.2f\n", "geometric mean, where lower is better", exp(logarithms / measured));
    anycl_close(ctx);
    return EXIT_SUCCESS;
}
