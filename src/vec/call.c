/* What all operations share: checks of their operands, and launches. */
#include "vec/call.h"

#include "vec/generator/language/scope.h"

#include <stdio.h>
#include <string.h>

enum { WIDEST_GROUP = 64, GPU_MOST_BANDS = 65535 };

struct operand_name anycl__vec_name(const struct call *call, size_t operand)
{
    struct operand_name name;
    struct token names[ANYCL__MAX_OPERANDS + 1];
    if (anycl__vec_operand_names(call->site, names) == call->operand_count)
        snprintf(name.text, sizeof name.text, "'%.*s'", names[operand].length, names[operand].start);
    else
        snprintf(name.text, sizeof name.text, "operand %zu", operand + 1);
    return name;
}

bool anycl__vec_require_equal_lengths(const struct call *call, size_t first, size_t second)
{
    size_t first_count = view_of(call, first)->count, second_count = view_of(call, second)->count;
    if (first_count == second_count)
        return true;
    return anycl__vec_fail(&call->place, "unequal lengths: %s has %zu elements and %s has %zu",
                           anycl__vec_name(call, first).text, first_count, anycl__vec_name(call, second).text,
                           second_count);
}

bool anycl__vec_require_apart(const struct call *call, size_t written, size_t other)
{
    if (!anycl__vec_overlap(view_of(call, written), view_of(call, other)))
        return true;
    return anycl__vec_fail(&call->place,
                           "%s is written and overlaps %s, so the result would depend on the order of "
                           "the elements: write to another vector",
                           anycl__vec_name(call, written).text, anycl__vec_name(call, other).text);
}

struct launch anycl__vec_begin(const struct call *call, const char *kernel_name)
{
    for (cl_uint index = 0; index < call->program->kernel_count; index++) {
        if (strcmp(call->program->kernel_names[index], kernel_name) == 0)
            return (struct launch){.call = call, .kernel = call->program->kernels[index]};
    }
    return (struct launch){.call = call, .status = CL_INVALID_KERNEL_NAME};
}

void anycl__vec_pass(struct launch *launch, const void *value, size_t size)
{
    if (launch->status == CL_SUCCESS)
        launch->status = clSetKernelArg(launch->kernel, launch->passed++, size, value);
}

void anycl__vec_pass_long(struct launch *launch, size_t value)
{
    anycl__vec_pass(launch, &(cl_long){(cl_long)value}, sizeof(cl_long));
}

void anycl__vec_pass_buffer(struct launch *launch, cl_mem memory)
{
    anycl__vec_pass(launch, &memory, sizeof memory);
}

void anycl__vec_pass_view(struct launch *launch, const struct view *view)
{
    anycl__vec_pass_buffer(launch, view->storage->memory);
    anycl__vec_pass_long(launch, view->offset);
}

bool anycl__vec_launch_items(const struct launch *launch, size_t items)
{
    size_t group_size = launch->call->program->group_size;
    return anycl__vec_launch(launch, divide_up(items, group_size), group_size);
}

bool anycl__vec_launch_plane(const struct launch *launch, size_t columns, size_t lines)
{
    const struct place *place = &launch->call->place;
    size_t group_size = launch->call->program->group_size,
           width = power_of_two(columns, at_most(group_size, WIDEST_GROUP));
    size_t group[] = {width, power_of_two(lines, group_size / width)}, bands = divide_up(lines, group[1]);
    size_t items[] = {divide_up(columns, width) * width,
                      (place->ctx->family == FAMILY_GPU ? at_most(bands, GPU_MOST_BANDS) : bands) * group[1]};
    cl_int status = launch->status;
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(place->ctx->queue, launch->kernel, 2, NULL, items, group, 0, NULL, NULL);
    return anycl__vec_check(place, status, "run the kernel");
}

bool anycl__vec_fetch(const struct call *call, cl_mem memory, size_t size, void *bytes)
{
    cl_int status = clEnqueueReadBuffer(call->place.ctx->queue, memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    return anycl__vec_check(&call->place, status, "read the result");
}

bool anycl__vec_launch(const struct launch *launch, size_t groups, size_t group_size)
{
    const struct place *place = &launch->call->place;
    size_t offset = launch->first_group * group_size, items = groups * group_size;
    cl_int status = launch->status;
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(place->ctx->queue, launch->kernel, 1, offset ? &offset : NULL, &items,
                                        &group_size, 0, NULL, NULL);
    return anycl__vec_check(place, status, "run the kernel");
}
