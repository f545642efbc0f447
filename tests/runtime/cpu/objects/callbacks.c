/* The application's functions run on the device's threads, so its own may hold their locks while they call it. */
#include "runtime/cpu/fixture.h"

#include "os/lock.h"
#include "os/thread.h"

enum { PIECE_COUNT = 65536, ORDERED_COUNT = 200 };

static uintptr_t main_thread;
static struct os_mutex lock;
static atomic_int call_count, misplaced_count;

static int reset(void **state)
{
    (void)state;
    main_thread = anycl__thread_id();
    call_count = misplaced_count = 0;
    return 0;
}

static bool has_counted_to(void *count)
{
    return call_count == *(int *)count;
}

static void count_call(void)
{
    misplaced_count += anycl__thread_id() == main_thread;
    call_count++;
}

static void assert_calls(int count)
{
    assert_true(eventually(has_counted_to, &count));
    assert_int_equal(misplaced_count, 0);
}

static void call_back_after_marker(void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *data)
{
    cl_event event;
    assert_success(clEnqueueMarker(queue, &event));
    assert_success(clSetEventCallback(event, CL_COMPLETE, function, data) | clReleaseEvent(event));
}

/* Each write's callback refills the one staging word, and enqueues the next. */
static void CL_CALLBACK send_piece(cl_event previous, cl_int status, void *stream)
{
    (void)previous;
    static cl_uint staging;
    staging = (cl_uint)call_count;
    if (status == CL_COMPLETE && staging < PIECE_COUNT) {
        cl_event sent;
        clEnqueueWriteBuffer(queue, stream, CL_FALSE, staging * sizeof staging, sizeof staging, &staging, 0, NULL,
                             &sent);
        count_call();
        clSetEventCallback(sent, CL_COMPLETE, send_piece, stream);
        clReleaseEvent(sent);
    }
}

static void a_chain_of_callbacks_may_be_long(void **state)
{
    (void)state;
    cl_mem stream = make_buffer(PIECE_COUNT * sizeof(cl_uint), NULL);
    call_back_after_marker(send_piece, stream);
    assert_calls(PIECE_COUNT);
    cl_uint *words = read_buffer(stream);
    for (cl_uint i = 0; i < PIECE_COUNT; i++)
        assert_int_equal(words[i], i);
    free(words);
    assert_success(clFinish(queue) | clReleaseMemObject(stream));
}

static void CL_CALLBACK set_next(cl_event event, cl_int status, void *next)
{
    if (next)
        clSetUserEventStatus(next, status);
    clReleaseEvent(event);
    misplaced_count += status != -5;
    count_call();
}

static void so_may_a_chain_of_user_events(void **state)
{
    (void)state;
    cl_event next = NULL;
    for (int i = 0; i < PIECE_COUNT; i++) {
        cl_event event = make_user_event();
        assert_success(clSetEventCallback(event, CL_COMPLETE, set_next, next));
        next = event;
    }
    assert_success(clSetUserEventStatus(next, -5));
    assert_calls(PIECE_COUNT);
}

static void CL_CALLBACK check_order(cl_event event, cl_int status, void *number)
{
    (void)event, (void)status;
    misplaced_count += *(int *)number != call_count;
    anycl__yield();
    count_call();
}

static void callbacks_run_in_order_and_before_the_wait_returns(void **state)
{
    (void)state;
    int numbers[ORDERED_COUNT];
    for (int i = 0; i < ORDERED_COUNT; i++) {
        numbers[i] = i;
        call_back_after_marker(check_order, &numbers[i]);
    }
    assert_success(clFinish(queue));
    assert_int_equal(call_count, ORDERED_COUNT);
    assert_int_equal(misplaced_count, 0);
}

static void CL_CALLBACK count_under_lock(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    anycl__mutex_lock(&lock);
    count_call();
    anycl__mutex_unlock(&lock);
}

static void the_caller_may_hold_a_lock_that_callbacks_take(void **state)
{
    (void)state;
    cl_command_queue own = make_queue(0);
    cl_mem buffer = make_buffer(1, NULL);
    cl_event gate = make_user_event(), written;
    char byte = 0;
    anycl__mutex_lock(&lock);
    assert_success(clEnqueueWriteBuffer(own, buffer, CL_FALSE, 0, 1, &byte, 0, NULL, &written));
    assert_success(clSetEventCallback(written, CL_COMPLETE, count_under_lock, NULL));
    assert_success(clSetEventCallback(gate, CL_COMPLETE, count_under_lock, NULL));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, 1, &byte, NO_EVENTS) | clFinish(own));
    anycl__mutex_unlock(&lock);
    assert_calls(2);
    assert_success(clReleaseEvent(gate) | clReleaseEvent(written));
    assert_success(clReleaseMemObject(buffer) | clReleaseCommandQueue(own));
}

static void CL_CALLBACK wait_for_gate(cl_event event, cl_int status, void *gate)
{
    (void)event, (void)status;
    misplaced_count += clWaitForEvents(1, &(cl_event){gate}) != CL_SUCCESS;
    count_call();
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
    count_call();
}

static void a_callback_may_wait_for_a_later_one(void **state)
{
    (void)state;
    cl_event gate = make_user_event();
    call_back_after_marker(wait_for_gate, gate);
    call_back_after_marker(open_gate, gate);
    assert_calls(2);
    assert_success(clReleaseEvent(gate));
}

static void CL_CALLBACK count_native(void *unused)
{
    (void)unused;
    count_call();
}

static void CL_CALLBACK count_free(cl_command_queue owner, cl_uint count, void **pointers, void *data)
{
    (void)owner, (void)count, (void)pointers, (void)data;
    count_call();
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *data)
{
    (void)memory, (void)data;
    count_call();
}

/* A thread that blocks works on the commands ahead of its own, and ends them. */
static void a_blocking_call_runs_none_of_the_applications_functions(void **state)
{
    (void)state;
    enum { SIZE = 1 << 20, ROUNDS = 50 };
    cl_mem result = make_buffer(1, NULL);
    for (int round = 1; round <= ROUNDS; round++) {
        cl_mem whole = clCreateBuffer(context, 0, SIZE, NULL, NULL);
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, SIZE}, NULL);
        cl_event gate = make_user_event();
        char byte = 0;
        assert_success(clSetMemObjectDestructorCallback(whole, count_destruction, NULL));
        assert_success(clEnqueueFillBuffer(queue, part, &byte, 1, 0, SIZE, 1, &gate, NULL));
        assert_success(clEnqueueNativeKernel(queue, count_native, NULL, 0, 0, NULL, NULL, NO_EVENTS));
        assert_success(clEnqueueSVMFree(queue, 0, NULL, count_free, NULL, NO_EVENTS));
        assert_success(clReleaseMemObject(whole) | clReleaseMemObject(part));
        assert_success(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
        assert_success(clEnqueueReadBuffer(queue, result, CL_TRUE, 0, 1, &byte, NO_EVENTS));
        assert_int_equal(call_count, 3 * round);
    }
    assert_int_equal(misplaced_count, 0);
    assert_success(clReleaseMemObject(result));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_chain_of_callbacks_may_be_long, reset),
        cmocka_unit_test_setup(so_may_a_chain_of_user_events, reset),
        cmocka_unit_test_setup(callbacks_run_in_order_and_before_the_wait_returns, reset),
        cmocka_unit_test_setup(the_caller_may_hold_a_lock_that_callbacks_take, reset),
        cmocka_unit_test_setup(a_callback_may_wait_for_a_later_one, reset),
        cmocka_unit_test_setup(a_blocking_call_runs_none_of_the_applications_functions, reset),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
