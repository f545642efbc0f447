/* Tells an application the local size that a launch would get if it gave none. */
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/launch/kernel.h"
#include "runtime/cpu/launch/tiles.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/entry_points.h"

static cl_int read_range(cl_context context, cl_uint dimension_count, const size_t *offset, const size_t *global,
                         struct abi_launch *launch)
{
    REQUIRE(context, dimension_count >= 1 && dimension_count <= 3, CL_INVALID_WORK_DIMENSION,
            "a launch has 1, 2 or 3 dimensions, not %u", dimension_count);
    *launch = (struct abi_launch){.work_dim = dimension_count, .global_size = {1, 1, 1}};
    for (cl_uint d = 0; d < dimension_count; d++) {
        REQUIRE(context, global && global[d] > 0, CL_INVALID_GLOBAL_WORK_SIZE, "dimension %u has no global size", d);
        REQUIRE(context, !offset || fits_within(offset[d], global[d], SIZE_MAX), CL_INVALID_GLOBAL_OFFSET,
                "the global offset and size overflow in dimension %u", d);
        launch->global_size[d] = global[d];
    }
    return CL_SUCCESS;
}

/* A kernel that cannot tell its local size is run in tiles, so for that any valid answer is right. */
cl_int CL_API_CALL anycl__cpu_clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                                cl_uint dimension_count, const size_t *offset,
                                                                const size_t *global, size_t *local)
{
    REQUIRE_OBJECT(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    cl_context context = queue->context;
    REQUIRE(context, kernel->context == context, CL_INVALID_CONTEXT, "the kernel and the queue are of two contexts");
    REQUIRE(context, local, CL_INVALID_VALUE, "there is no place for the local size");
    for (uint32_t i = 0; i < kernel->signature->argument_count; i++)
        REQUIRE(context, kernel->arguments[i].is_set, CL_INVALID_KERNEL_ARGS, "argument %u of kernel %s is not set", i,
                kernel->signature->name);
    struct abi_launch launch;
    TRY(read_range(context, dimension_count, offset, global, &launch));
    struct loaded_kernel *code;
    TRY(anycl__kernel_code(kernel, &code));
    anycl__choose_local_size(code, anycl__largest_group(code), &launch);
    const uint32_t *required = kernel->signature->required_size;
    for (cl_uint d = 0; d < dimension_count; d++)
        local[d] = required[0] ? required[d] : launch.local_size[d];
    return CL_SUCCESS;
}
