/* What the device says of a kernel's sub-groups, and that the kernel sees the same. */
#include "runtime/cpu/fixture.h"

#include <CL/cl_ext.h>

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input_size, const void *input)
{
    size_t answer = SIZE_MAX;
    assert_success(clGetKernelSubGroupInfo(kernel, device, name, input_size, input, sizeof answer, &answer, NULL));
    return answer;
}

static size_t preferred_multiple(cl_kernel kernel)
{
    size_t multiple = 0;
    assert_success(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                            sizeof multiple, &multiple, NULL));
    return multiple;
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
    assert_int_equal(preferred_multiple(kernel), size);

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

static void other_kernels_prefer_a_multiple_of_a_vector(void **state)
{
    (void)state;
    cl_uint width = 0;
    cl_kernel kernel = make_kernel("increment", NULL);
    assert_success(clGetDeviceInfo(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof width, &width, NULL));
    assert_int_equal(preferred_multiple(kernel), width);
    assert_success(clReleaseKernel(kernel));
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

static void a_block_stops_at_the_edges_of_an_image(void **state)
{
    (void)state;
    cl_uint pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const cl_uint read[] = {6, 7, 8, 8, 6, 7, 8, 8}, written[] = {7, 8, 8, 4, 5, 6, 7, 8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    cl_mem image =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, &shape, pixels, NULL);
    cl_mem buffer = make_buffer(sizeof read, NULL);
    cl_kernel kernel = make_kernel("copy_block", buffer);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
    assert_success(launch(kernel, 4, 4));
    cl_uint *seen = read_buffer(buffer);
    assert_memory_equal(seen, read, sizeof read);
    free(seen);
    assert_success(
        clEnqueueReadImage(queue, image, CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){4, 2, 1}, 0, 0, pixels, NO_EVENTS));
    assert_memory_equal(pixels, written, sizeof written);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseMemObject(image));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_queries_agree_with_the_kernel),
        cmocka_unit_test(other_kernels_prefer_a_multiple_of_a_vector),
        cmocka_unit_test(a_block_stops_at_the_edges_of_an_image),
        cmocka_unit_test(bad_queries_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
