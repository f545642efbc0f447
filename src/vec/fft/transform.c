/* ANYCL_FFT and its kin: their checks, real rows, and the axes of a matrix or a grid. */
#include "vec/fft/axis.h"

#include "vec/generator/type.h"

enum { OUTPUT, INPUT, FIRST_SIDE, LONGEST = INT_MAX / 4 };

/* Runs of the signal, and of its spectrum, whose rows are shorter if the signal is real. */
struct transform {
    struct job job;
    struct shape shape;
    size_t spectrum_columns;
    bool is_real;
};

static bool convert(const struct job *job, enum conversion conversion, struct region output, struct region input,
                    struct axis axis, size_t input_length)
{
    return anycl__vec_run_pointwise(
        job, (struct pointwise){"anycl_convert", output, input, axis, input_length, .conversion = conversion});
}

/* As complex numbers with no imaginary part. */
static bool transform_lone_reals(const struct job *job, struct region signal, struct region spectrum, struct axis rows)
{
    struct region whole;
    struct axis half = {rows.runs, rows.length / 2 + 1, 1};
    if (!anycl__vec_borrow(job, SCRATCH_ROWS, rows.runs * rows.length, &whole))
        return false;
    if (job->is_inverse)
        return convert(job, RESIZE_SPECTRUM, whole, spectrum, rows, half.length) &&
               anycl__vec_transform_axis(job, whole, whole, rows) &&
               convert(job, TO_REALS, signal, whole, rows, rows.length);
    return convert(job, FROM_REALS, whole, signal, rows, rows.length) &&
           anycl__vec_transform_axis(job, whole, whole, rows) &&
           convert(job, RESIZE_SPECTRUM, spectrum, whole, half, rows.length);
}

/* As half as many complex numbers, where the reals lie in pairs. */
static bool transform_real_rows(const struct job *job, struct region signal, struct region spectrum, struct axis rows)
{
    if (rows.length % 2 || signal.offset % 2)
        return transform_lone_reals(job, signal, spectrum, rows);
    struct job halved = {job->call, job->element_size, job->total / 2, job->is_inverse};
    struct region pairs = {signal.memory, signal.offset / 2}, tangled;
    struct axis half = {rows.runs, rows.length / 2, 1}, longer = {rows.runs, half.length + 1, 1};
    const struct fft_plan *plan =
        anycl__vec_plan(job->call, (struct problem){rows.length, job->element_size, .is_tangled = true});
    if (!plan || !anycl__vec_borrow(job, SCRATCH_ROWS, half.runs * half.length, &tangled))
        return false;
    if (job->is_inverse)
        return anycl__vec_run_pointwise(job, (struct pointwise){"anycl_untangle", tangled, spectrum, half,
                                                                longer.length, .table = plan->factors}) &&
               anycl__vec_transform_axis(&halved, pairs, tangled, half);
    return anycl__vec_transform_axis(&halved, tangled, pairs, half) &&
           anycl__vec_run_pointwise(job, (struct pointwise){"anycl_untangle", spectrum, tangled, longer, half.length,
                                                            .table = plan->factors});
}

/* All axes but that of the rows. *place says where the numbers are, and afterwards that is `output` if there was one.
 */
static bool transform_across_rows(const struct transform *transform, struct region output, struct region *place,
                                  size_t runs)
{
    struct shape shape = transform->shape;
    const struct axis axes[] = {{runs * shape.layers, shape.rows, transform->spectrum_columns},
                                {runs, shape.layers, shape.rows * transform->spectrum_columns}};
    for (size_t index = 0; index < sizeof axes / sizeof *axes; index++) {
        if (axes[index].length == 1)
            continue;
        if (!anycl__vec_transform_axis(&transform->job, output, *place, axes[index]))
            return false;
        *place = output;
    }
    return true;
}

/* Real rows come first on the way there, and last on the way back, which must leave its input as it was. */
static bool transform_runs(const struct transform *transform, struct region output, struct region input, size_t runs)
{
    const struct job *job = &transform->job;
    struct axis rows = {runs * transform->shape.layers * transform->shape.rows, transform->shape.columns, 1};
    if (!transform->is_real || !job->is_inverse)
        return (transform->is_real ? transform_real_rows(job, input, output, rows)
                                   : anycl__vec_transform_axis(job, output, input, rows)) &&
               transform_across_rows(transform, output, &output, runs);
    struct region spare = input;
    return (rows.runs == runs ||
            anycl__vec_borrow(job, SCRATCH_SPECTRUM, rows.runs * transform->spectrum_columns, &spare)) &&
           transform_across_rows(transform, spare, &input, runs) && transform_real_rows(job, output, input, rows);
}

static struct shape read_sides(const struct call *call)
{
    size_t sides[] = {1, 1, 1}, count = call->operand_count - FIRST_SIDE;
    for (size_t index = 0; index < count; index++)
        sides[3 - count + index] = (size_t)call->operands[FIRST_SIDE + index].integer;
    return (struct shape){sides[0], sides[1], sides[2]};
}

/* Sets *runs. */
static bool check_lengths(const struct transform *transform, size_t *runs)
{
    const struct call *call = transform->job.call;
    struct shape shape = transform->shape;
    size_t signal = transform->job.is_inverse ? OUTPUT : INPUT, spectrum = transform->job.is_inverse ? INPUT : OUTPUT;
    size_t count = view_of(call, signal)->count, size = anycl__vec_count_elements(shape);
    *runs = size ? count / size : 0;
    if (*runs * size != count && call->operand_count == FIRST_SIDE + 1)
        return anycl__vec_fail(&call->place, "the length %zu does not divide the %zu elements of %s", size, count,
                               anycl__vec_name(call, signal).text);
    if (*runs * size != count)
        return anycl__vec_fail(&call->place, "the shape %s does not divide the %zu elements of %s",
                               anycl__vec_shape_name(shape).text, count, anycl__vec_name(call, signal).text);
    size_t needed = *runs * shape.layers * shape.rows * transform->spectrum_columns;
    if (transform->is_real && view_of(call, spectrum)->count != needed)
        return anycl__vec_fail(&call->place, "%s has %zu elements and needs %zu: the spectrum of %zu reals has %zu",
                               anycl__vec_name(call, spectrum).text, view_of(call, spectrum)->count, needed,
                               shape.columns, transform->spectrum_columns);
    if (*runs && at_least(at_least(shape.layers, shape.rows), shape.columns) > LONGEST)
        return anycl__vec_fail(&call->place, "a transform has at most %d elements along an axis", LONGEST);
    return transform->is_real || anycl__vec_require_equal_lengths(call, OUTPUT, INPUT);
}

static void run(const struct call *call)
{
    const struct view *output = view_of(call, OUTPUT), *input = view_of(call, INPUT);
    struct transform transform = {{call, anycl__vec_type(call->site->result_type)->size,
                                   at_least(output->count, input->count), call->site->options & ANYCL__INVERSE},
                                  read_sides(call),
                                  .is_real = output->element_size != input->element_size};
    transform.spectrum_columns = transform.is_real ? transform.shape.columns / 2 + 1 : transform.shape.columns;
    size_t runs;
    if (!check_lengths(&transform, &runs) || runs == 0 ||
        (!anycl__vec_coincide(output, input) && !anycl__vec_require_apart(call, OUTPUT, INPUT)))
        return;
    size_t output_size = output->count / runs, input_size = input->count / runs;
    size_t wave = transform.is_real || call->operand_count > FIRST_SIDE + 1
                      ? anycl__vec_wave(&transform.job, at_most(output_size, input_size))
                      : runs;
    for (size_t first = 0; first < runs; first += wave) {
        struct region to = {output->storage->memory, output->offset + first * output_size},
                      from = {input->storage->memory, input->offset + first * input_size};
        if (!transform_runs(&transform, to, from, at_most(wave, runs - first)))
            return;
    }
}

void anycl__transform(const struct anycl__descriptor *site, const struct anycl__function *functions,
                      const union anycl__value *operands, void *result)
{
    struct call call = {.operands = operands, .result = result};
    if (anycl__vec_enter(&call, site, functions, anycl__vec_generate_fft))
        run(&call);
}
