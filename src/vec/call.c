/* What all operations share: checks of their operands, and launches. */
#include "vec/call.h"

#include "vec/generator/scope.h"

#include <stdio.h>
#include <string.h>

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
