/* What the device says about itself, and about mistakes. */
#include "runtime/cpu/fixture.h"

#include <CL/cl_ext.h>
#include <stdio.h>

enum { MESSAGE_CAPACITY = 400 };

static void every_core_query_has_an_answer_of_the_size_it_states(void **state)
{
    (void)state;
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; name++) {
        bool is_of_extension = name == 0x105f;
        size_t size;
        assert_int_equal(clGetDeviceInfo(device, name, 0, NULL, &size),
                         is_of_extension ? CL_INVALID_VALUE : CL_SUCCESS);
        if (is_of_extension || size == 0)
            continue;
        void *value = malloc(size);
        assert_int_equal(clGetDeviceInfo(device, name, size - 1, value, NULL), CL_INVALID_VALUE);
        assert_success(clGetDeviceInfo(device, name, size, value, NULL));
        free(value);
    }
}

static void the_device_and_the_driver_have_uuids(void **state)
{
    (void)state;
    cl_uchar of_device[16], of_driver[16];
    assert_success(clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, sizeof of_device, of_device, NULL));
    assert_success(clGetDeviceInfo(device, CL_DRIVER_UUID_KHR, sizeof of_driver, of_driver, NULL));
    assert_true(memcmp(of_device, of_driver, sizeof of_device) != 0);
    assert_int_equal(of_device[6] >> 4, 8);
}

static void the_suggestion_has_its_extensions_name_too(void **state)
{
    (void)state;
    cl_platform_id platform;
    assert_success(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSizeKHR");
    assert_int_equal(suggest(queue, NULL, 1, NULL, &(size_t){1}, &(size_t){0}), CL_INVALID_KERNEL);
}

static void compute_units_follow_the_variable(void **state)
{
    (void)state;
    cl_uint count;
    assert_success(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
    assert_int_equal(count, 3);
}

static void absent_features_give_the_standard_errors(void **state)
{
    (void)state;
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    assert_refused(clCreateCommandQueueWithProperties(context, device, on_device, &error), CL_INVALID_QUEUE_PROPERTIES);
    assert_refused(clCreatePipe(context, 0, 4, 4, NULL, &error), CL_INVALID_OPERATION);
    assert_int_equal(clCreateSubDevices(device, halves, 0, NULL, &(cl_uint){0}), CL_INVALID_VALUE);
    assert_int_equal(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_OPERATION);
}

static void CL_CALLBACK keep_message(const char *message, const void *data, size_t size, void *kept)
{
    (void)data;
    (void)size;
    (void)snprintf(kept, MESSAGE_CAPACITY, "%s", message);
}

static void the_contexts_callback_hears_the_cause(void **state)
{
    (void)state;
    char message[MESSAGE_CAPACITY] = "";
    cl_context talking = clCreateContext(NULL, 1, &device, keep_message, message, NULL);
    assert_refused(clCreateBuffer(talking, CL_MEM_USE_HOST_PTR, 8, NULL, &error), CL_INVALID_HOST_PTR);
    assert_non_null(strstr(message, "CL_MEM_USE_HOST_PTR"));
    assert_success(clReleaseContext(talking));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_core_query_has_an_answer_of_the_size_it_states),
        cmocka_unit_test(the_device_and_the_driver_have_uuids),
        cmocka_unit_test(the_suggestion_has_its_extensions_name_too),
        cmocka_unit_test(compute_units_follow_the_variable),
        cmocka_unit_test(absent_features_give_the_standard_errors),
        cmocka_unit_test(the_contexts_callback_hears_the_cause),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
