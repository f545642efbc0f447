/* Storage and queues that vectors share with each other and with plain OpenCL. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "fixture.h"

#include <string.h>

static void a_slice_outlives_its_vector(void **state)
{
    anycl_i32 *whole = anycl_new_i32(*state, 10), *middle = anycl_slice(whole, 2, 6),
              *inner = anycl_slice(middle, 1, 2);
    ANYCL_EVAL(x = INDEX, ANYCL_AS(x, whole));
    ANYCL_EVAL(x = INDEX, ANYCL_AS(x, inner));
    assert_true(anycl_mem(inner) == anycl_mem(whole) && anycl_offset(inner) == 3);
    anycl_free(whole);
    int32_t found[6];
    anycl_read(middle, found);
    assert_working(*state);
    assert_memory_equal(found, ((const int32_t[]){2, 0, 1, 5, 6, 7}), sizeof found);
}

/* The built-in device hands the first vector's memory to the second. */
static void a_long_vector_starts_as_zeros(void **state)
{
    for (int round = 0; round < 2; round++) {
        anycl_u16 *x = anycl_new_u16(*state, (70 << 20) + 1);
        uint16_t greatest = 1;
        ANYCL_MAX(&greatest, ushort old = x; x = 1; old, x);
        assert_working(*state);
        assert_int_equal(greatest, 0);
        anycl_free(x);
    }
}

static void a_kernel_of_ones_own_runs_between_expressions(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_i32 *x = anycl_new_i32(ctx, 8);
    const char *source = "kernel void negate(global int *x) { x[get_global_id(0)] *= -1; }";
    cl_program program = clCreateProgramWithSource(anycl_context(ctx), 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "negate", NULL);
    cl_mem memory = anycl_mem(x);
    size_t count = anycl_count(x);
    clSetKernelArg(kernel, 0, sizeof memory, &memory);

    ANYCL_EVAL(x = INDEX, x);
    assert_int_equal(clEnqueueNDRangeKernel(anycl_queue(ctx), kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_true(anycl_get(x, 7) == -7);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void a_queue_and_a_buffer_of_ones_own_are_retained(void **state)
{
    cl_context context = anycl_context(*state);
    cl_command_queue queue = clCreateCommandQueue(context, anycl_device(*state), 0, NULL);
    int32_t numbers[] = {5, 6, 7};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    anycl_ctx *ctx = anycl_open_queue(queue);
    ASSERT_FAILS(ctx, "room for 3 elements, not 4", assert_null(anycl_wrap(i32, ctx, buffer, 4)));
    ASSERT_FAILS(ctx, "does not belong", assert_null(anycl_wrap(i32, ctx, NULL, 0)));
    anycl_i32 *x = anycl_wrap(i32, ctx, buffer, 3);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    assert_int_equal(anycl_get(x, 2), 7);
    assert_string_equal(anycl_device_name(ctx), anycl_device_name(*state));
    anycl_close(ctx);
}

static void devices_are_filtered(void **state)
{
    anycl_device_filter same = {.name = anycl_device_name(*state), .extensions = "cl_khr_fp64"};
    anycl_ctx *ctx = anycl_open_filtered(0, NULL, &same);
    assert_working(ctx);
    assert_ptr_equal(anycl_device(ctx), anycl_device(*state));
    anycl_close(ctx);

    const anycl_device_filter impossible[] = {
        {.type = CL_DEVICE_TYPE_ACCELERATOR}, {.name = "no such name"}, {.extensions = "cl_no_such_extension"}};
    for (size_t i = 0; i < sizeof impossible / sizeof *impossible; i++) {
        ctx = anycl_open_filtered(0, NULL, &impossible[i]);
        assert_true(anycl_error(ctx) && strstr(anycl_error(ctx), __FILE__) && !anycl_device(ctx));
        anycl_close(ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slice_outlives_its_vector),
        cmocka_unit_test(a_long_vector_starts_as_zeros),
        cmocka_unit_test(a_kernel_of_ones_own_runs_between_expressions),
        cmocka_unit_test(a_queue_and_a_buffer_of_ones_own_are_retained),
        cmocka_unit_test(devices_are_filtered),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
