/* The tables of a plan. Each root of unity is computed by itself, in doubles, so that no error accumulates. */
#include "vec/fft/plan.h"

#include <stdlib.h>

enum { SERIES_TERMS = 10 };

struct root {
    double re, im;
};

/* exp(-2 pi i power / order). The angle is reduced in integers to an eighth of a turn, where Taylor's series serve. The
 * library does not link the C library's maths. */
static struct root root_of_unity(cl_ulong power, cl_ulong order)
{
    cl_ulong eighths = 8 * (power % order), octant = eighths / order, rest = eighths % order;
    double angle = 0.78539816339744830962 * ((double)(octant % 2 ? order - rest : rest) / (double)order);
    double square = angle * angle, cosine = 0, sine = 0;
#pragma GCC unroll 10
    for (int term = SERIES_TERMS; term > 0; term--) {
        cosine = (1 - cosine) * (square * (1.0 / (2 * term * (2 * term - 1))));
        sine = (1 - sine) * (square * (1.0 / (2 * term * (2 * term + 1))));
    }
    cosine = 1 - cosine;
    sine = angle - angle * sine;
    bool is_steep = (octant + 1) & 2;
    double re = is_steep ? sine : cosine, im = is_steep ? cosine : sine;
    return (struct root){(octant + 2) & 4 ? -re : re, octant & 4 ? im : -im};
}

/* Complex numbers in the plan's precision. */
struct table {
    const struct place *place;
    size_t element_size, count;
    void *reals; /* NULL after a failure */
};

static struct table new_table(const struct call *call, const struct fft_plan *plan, size_t count)
{
    return (struct table){&call->place, plan->problem.element_size, count,
                          anycl__vec_allocate(&call->place, count, plan->problem.element_size)};
}

static void put_real(const struct table *table, size_t index, double value)
{
    if (table->reals && table->element_size == sizeof(cl_float2))
        ((float *)table->reals)[index] = (float)value;
    else if (table->reals)
        ((double *)table->reals)[index] = value;
}

static void put(const struct table *table, size_t index, struct root root)
{
    put_real(table, 2 * index, root.re);
    put_real(table, 2 * index + 1, root.im);
}

static cl_mem upload(struct table table)
{
    cl_mem memory =
        table.reals ? anycl__vec_create_buffer(table.place, table.count, table.element_size, table.reals) : NULL;
    free(table.reals);
    return memory;
}

/* Returns their number. The first pass has no twiddles, so the greatest radix goes there. */
static size_t choose_radices(const struct stage *stage, cl_int *radices)
{
    size_t count = 0, rest = stage->points, even_radix = stage->has_radix_16 ? 16 : 8;
    for (; rest % even_radix == 0 && (stage->has_radix_16 || rest % 32 != 16); rest /= even_radix)
        radices[count++] = (cl_int)even_radix;
    if (stage->has_radix_16 && rest > 1) {
        radices[count++] = (cl_int)rest;
        return count;
    }
    for (size_t radix = 4; rest > 1; radix = radix == 4 ? 2 : radix == 2 ? 3 : radix + 2) {
        for (; rest % radix == 0; rest /= radix)
            radices[count++] = (cl_int)radix;
    }
    return count;
}

/* A CPU loads whole vectors of points, and puts those beyond the last in the places after it. */
static cl_mem make_passes(const struct call *call, const struct stage *stage, const cl_int *radices, size_t count)
{
    size_t places = stage->points + CPU_WIDE_VECTOR_BYTES;
    cl_int *numbers = anycl__vec_allocate(&call->place, FFT_MOST_PASSES + places, sizeof *numbers);
    for (size_t pass = 0; numbers && pass < count; pass++)
        numbers[pass] = radices[pass];
    for (size_t point = 0; numbers && point < places; point++) {
        size_t place = 0, rest = point, size = stage->points;
        for (size_t pass = count; pass-- > 0; rest /= (size_t)radices[pass]) {
            size /= (size_t)radices[pass];
            place += rest % (size_t)radices[pass] * size;
        }
        numbers[FFT_MOST_PASSES + point] = (cl_int)(point < stage->points ? place : point);
    }
    return upload((struct table){&call->place, sizeof *numbers, FFT_MOST_PASSES + places, numbers});
}

/* The passes' twiddles number one less than the points. */
static cl_mem make_roots(const struct call *call, const struct fft_plan *plan, size_t points, const cl_int *radices,
                         size_t count)
{
    struct table table = new_table(call, plan, points + count * CPU_GREATEST_RADIX);
    for (size_t pass = 0, next = 0, span = 1; pass < count; span *= (size_t)radices[pass++]) {
        size_t radix = (size_t)radices[pass];
        for (size_t power = 0; power < radix; power++)
            put(&table, next++, root_of_unity(power, radix));
        for (size_t index = span; index < span * radix; index++)
            put(&table, next++, root_of_unity(index / span * (index % span), span * radix));
    }
    return upload(table);
}

static cl_mem make_cpu_twiddles(const struct call *call, const struct fft_plan *plan, size_t points, size_t before)
{
    size_t width = plan->problem.is_strided ? 1 : plan->problem.lanes, first_row = width > 1 ? width : 0;
    size_t rows = divide_up(before, width);
    struct table table = new_table(call, plan, (first_row + rows) * points);
    for (size_t point = 0; point < points; point++) {
        for (size_t lane = 0; lane < first_row; lane++) {
            struct root root = root_of_unity(point * lane, before * points);
            put_real(&table, 2 * point * width + lane, root.re);
            put_real(&table, (2 * point + 1) * width + lane, root.im);
        }
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t point = 0; point < points; point++)
            put(&table, (first_row + row) * points + point,
                root_of_unity((cl_ulong)point * row * width, before * points));
    }
    return upload(table);
}

static cl_mem make_gpu_twiddles(const struct call *call, const struct fft_plan *plan, size_t order)
{
    size_t fine = 1 << GPU_FINE_BITS;
    struct table table = new_table(call, plan, fine + divide_up(order, fine));
    for (size_t index = 0; index < table.count; index++)
        put(&table, index, root_of_unity(index < fine ? index : (index - fine) * fine, order));
    return upload(table);
}

static void make_stage(const struct call *call, const struct fft_plan *plan, struct stage *stage, size_t before)
{
    cl_int radices[FFT_MOST_PASSES];
    size_t count = choose_radices(stage, radices);
    stage->passes = make_passes(call, stage, radices, count);
    stage->roots = make_roots(call, plan, stage->points, radices, count);
    if (before > 1)
        stage->twiddles = call->place.ctx->family == FAMILY_CPU ? make_cpu_twiddles(call, plan, stage->points, before)
                                                                : make_gpu_twiddles(call, plan, before * stage->points);
}

static void make_chirps(const struct call *call, struct fft_plan *plan)
{
    size_t length = plan->problem.length;
    struct table chirp = new_table(call, plan, length), filter = new_table(call, plan, plan->padded);
    for (size_t index = 0; index < length; index++) {
        struct root root = root_of_unity((cl_ulong)index * index, 2 * (cl_ulong)length);
        put(&chirp, index, root);
        root.im = -root.im;
        put(&filter, index, root);
        put(&filter, index ? plan->padded - index : 0, root);
    }
    plan->factors = upload(chirp);
    plan->filter = upload(filter);
}

static void make_untangling(const struct call *call, struct fft_plan *plan)
{
    struct table table = new_table(call, plan, plan->problem.length / 2);
    for (size_t index = 0; index < table.count; index++)
        put(&table, index, root_of_unity(index, plan->problem.length));
    plan->factors = upload(table);
}

bool anycl__vec_make_tables(const struct call *call, struct fft_plan *plan)
{
    if (plan->problem.is_tangled)
        make_untangling(call, plan);
    else if (plan->padded)
        make_chirps(call, plan);
    for (size_t index = 0, before = 1; index < plan->stage_count; before *= plan->stages[index++].points)
        make_stage(call, plan, &plan->stages[index], before);
    return is_working(call->place.ctx);
}
