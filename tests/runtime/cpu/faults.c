/* Each allocation and thread start of the device fails in turn. The call must give a standard error or still do its
 * work, and leave nothing behind: the fixture sees leaked objects, and the address sanitizer leaked memory. */
#include "fixture.h"

#include "os/fault.h"
#include "support/faults.h"

#include <stdatomic.h>

enum { ITEM_COUNT = 40000, SIZE = ITEM_COUNT * sizeof(cl_uint) };

struct objects {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernels[24];
    cl_uint kernel_count;
    cl_mem buffer, part, image;
    cl_sampler sampler;
    cl_event gate, done;
};

#define STEP(call)               \
    do {                         \
        cl_int failure = (call); \
        if (failure)             \
            return failure;      \
    } while (0)

#define CREATE(target, call)                    \
    do {                                        \
        cl_int error;                           \
        (target) = (call);                      \
        assert_true(!(target) == (error != 0)); \
        STEP(error);                            \
    } while (0)

static void CL_CALLBACK ignore_context(cl_context unused, void *data)
{
    (void)unused, (void)data;
}

static void CL_CALLBACK ignore_memory(cl_mem unused, void *data)
{
    (void)unused, (void)data;
}

static void CL_CALLBACK ignore_event(cl_event unused, cl_int status, void *data)
{
    (void)unused, (void)status, (void)data;
}

static void CL_CALLBACK set_flag(void *flag)
{
    **(bool **)flag = true;
}

static cl_int make_objects(struct objects *made)
{
    CREATE(made->context, clCreateContext(NULL, 1, &device, NULL, NULL, &error));
    STEP(clSetContextDestructorCallback(made->context, ignore_context, NULL));
    CREATE(made->queue, clCreateCommandQueue(context, device, 0, &error));
    CREATE(made->program, anycl_create_program(context, "device", &error));
    STEP(clBuildProgram(made->program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    STEP(clCreateKernelsInProgram(made->program, COUNT_OF(made->kernels) - 1, made->kernels + 1, &made->kernel_count));
    CREATE(made->kernels[0], clCreateKernel(made->program, "increment", &error));
    CREATE(made->buffer, clCreateBuffer(context, 0, SIZE, NULL, &error));
    STEP(clSetMemObjectDestructorCallback(made->buffer, ignore_memory, NULL));
    CREATE(made->part,
           clCreateSubBuffer(made->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 8}, &error));
    CREATE(made->image, clCreateImage2D(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, 2, 2, 0, NULL, &error));
    CREATE(made->sampler, clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error));
    CREATE(made->gate, clCreateUserEvent(context, &error));
    return clSetKernelArg(made->kernels[0], 0, sizeof(cl_mem), &made->buffer);
}

static cl_int use_objects(struct objects *made)
{
    static bool flag;
    flag = false;
    void *shared = clSVMAlloc(made->context, 0, 64, 0);
    STEP(shared ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    STEP(clEnqueueSVMFree(made->queue, 0, NULL, NULL, NULL, NO_EVENTS));
    STEP(
        clEnqueueFillBuffer(made->queue, made->buffer, &(cl_uint){41}, sizeof(cl_uint), 0, SIZE, 1, &made->gate, NULL));
    STEP(clEnqueueNativeKernel(made->queue, set_flag, (void *)&(bool *){&flag}, sizeof(bool *), 0, NULL, NULL,
                               NO_EVENTS));
    STEP(clEnqueueNDRangeKernel(made->queue, made->kernels[0], 1, NULL, &(size_t){ITEM_COUNT}, NULL, 0, NULL,
                                &made->done));
    STEP(clSetEventCallback(made->done, CL_COMPLETE, ignore_event, NULL));
    assert_success(clSetUserEventStatus(made->gate, CL_COMPLETE));

    cl_uint *values;
    CREATE(values, clEnqueueMapBuffer(made->queue, made->buffer, CL_TRUE, CL_MAP_READ, 0, SIZE, NO_EVENTS, &error));
    assert_true(flag && values[0] == 42 && memcmp(values, values + 1, SIZE - sizeof *values) == 0);
    return clEnqueueUnmapMemObject(made->queue, made->buffer, values, NO_EVENTS);
}

/* Releasing NULL is an error that does no harm. */
static void release_objects(const struct objects *made)
{
    clSetUserEventStatus(made->gate, CL_COMPLETE);
    clFinish(made->queue);
    for (cl_uint i = 0; i <= made->kernel_count; i++)
        clReleaseKernel(made->kernels[i]);
    clReleaseEvent(made->gate);
    clReleaseEvent(made->done);
    clReleaseSampler(made->sampler);
    clReleaseMemObject(made->image);
    clReleaseMemObject(made->part);
    clReleaseMemObject(made->buffer);
    clReleaseProgram(made->program);
    clReleaseCommandQueue(made->queue);
    clReleaseContext(made->context);
}

static cl_int do_everything(void)
{
    struct objects made = {0};
    cl_int status = make_objects(&made);
    if (status == CL_SUCCESS)
        status = use_objects(&made);
    release_objects(&made);
    return status;
}

static atomic_int threads_allowed;

static bool ration_threads(enum os_operation operation)
{
    return operation == OS_THREAD && threads_allowed-- <= 0;
}

/* This comes first, while the device has no thread. */
static void one_thread_for_commands_and_one_for_callbacks_are_enough(void **state)
{
    (void)state;
    anycl__set_fault_hook(ration_threads);
    assert_int_equal(do_everything(), CL_OUT_OF_RESOURCES);
    threads_allowed = 1;
    assert_int_equal(do_everything(), CL_OUT_OF_RESOURCES);
    threads_allowed = 1;
    assert_success(do_everything());
    anycl__set_fault_hook(NULL);
}

static void every_failure_gives_a_standard_error(void **state)
{
    (void)state;
    unsigned refusals = 0;
    for (unsigned step = 0;; step++) {
        fail_at(step);
        cl_int status = do_everything();
        if (!stop_failing()) {
            assert_success(status);
            break;
        }
        refusals += status != CL_SUCCESS;
        if (status != CL_SUCCESS && status != CL_OUT_OF_HOST_MEMORY && status != CL_OUT_OF_RESOURCES)
            assert_int_equal(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    }
    assert_true(refusals > 30);
}

static bool deny_memory(enum os_operation operation)
{
    return operation == OS_MEMORY;
}

/* Returns the event of a launch that has failed. Its kernel needs more memory than any before it. */
static cl_event fail_a_launch(cl_kernel kernel)
{
    cl_event gate = make_user_event(), done;
    assert_success(clEnqueueTask(queue, kernel, 1, &gate, &done));
    anycl__set_fault_hook(deny_memory);
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
    cl_int status = clWaitForEvents(1, &done);
    anycl__set_fault_hook(NULL);
    assert_int_equal(status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(status_of(done), CL_OUT_OF_RESOURCES);
    return done;
}

static void what_follows_a_failed_launch_fails_until_the_queue_is_finished(void **state)
{
    (void)state;
    cl_uint value = 7;
    cl_mem buffer = make_buffer(sizeof value, NULL);
    cl_kernel kernel = make_kernel("walk_private_array", buffer);
    cl_command_queue other = make_queue(0);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1}));
    cl_event done = fail_a_launch(kernel), read;

    assert_success(clEnqueueMarkerWithWaitList(other, 1, &done, NULL));
    for (int i = 0; i < 4; i++) {
        cl_command_queue target = i % 2 ? other : queue;
        assert_success(clEnqueueReadBuffer(target, buffer, CL_FALSE, 0, sizeof value, &value, 0, NULL, &read));
        assert_int_equal(clWaitForEvents(1, &read), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        assert_int_equal(clEnqueueReadBuffer(target, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS),
                         CL_OUT_OF_RESOURCES);
        assert_success(clReleaseEvent(read));
    }
    assert_int_equal(value, 7);
    assert_int_equal(clFinish(queue), CL_OUT_OF_RESOURCES);
    assert_int_equal(clFinish(other), CL_OUT_OF_RESOURCES);

    assert_success(clEnqueueTask(queue, kernel, NO_EVENTS) | clFinish(queue));
    assert_success(clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS));
    assert_int_equal(value, 4099);
    assert_success(clReleaseCommandQueue(other) | clReleaseEvent(done));
    assert_success(clReleaseKernel(kernel) | clReleaseMemObject(buffer));
}

static atomic_int blocks_allowed;

static bool ration_memory(enum os_operation operation)
{
    return operation == OS_MEMORY && blocks_allowed-- <= 0;
}

/* A group needs 80 MB, which no thread keeps. */
static void a_launch_succeeds_if_any_thread_gets_its_memory(void **state)
{
    (void)state;
    enum { GROUP = 5, COUNT = 8 * GROUP };
    cl_mem buffer = make_buffer(COUNT * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("keep_private_arrays", buffer);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1000}));
    cl_event gate = make_user_event();
    assert_success(launch(kernel, COUNT, GROUP));
    assert_success(clFinish(queue));
    assert_success(clEnqueueFillBuffer(queue, buffer, &(char){0}, 1, 0, COUNT * sizeof(cl_uint), 1, &gate, NULL));
    assert_success(launch(kernel, COUNT, GROUP));
    blocks_allowed = 1;
    anycl__set_fault_hook(ration_memory);
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int status = clFinish(queue);
    anycl__set_fault_hook(NULL);
    assert_success(status);
    cl_uint *results = read_buffer(buffer);
    for (cl_uint i = 0; i < COUNT; i++)
        assert_int_equal(results[i], 999 + i);
    free(results);
    assert_success(clReleaseEvent(gate) | clReleaseKernel(kernel) | clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_for_commands_and_one_for_callbacks_are_enough),
        cmocka_unit_test(every_failure_gives_a_standard_error),
        cmocka_unit_test(what_follows_a_failed_launch_fails_until_the_queue_is_finished),
        cmocka_unit_test(a_launch_succeeds_if_any_thread_gets_its_memory),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
