/* Runs and times a workload through the OpenCL API. */
#include "execution.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

enum { PIXEL_SIZE = 4 };

static const size_t origin[3];

static size_t image_height(const struct array *array)
{
    return array->size / PIXEL_SIZE / array->image_width;
}

static cl_mem create_memory(const struct device *device, const struct array *array)
{
    cl_int error = CL_SUCCESS;
    cl_mem memory = NULL;
    if (array->image_width) {
        cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
        cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = array->image_width,
                               .image_height = image_height(array)};
        memory = device->CreateImage(device->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &error);
    } else {
        memory = device->CreateBuffer(device->context, CL_MEM_READ_WRITE, array->size, NULL, &error);
    }
    require_success(error, array->image_width ? "clCreateImage" : "clCreateBuffer");
    return memory;
}

static void write_input(const struct device *device, const struct array *array, cl_mem memory)
{
    if (array->image_width) {
        size_t region[3] = {array->image_width, image_height(array), 1};
        CALL(device, EnqueueWriteImage, device->queue, memory, CL_TRUE, origin, region, 0, 0, array->input, 0, NULL,
             NULL);
    } else {
        CALL(device, EnqueueWriteBuffer, device->queue, memory, CL_TRUE, 0, array->size, array->input, 0, NULL, NULL);
    }
}

static void read_result(const struct device *device, const struct array *array, cl_mem memory, void *result)
{
    if (array->image_width) {
        size_t region[3] = {array->image_width, image_height(array), 1};
        CALL(device, EnqueueReadImage, device->queue, memory, CL_TRUE, origin, region, 0, 0, result, 0, NULL, NULL);
    } else {
        CALL(device, EnqueueReadBuffer, device->queue, memory, CL_TRUE, 0, array->size, result, 0, NULL, NULL);
    }
}

void execution_create(struct execution *execution, const struct device *device, const struct workload *workload)
{
    *execution = (struct execution){.device = device, .workload = workload};
    for (size_t i = 0; i < workload->array_count; i++)
        if (workload->arrays[i].input)
            execution->memory[i] = create_memory(device, &workload->arrays[i]);
}

static void set_arguments(const struct execution *execution, cl_kernel kernel, const struct argument *arguments)
{
    const struct device *device = execution->device;
    for (cl_uint i = 0; arguments[i].kind != ARGUMENT_END; i++) {
        const struct argument *argument = &arguments[i];
        if (argument->kind == ARGUMENT_ARRAY)
            CALL(device, SetKernelArg, kernel, i, sizeof(cl_mem), &execution->memory[argument->array_index]);
        else
            CALL(device, SetKernelArg, kernel, i, argument->size,
                 argument->kind == ARGUMENT_VALUE ? &argument->as_double : NULL);
    }
}

void execution_bind(struct execution *execution, cl_program program)
{
    for (size_t i = 0; i < execution->workload->launch_count; i++) {
        const struct launch *launch = &execution->workload->launches[i];
        execution->kernels[i] = device_create_kernel(execution->device, program, launch->kernel);
        set_arguments(execution, execution->kernels[i], launch->arguments);
    }
}

static double device_seconds(const struct device *device, const cl_event *events, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        cl_ulong start = 0, end = 0;
        CALL(device, GetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        CALL(device, GetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        CALL(device, ReleaseEvent, events[i]);
        total += (double)(end - start) * 1e-9;
    }
    return total;
}

double execution_run(const struct execution *execution)
{
    const struct device *device = execution->device;
    const struct workload *workload = execution->workload;
    const size_t count = workload->launch_count;
    for (size_t i = 0; i < workload->array_count; i++)
        if (workload->arrays[i].is_consumed)
            write_input(device, &workload->arrays[i], execution->memory[i]);

    cl_event events[MAX_LAUNCHES] = {0};
    const bool has_events = device->timer == TIMER_EVENTS;
    double (*now)(void) = device->timer == TIMER_CPU ? cpu_seconds_now : seconds_now;
    double start = now();
    for (size_t i = 0; i < count; i++) {
        const struct range *range = &workload->launches[i].range;
        CALL(device, EnqueueNDRangeKernel, device->queue, execution->kernels[i], range->dimensions, NULL, range->global,
             range->local[0] ? range->local : NULL, 0, NULL, has_events ? &events[i] : NULL);
    }
    CALL(device, Finish, device->queue);
    return has_events ? device_seconds(device, events, count) : now() - start;
}

static int compare_numbers(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median(double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(numbers[i]))
            return NAN;
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return numbers[count / 2];
}

double execution_median_run(const struct execution *execution, double seconds)
{
    enum { FEWEST_RUNS = 3, MOST_RUNS = 1000 };
    double times[MOST_RUNS], end = seconds_now() + seconds;
    size_t count = 0;
    while (count < FEWEST_RUNS || (count < MOST_RUNS && seconds_now() < end))
        times[count++] = execution_run(execution);
    return median(times, count);
}

double execution_best_run(const struct execution *execution, double seconds)
{
    double end = seconds_now() + seconds, best = execution_run(execution);
    do
        best = fmin(best, execution_run(execution));
    while (seconds_now() < end);
    return best;
}

void execution_write_inputs(const struct execution *execution)
{
    const struct workload *workload = execution->workload;
    for (size_t i = 0; i < workload->array_count; i++)
        if (workload->arrays[i].input)
            write_input(execution->device, &workload->arrays[i], execution->memory[i]);
}

bool execution_verify(const struct execution *execution, const char *label)
{
    const struct workload *workload = execution->workload;
    execution_write_inputs(execution);
    execution_run(execution);

    size_t checked = 0, right = 0;
    for (size_t i = 0; i < workload->array_count; i++) {
        const struct array *array = &workload->arrays[i];
        if (array->check == CHECK_NONE)
            continue;
        void *result = allocate(array->size, 1);
        read_result(execution->device, array, execution->memory[i], result);
        checked++;
        right += array_matches(array, result, label);
        free(result);
    }
    if (!checked)
        fail("%s checks no result", label);
    return right == checked;
}
