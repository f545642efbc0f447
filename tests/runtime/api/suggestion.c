/* clGetKernelSuggestedLocalWorkSize, on the built-in device and on drivers of each age. */
#include "runtime/core/export.h"

#include "anycl/anycl.h"
#include "runtime/core/info.h"
#include "support/test.h"

#include <stdbool.h>

static const size_t global[] = {600, 14};

static void the_built_in_device_names_the_size_that_a_launch_gets(void **state)
{
    (void)state;
    cl_device_id device = NULL;
    assert_int_equal(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL), CL_SUCCESS);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = anycl_create_program(context, "shapes", NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_SUCCESS);
    cl_kernel tell = clCreateKernel(program, "tell", NULL), fixed = clCreateKernel(program, "fixed", NULL);
    size_t local[2], used[2];
    cl_mem buffer = clCreateBuffer(context, 0, sizeof used, NULL, NULL);

    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, tell, 2, NULL, global, local), CL_INVALID_KERNEL_ARGS);
    clSetKernelArg(tell, 0, sizeof(cl_mem), &buffer);
    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, tell, 2, NULL, global, local), CL_SUCCESS);
    clEnqueueNDRangeKernel(queue, tell, 2, NULL, global, NULL, 0, NULL, NULL);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof used, used, 0, NULL, NULL), CL_SUCCESS);
    assert_memory_equal(local, used, sizeof used);
    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, fixed, 2, NULL, global, local), CL_SUCCESS);
    assert_true(local[0] == 5 && local[1] == 2);

    assert_int_equal(clGetKernelSuggestedLocalWorkSize(NULL, tell, 2, NULL, global, local), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, NULL, 2, NULL, global, local), CL_INVALID_KERNEL);
    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, tell, 4, NULL, global, local), CL_INVALID_WORK_DIMENSION);
    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, tell, 2, NULL, NULL, local), CL_INVALID_GLOBAL_WORK_SIZE);
    assert_int_equal(clGetKernelSuggestedLocalWorkSize(queue, tell, 2, NULL, global, NULL), CL_INVALID_VALUE);
    clReleaseMemObject(buffer);
    clReleaseKernel(tell);
    clReleaseKernel(fixed);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

/* One object is this driver's queue, device and platform. */
static struct {
    const struct dispatch *table;
    const char *version;
    bool has_extension;
} driver;

static cl_int CL_API_CALL give_handle(void *handle, cl_uint query, size_t capacity, void *value, size_t *size)
{
    struct info_reply reply = {capacity, value, size};
    return query == CL_PLATFORM_VERSION ? reply_text(reply, driver.version) : REPLY_VALUE(reply, void *, handle);
}

static cl_int CL_API_CALL suggest(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                                  const size_t *offset, const size_t *sizes, size_t *local)
{
    assert_true(queue && !kernel && dimension_count == 1 && !offset);
    local[0] = sizes[0] / 2;
    return CL_SUCCESS;
}

static void *CL_API_CALL find_extension(cl_platform_id platform, const char *name)
{
    (void)platform;
    return driver.has_extension && strcmp(name, "clGetKernelSuggestedLocalWorkSizeKHR") == 0 ? (void *)suggest : NULL;
}

/* `slot` is what lies where OpenCL 3.1 has the function. */
static size_t suggestion_of(const char *version, bool has_extension, void *slot)
{
    struct dispatch table = {.clGetCommandQueueInfo = (void *)give_handle,
                             .clGetDeviceInfo = (void *)give_handle,
                             .clGetPlatformInfo = (void *)give_handle,
                             .clGetExtensionFunctionAddressForPlatform = find_extension,
                             .clGetKernelSuggestedLocalWorkSize = slot};
    driver.table = &table;
    driver.version = version;
    driver.has_extension = has_extension;
    size_t local = 0;
    cl_int status = clGetKernelSuggestedLocalWorkSize((cl_command_queue)&driver, NULL, 1, NULL, global, &local);
    driver.table = NULL;
    assert_int_equal(status, local ? CL_SUCCESS : CL_INVALID_OPERATION);
    return local;
}

static void a_driver_answers_if_it_can(void **state)
{
    (void)state;
    void *beyond_the_table = &driver;
    assert_int_equal(suggestion_of("OpenCL 3.1 new", false, (void *)suggest), 300);
    assert_int_equal(suggestion_of("OpenCL 3.0 old", true, beyond_the_table), 300);
    assert_int_equal(suggestion_of("OpenCL 3.0 old", false, beyond_the_table), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_device_names_the_size_that_a_launch_gets),
        cmocka_unit_test(a_driver_answers_if_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
