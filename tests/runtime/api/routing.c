/* How entry points find who serves a call. */
#include "runtime/core/export.h"

#include "anycl/anycl.h"
#include "support/test.h"

#include <CL/cl_ext.h>

static void a_null_handle_gets_the_error_of_its_kind(void **state)
{
    (void)state;
    cl_int error;
    assert_int_equal(clGetDeviceInfo(NULL, CL_DEVICE_NAME, 0, NULL, NULL), CL_INVALID_DEVICE);
    assert_int_equal(clGetContextInfo(NULL, CL_CONTEXT_DEVICES, 0, NULL, NULL), CL_INVALID_CONTEXT);
    assert_int_equal(clFinish(NULL), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(clRetainMemObject(NULL), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clRetainSampler(NULL), CL_INVALID_SAMPLER);
    assert_int_equal(clRetainProgram(NULL), CL_INVALID_PROGRAM);
    assert_int_equal(clReleaseKernel(NULL), CL_INVALID_KERNEL);
    assert_int_equal(clWaitForEvents(1, (cl_event[]){NULL}), CL_INVALID_EVENT);
    assert_int_equal(clWaitForEvents(0, NULL), CL_INVALID_VALUE);
    assert_null(clSVMAlloc(NULL, 0, 1, 0));
    assert_null(clCreateKernel(NULL, "name", &error));
    assert_int_equal(error, CL_INVALID_PROGRAM);
    assert_null(anycl_create_program(NULL, "name", &error));
    assert_int_equal(error, CL_INVALID_CONTEXT);
}

static cl_int CL_API_CALL add_up(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                                 size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    assert_true(queue && from && !to && !waits && event);
    return (cl_int)(from_offset * 1000 + to_offset * 100 + size * 10 + wait_count);
}

static void a_foreign_handle_goes_to_its_own_table(void **state)
{
    (void)state;
    static const struct dispatch table = {.clEnqueueCopyBuffer = add_up};
    const struct dispatch *object = &table;
    void *handle = (void *)&object;
    cl_event event;
    assert_int_equal(clEnqueueCopyBuffer(handle, handle, NULL, 1, 2, 3, 4, NULL, &event), 1234);

    /* An older driver leaves the newer slots empty. */
    cl_int error;
    assert_int_equal(clEnqueueSVMUnmap(handle, NULL, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_null(clCreateCommandQueueWithProperties(handle, NULL, NULL, &error));
    assert_int_equal(error, CL_INVALID_OPERATION);
}

static void extension_lookup_finds_the_platform_and_anycls_functions(void **state)
{
    (void)state;
    cl_platform_id platform = NULL, listed = NULL;
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    clIcdGetPlatformIDsKHR_fn list = (clIcdGetPlatformIDsKHR_fn)clGetExtensionFunctionAddress("clIcdGetPlatformIDsKHR");
    assert_int_equal(list(1, &listed, NULL), CL_SUCCESS);
    assert_ptr_equal(listed, platform);
    assert_ptr_equal(clGetExtensionFunctionAddressForPlatform(platform, "anycl_create_program"), anycl_create_program);
    assert_null(clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR"));
    assert_null(clGetExtensionFunctionAddress("clNoSuchThingNV"));
    assert_null(clGetExtensionFunctionAddress(NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_handle_gets_the_error_of_its_kind),
        cmocka_unit_test(a_foreign_handle_goes_to_its_own_table),
        cmocka_unit_test(extension_lookup_finds_the_platform_and_anycls_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
