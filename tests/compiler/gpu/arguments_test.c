/* Passes each kind of argument to kernels from one bundle, on the device that ANYCL_DEVICE names. */
#include "support/test.h"

#include <anycl/anycl.h>

#define SET(kernel, index, value) assert_success(clSetKernelArg(kernel, index, sizeof(value), (const void *)&(value)))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static int open_device(void **state)
{
    (void)state;
    cl_platform_id platform;
    assert_success(clGetPlatformIDs(1, &platform, NULL));
    assert_success(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    program = anycl_create_program(context, "arguments", NULL);
    return clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL) != CL_SUCCESS;
}

static int close_device(void **state)
{
    (void)state;
    check_teardown(!clReleaseProgram(program) && !clReleaseCommandQueue(queue) && !clReleaseContext(context),
                   "the device cannot be closed");
    return 0;
}

static cl_mem create_image(cl_mem_flags flags, cl_image_format format, cl_image_desc shape, void *pixels)
{
    cl_int error;
    cl_mem image = clCreateImage(context, flags, &format, &shape, pixels, &error);
    assert_success(error);
    return image;
}

/* Gives the kernel a buffer as that argument, runs one group of `size` items, and reads the buffer. */
static void run_and_read(cl_kernel kernel, size_t size, cl_uint index, void *result, size_t result_size)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, result_size, NULL, NULL);
    SET(kernel, index, buffer);
    assert_success(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
    assert_success(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, result_size, result, 0, NULL, NULL));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseKernel(kernel));
}

static void an_image_is_written_and_sampled(void **state)
{
    (void)state;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 3};
    cl_mem picture = create_image(CL_MEM_READ_WRITE, (cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, shape, NULL);
    cl_kernel paint = clCreateKernel(program, "paint", NULL), fetch = clCreateKernel(program, "fetch", NULL);
    SET(paint, 0, picture);
    assert_success(clEnqueueNDRangeKernel(queue, paint, 2, NULL, (size_t[]){4, 3}, NULL, 0, NULL, NULL));

    const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_SAMPLER_ADDRESSING_MODE,
                                                CL_ADDRESS_CLAMP_TO_EDGE, 0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, NULL);
    SET(fetch, 1, picture);
    SET(fetch, 2, sampler);
    cl_uint results[4][4];
    run_and_read(fetch, 1, 0, results, sizeof results);
    const cl_uint expected[4][4] = {{3, 1, 4, 200}, {0, 2, 4, 200}, {1, 2, 4, 200}, {4, 3, CL_RGBA, CL_UNSIGNED_INT8}};
    assert_memory_equal(results, expected, sizeof expected);
    assert_success(clReleaseKernel(paint));
    assert_success(clReleaseSampler(sampler));
    assert_success(clReleaseMemObject(picture));
}

static void a_volume_is_filtered(void **state)
{
    (void)state;
    float voxels[] = {1, 2, 3, 4, 5, 6, 7, 12}, results[2];
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 2, .image_height = 2, .image_depth = 2};
    cl_mem volume =
        create_image(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, (cl_image_format){CL_R, CL_FLOAT}, shape, voxels);
    cl_kernel blend = clCreateKernel(program, "blend", NULL);
    SET(blend, 0, volume);
    run_and_read(blend, 1, 1, results, sizeof results);
    assert_true(results[0] >= 4.99F && results[0] <= 5.01F);
    assert_true(results[1] == 2);
    assert_success(clReleaseMemObject(volume));
}

static void values_and_memory_arrive(void **state)
{
    (void)state;
    struct {
        cl_char tag;
        cl_long count;
        cl_float4 color;
    } given = {3, 1LL << 40, {{0, 0, 0, 500}}};
    cl_char small = -7;
    cl_mem table = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 8, (cl_int[]){10, 20}, NULL);
    cl_kernel combine = clCreateKernel(program, "combine", NULL);
    SET(combine, 1, small);
    SET(combine, 2, given);
    SET(combine, 3, table);
    cl_long sums[2];
    assert_success(clSetKernelArg(combine, 4, sizeof sums, NULL));
    run_and_read(combine, 2, 0, sums, sizeof sums);
    assert_int_equal(sums[0], (1LL << 40) + 20 - 21 + 500);
    assert_int_equal(sums[1], (1LL << 40) + 10 - 21 + 500);
    assert_success(clReleaseMemObject(table));
}

static void the_driver_describes_a_kernel(void **state)
{
    (void)state;
    cl_kernel combine = clCreateKernel(program, "combine", NULL);
    char text[32];
    assert_success(clGetKernelArgInfo(combine, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "sums");
    assert_success(clGetKernelArgInfo(combine, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "long*");
    cl_kernel_arg_type_qualifier qualifiers;
    assert_success(clGetKernelArgInfo(combine, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    assert_int_equal(qualifiers, CL_KERNEL_ARG_TYPE_RESTRICT);
    cl_kernel_arg_address_qualifier space;
    assert_success(clGetKernelArgInfo(combine, 4, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
    assert_int_equal(space, CL_KERNEL_ARG_ADDRESS_LOCAL);
    size_t size[3];
    assert_success(
        clGetKernelWorkGroupInfo(combine, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size, size, NULL));
    assert_memory_equal(size, ((size_t[]){2, 1, 1}), sizeof size);
    assert_success(clReleaseKernel(combine));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_written_and_sampled),
        cmocka_unit_test(a_volume_is_filtered),
        cmocka_unit_test(values_and_memory_arrive),
        cmocka_unit_test(the_driver_describes_a_kernel),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
