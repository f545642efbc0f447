/* Runs the stages of a plan, or its convolution. */
#include "vec/fft/axis.h"

enum {
    CPU_WAVE_BYTES_PER_UNIT = 256 << 10,
    GPU_WAVE_BYTES = 256 << 20,
    WAVE_MULTIPLE = 16,
    CPU_POINTS_PER_ITEM = 2048
};

/* As in kernels/fft/stage.cl. The lanes of a stage are numbered by run, middle and lane. In elements, a point lies at
 *     run * run_size + middle * input_middle + lane + point * input_point
 * and goes to
 *     run * run_size + middle / period * output_middle + middle % period * inner + lane + point * output_point,
 * except that in rows, lanes are `points` apart. */
struct layout {
    cl_ulong input_offset, output_offset, input_end;
    cl_ulong lanes, middles, runs, run_size;
    cl_ulong input_middle, input_point, output_middle, output_point, period, inner;
    cl_uint points, reads_rows, writes_rows, has_twiddles;
    cl_ulong share; /* a CPU's blocks for a work-item, or the power of two that gives a GPU's lanes for a group */
};

static struct layout lay_out(struct axis axis, size_t points, size_t before)
{
    size_t others = axis.length / points, inner = axis.inner;
    struct layout layout = {.middles = 1,
                            .runs = axis.runs,
                            .run_size = axis.length * inner,
                            .input_point = others * inner,
                            .output_middle = before * points * inner,
                            .output_point = before * inner,
                            .period = 1,
                            .inner = inner,
                            .points = (cl_uint)points,
                            .has_twiddles = before > 1};
    if (inner > 1) {
        layout.lanes = layout.input_middle = inner;
        layout.middles = others;
        layout.period = before;
    } else if (before > 1) {
        layout.lanes = layout.input_middle = before;
        layout.middles = others / before;
    } else {
        layout.writes_rows = true;
        layout.reads_rows = others == 1;
        layout.lanes = others == 1 ? axis.runs : others;
        layout.runs = others == 1 ? 1 : axis.runs;
    }
    return layout;
}

static void pass_real(const struct job *job, struct launch *launch, double value)
{
    if (job->element_size == sizeof(cl_float2))
        anycl__vec_pass(launch, &(cl_float){(cl_float)value}, sizeof(cl_float));
    else
        anycl__vec_pass(launch, &value, sizeof value);
}

static const char *kernel_for(const struct call *call, const struct stage *stage)
{
    if (stage->has_radix_16)
        return "anycl_stage_16";
    return call->place.ctx->family == FAMILY_GPU && (stage->points % 11 == 0 || stage->points % 13 == 0)
               ? "anycl_stage_13"
               : "anycl_stage";
}

static bool run_stage(const struct job *job, const struct fft_plan *plan, size_t index, struct region output,
                      struct region input, struct axis axis)
{
    const struct call *call = job->call;
    const struct stage *stage = &plan->stages[index];
    size_t before = 1, groups, group_size = 1;
    for (size_t earlier = 0; earlier < index; earlier++)
        before *= plan->stages[earlier].points;
    struct layout layout = lay_out(axis, stage->points, before);
    layout.input_offset = input.offset;
    layout.output_offset = output.offset;
    layout.input_end = input.offset + axis.runs * layout.run_size;
    if (call->place.ctx->family == FAMILY_CPU) {
        size_t width = plan->problem.lanes;
        layout.share = divide_up(CPU_POINTS_PER_ITEM, stage->points * width);
        groups = divide_up(divide_up(layout.lanes, width) * layout.middles * layout.runs, layout.share);
    } else {
        layout.share = anycl__vec_gpu_lane_bits(call, &plan->problem, stage->points);
        groups = divide_up(layout.lanes * layout.middles * layout.runs, (size_t)1 << layout.share);
        group_size = call->program->group_size;
    }
    struct launch launch = anycl__vec_begin(call, kernel_for(call, stage));
    const cl_mem buffers[] = {output.memory, input.memory, stage->passes, stage->roots,
                              stage->twiddles ? stage->twiddles : stage->roots};
    for (size_t buffer = 0; buffer < sizeof buffers / sizeof *buffers; buffer++)
        anycl__vec_pass_buffer(&launch, buffers[buffer]);
    anycl__vec_pass(&launch, &layout, sizeof layout);
    pass_real(job, &launch, job->is_inverse ? -1 : 1);
    pass_real(job, &launch, job->is_inverse && index + 1 == plan->stage_count ? 1 / (double)axis.length : 1);
    return anycl__vec_launch(&launch, groups, group_size);
}

/* Only the last stage can work in place. */
static bool run_stages(const struct job *job, const struct fft_plan *plan, struct region output, struct region input,
                       struct axis axis)
{
    struct region spare = output;
    if (plan->stage_count > 1 && !anycl__vec_borrow(job, SCRATCH_STAGES, axis.runs * axis.length * axis.inner, &spare))
        return false;
    for (size_t index = 0; index < plan->stage_count; index++) {
        struct region target = index % 2 || index + 1 == plan->stage_count ? output : spare;
        if (!run_stage(job, plan, index, target, input, axis))
            return false;
        input = target;
    }
    return true;
}

bool anycl__vec_run_pointwise(const struct job *job, struct pointwise step)
{
    struct launch launch = anycl__vec_begin(job->call, step.kernel_name);
    anycl__vec_pass_buffer(&launch, step.output.memory);
    anycl__vec_pass_long(&launch, step.output.offset);
    anycl__vec_pass_long(&launch, step.axis.length);
    anycl__vec_pass_buffer(&launch, step.input.memory);
    anycl__vec_pass_long(&launch, step.input.offset);
    anycl__vec_pass_long(&launch, step.input_length);
    anycl__vec_pass_buffer(&launch, step.table ? step.table : step.input.memory);
    anycl__vec_pass_long(&launch, step.axis.runs);
    anycl__vec_pass_long(&launch, step.axis.inner);
    anycl__vec_pass(&launch, &(cl_int){(cl_int)step.conversion}, sizeof(cl_int));
    pass_real(job, &launch, job->is_inverse ? -1 : 1);
    pass_real(job, &launch, step.divides ? 1 / (double)step.axis.length : 1);
    return anycl__vec_launch_plane(&launch, step.axis.length * step.axis.inner, step.axis.runs);
}

/* With the chirp c[j] = exp(-pi i j * j / length), the transform of x is c times the convolution of c x with the
 * conjugate of c. The inverse has the conjugate of each table. */
static bool convolve(const struct job *job, struct fft_plan *plan, struct region output, struct region input,
                     struct axis axis)
{
    struct job forward = {job->call, job->element_size, job->total / axis.length * plan->padded, false},
               backward = forward;
    struct job alone = {job->call, job->element_size, plan->padded, false};
    backward.is_inverse = true;
    struct region padded, filter = {plan->filter, 0};
    struct axis longer = {axis.runs, plan->padded, axis.inner};
    if (!plan->has_transformed_filter)
        plan->has_transformed_filter =
            anycl__vec_transform_axis(&alone, filter, filter, (struct axis){1, plan->padded, 1});
    return plan->has_transformed_filter &&
           anycl__vec_borrow(job, SCRATCH_PADDED, axis.runs * plan->padded * axis.inner, &padded) &&
           anycl__vec_run_pointwise(
               job, (struct pointwise){"anycl_modulate", padded, input, longer, axis.length, .table = plan->factors}) &&
           anycl__vec_transform_axis(&forward, padded, padded, longer) &&
           anycl__vec_run_pointwise(job, (struct pointwise){"anycl_modulate", padded, padded, longer, plan->padded,
                                                            .table = plan->filter}) &&
           anycl__vec_transform_axis(&backward, padded, padded, longer) &&
           anycl__vec_run_pointwise(job, (struct pointwise){"anycl_modulate", output, padded, axis, plan->padded,
                                                            .table = plan->factors, .divides = job->is_inverse});
}

bool anycl__vec_borrow(const struct job *job, enum scratch_slot slot, size_t count, struct region *region)
{
    *region = (struct region){anycl__vec_scratch(&job->call->place, slot, count * job->element_size), 0};
    return region->memory != NULL;
}

size_t anycl__vec_wave(const struct job *job, size_t run_size)
{
    const anycl_ctx *ctx = job->call->place.ctx;
    size_t bytes = ctx->family == FAMILY_CPU ? (size_t)ctx->compute_units * CPU_WAVE_BYTES_PER_UNIT : GPU_WAVE_BYTES;
    size_t runs = divide_up(at_most(bytes, ctx->largest_buffer / 8), run_size * job->element_size);
    return runs > WAVE_MULTIPLE ? runs - runs % WAVE_MULTIPLE : runs;
}

bool anycl__vec_transform_axis(const struct job *job, struct region output, struct region input, struct axis axis)
{
    struct problem problem = {axis.length, job->element_size, .is_strided = axis.inner > 1};
    problem.lanes =
        (job->call->known->variant & VARIANT_WIDE ? CPU_WIDE_VECTOR_BYTES : CPU_VECTOR_BYTES) / (job->element_size / 2);
    problem.is_batched = job->total / axis.length >= problem.lanes;
    struct fft_plan *plan = anycl__vec_plan(job->call, problem);
    if (!plan)
        return false;
    size_t run_size = axis.length * axis.inner;
    size_t wave =
        plan->stage_count == 1 ? axis.runs : anycl__vec_wave(job, plan->padded ? plan->padded * axis.inner : run_size);
    for (size_t first = 0; first < axis.runs; first += wave) {
        struct region to = advanced(output, first * run_size), from = advanced(input, first * run_size);
        struct axis part = {at_most(wave, axis.runs - first), axis.length, axis.inner};
        if (!(plan->padded ? convolve(job, plan, to, from, part) : run_stages(job, plan, to, from, part)))
            return false;
    }
    return true;
}
