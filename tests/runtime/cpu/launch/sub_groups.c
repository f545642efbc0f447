/* What the device says of a kernel's sub-groups, and that the kernel sees the same. */
#include "runtime/cpu/fixture.h"

#include <CL/cl_ext.h>

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input_size, const void *input)
{
    size_t answer = SIZE_MAX;
    assert_success(clGetKernelSubGroupInfo(kernel, device, name, input_size, input, sizeof answer, &answer, NULL));
    return answer;
}

static void check_sizes(const char *name, size_t size, size_t required)
{
    const size_t local[] = {7, 3, 2}, count = (42 + size - 1) / size;
    cl_mem buffer = make_buffer(2 * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel(name, buffer);
    assert_int_equal(ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local, local), size);
    assert_int_equal(ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof local, local), count);
    assert_int_equal(ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof *local, local), 1);
    assert_int_equal(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count, &count), count * size);
    assert_int_equal(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count, &(size_t){4097}), 0);
    assert_int_equal(ask(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL), 4096 / size);
    assert_int_equal(ask(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, NULL), required);

    assert_success(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, local, local, NO_EVENTS));
    cl_uint *seen = read_buffer(buffer);
    assert_int_equal(seen[0], size);
    assert_int_equal(seen[1], count);
    free(seen);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(buffer));
}

static void the_queries_agree_with_the_kernel(void **state)
{
    (void)state;
    check_sizes("usual_sub_groups", 16, 0);
    check_sizes("sub_groups_of_8", 8, 8);
}

static void bad_queries_are_refused(void **state)
{
    (void)state;
    size_t sizes[4] = {1, 1, 1, 1};
    cl_kernel kernel = make_kernel("usual_sub_groups", NULL);
    const cl_kernel_sub_group_info count = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    assert_int_equal(clGetKernelSubGroupInfo(kernel, NULL, count, 8, NULL, 8, sizes, NULL), CL_INVALID_VALUE);
    assert_int_equal(clGetKernelSubGroupInfo(kernel, NULL, count, 32, sizes, 8, sizes, NULL), CL_INVALID_VALUE);
    assert_int_equal(clGetKernelSubGroupInfo(kernel, NULL, count, 8, sizes, 4, sizes, NULL), CL_INVALID_VALUE);
    assert_int_equal(clGetKernelSubGroupInfo(kernel, NULL, 1, 8, sizes, 8, sizes, NULL), CL_INVALID_VALUE);
    assert_success(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_queries_agree_with_the_kernel),
        cmocka_unit_test(bad_queries_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
