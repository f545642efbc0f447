/* The order of commands, events and callbacks. Native kernels stand for work. */
#include "runtime/cpu/fixture.h"

#include "os/thread.h"

enum { THREAD_COUNT = 6, STEPS_PER_THREAD = 300 };

/* Steps append their digit to a number. */
struct step {
    unsigned *number;
    unsigned digit;
};

static void CL_CALLBACK append_digit(void *argument)
{
    const struct step *step = argument;
    *step->number = *step->number * 10 + step->digit;
}

static cl_event enqueue_step(cl_command_queue target, unsigned *number, unsigned digit, cl_event after)
{
    cl_event event;
    assert_success(clEnqueueNativeKernel(target, append_digit, &(struct step){number, digit}, sizeof(struct step), 0,
                                         NULL, NULL, after ? 1 : 0, after ? &after : NULL, &event));
    return event;
}

static void release_events(const cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_success(clReleaseEvent(events[i]));
}

static bool is_complete(void *event)
{
    return status_of(event) == CL_COMPLETE;
}

static void an_in_order_queue_waits_behind_a_user_event(void **state)
{
    (void)state;
    unsigned number = 0;
    cl_event events[3] = {make_user_event()};
    events[1] = enqueue_step(queue, &number, 1, events[0]);
    events[2] = enqueue_step(queue, &number, 2, NULL);
    assert_int_equal(status_of(events[2]), CL_QUEUED);
    assert_success(clSetUserEventStatus(events[0], CL_COMPLETE));
    assert_int_equal(clSetUserEventStatus(events[0], CL_COMPLETE), CL_INVALID_OPERATION);
    assert_success(clWaitForEvents(1, &events[2]));
    assert_int_equal(number, 12);
    release_events(events, COUNT_OF(events));
}

static void an_out_of_order_queue_passes_all_but_barriers(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    unsigned number = 0;
    cl_event events[5] = {make_user_event()};
    events[1] = enqueue_step(unordered, &number, 2, events[0]);
    assert_success(clEnqueueMarkerWithWaitList(unordered, 0, NULL, &events[2]));
    events[3] = enqueue_step(unordered, &number, 1, NULL);
    assert_success(clWaitForEvents(1, &events[3]));
    assert_int_equal(status_of(events[2]), CL_QUEUED);

    assert_success(clEnqueueBarrierWithWaitList(unordered, NO_EVENTS));
    events[4] = enqueue_step(unordered, &number, 3, NULL);
    assert_int_equal(status_of(events[4]), CL_QUEUED);
    assert_success(clSetUserEventStatus(events[0], CL_COMPLETE));
    assert_success(clFinish(unordered));
    assert_int_equal(number, 123);
    release_events(events, COUNT_OF(events));
    assert_success(clReleaseCommandQueue(unordered));
}

static void what_follows_a_cancelled_command_fails_until_a_wait_has_said_so(void **state)
{
    (void)state;
    unsigned number = 0;
    cl_event events[7] = {make_user_event(), make_user_event()};
    events[2] = enqueue_step(queue, &number, 1, events[0]);
    events[3] = enqueue_step(queue, &number, 2, NULL);
    assert_success(clSetUserEventStatus(events[0], -1000));
    events[4] = enqueue_step(queue, &number, 3, NULL);
    events[5] = enqueue_step(queue, &number, 4, events[1]);
    assert_int_equal(clWaitForEvents(1, &events[4]), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);

    events[6] = enqueue_step(queue, &number, 5, NULL);
    assert_success(clSetUserEventStatus(events[1], CL_COMPLETE));
    assert_success(clFinish(queue));
    for (int i = 2; i < 6; i++)
        assert_int_equal(clWaitForEvents(1, &events[i]), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(number, 5);
    release_events(events, COUNT_OF(events));
}

static void cancel_a_step(cl_command_queue target, unsigned *number)
{
    cl_event events[2] = {make_user_event()};
    events[1] = enqueue_step(target, number, 9, events[0]);
    assert_success(clSetUserEventStatus(events[0], -1));
    release_events(events, COUNT_OF(events));
}

static void every_kind_of_wait_reports_a_cancelled_command(void **state)
{
    (void)state;
    enum { CANCELLED = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };
    unsigned number = 0;
    cl_mem buffer = make_buffer(sizeof number, &(unsigned){7});
    cancel_a_step(queue, &number);
    assert_int_equal(clFinish(queue), CANCELLED);
    cancel_a_step(queue, &number);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, NO_EVENTS), CANCELLED);
    cancel_a_step(queue, &number);
    assert_refused(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, &error), CANCELLED);
    assert_int_equal(number, 0);
    assert_success(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, NO_EVENTS));
    assert_int_equal(number, 7);
    assert_success(clFinish(queue) | clReleaseMemObject(buffer));
}

static bool has_ended(void *event)
{
    return status_of(event) <= CL_COMPLETE;
}

static void out_of_order_a_failure_spreads_through_markers_and_barriers_alone(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    unsigned number = 0;
    cl_event events[6];
    cancel_a_step(unordered, &number);
    assert_success(clEnqueueMarker(unordered, &events[0]));
    events[1] = enqueue_step(unordered, &number, 1, NULL);
    assert_success(clEnqueueBarrierWithWaitList(unordered, 0, NULL, &events[2]));
    events[3] = enqueue_step(unordered, &number, 2, NULL);
    assert_true(eventually(has_ended, events[3]));
    events[4] = enqueue_step(unordered, &number, 3, NULL);
    assert_int_equal(clFinish(unordered), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (int i = 0; i < 5; i++)
        assert_int_equal(status_of(events[i]) == CL_COMPLETE, i == 1);

    events[5] = enqueue_step(unordered, &number, 4, NULL);
    assert_success(clFinish(unordered) | clReleaseCommandQueue(unordered));
    assert_int_equal(number, 14);
    release_events(events, COUNT_OF(events));
}

static void commands_run_though_nobody_waits_and_the_queue_is_gone(void **state)
{
    (void)state;
    cl_command_queue other = make_queue(0);
    unsigned number = 0;
    cl_event event = enqueue_step(other, &number, 7, NULL);
    assert_success(clReleaseCommandQueue(other));
    assert_true(eventually(is_complete, event));
    assert_int_equal(number, 7);
    release_events(&event, 1);
}

static void a_long_chain_of_markers_needs_no_deep_stack(void **state)
{
    (void)state;
    cl_event events[2] = {make_user_event()};
    assert_success(clEnqueueMarkerWithWaitList(queue, 1, events, NULL));
    for (int i = 0; i < 50000; i++)
        assert_success(clEnqueueMarkerWithWaitList(queue, NO_EVENTS));
    assert_success(clEnqueueMarker(queue, &events[1]));
    assert_success(clSetUserEventStatus(events[0], CL_COMPLETE));
    assert_success(clWaitForEvents(1, &events[1]));
    release_events(events, COUNT_OF(events));
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *seen)
{
    (void)event;
    atomic_fetch_add((atomic_int *)seen, 1 << 4 * status);
}

static void each_callback_runs_once_before_the_wait_returns(void **state)
{
    (void)state;
    unsigned number = 0;
    atomic_int seen = 0;
    cl_event events[2] = {make_user_event()};
    events[1] = enqueue_step(queue, &number, 1, events[0]);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        assert_success(clSetEventCallback(events[1], status, note_status, &seen));
    assert_int_equal(seen, 0);
    assert_success(clSetUserEventStatus(events[0], CL_COMPLETE));
    assert_success(clFinish(queue));
    assert_int_equal(seen, 0x111);
    assert_success(clSetEventCallback(events[1], CL_COMPLETE, note_status, &seen));
    assert_success(clWaitForEvents(1, &events[1]));
    assert_int_equal(seen, 0x112);
    release_events(events, COUNT_OF(events));
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    clSetUserEventStatus(gate, status);
    clReleaseEvent(event);
}

static void a_callback_may_call_the_api(void **state)
{
    (void)state;
    cl_command_queue other = make_queue(0);
    unsigned number = 0;
    cl_event events[2] = {make_user_event()};
    events[1] = enqueue_step(other, &number, 2, events[0]);
    assert_success(clSetEventCallback(enqueue_step(queue, &number, 1, NULL), CL_COMPLETE, open_gate, events[0]));
    assert_success(clFinish(other));
    assert_success(clFinish(queue));
    assert_int_equal(number, 12);
    release_events(events, COUNT_OF(events));
    assert_success(clReleaseCommandQueue(other));
}

static void profiling_times_rise(void **state)
{
    (void)state;
    cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
    unsigned number = 0;
    cl_ulong previous, time;
    assert_success(clGetHostTimer(device, &previous));
    cl_event events[2] = {enqueue_step(timed, &number, 1, NULL)};
    events[1] = enqueue_step(queue, &number, 2, events[0]);
    assert_success(clFinish(queue));
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++) {
        assert_success(clGetEventProfilingInfo(events[0], name, sizeof time, &time, NULL));
        assert_true(time >= previous);
        previous = time;
    }
    assert_int_equal(clGetEventProfilingInfo(events[1], CL_PROFILING_COMMAND_END, sizeof time, &time, NULL),
                     CL_PROFILING_INFO_NOT_AVAILABLE);
    release_events(events, COUNT_OF(events));
    assert_success(clReleaseCommandQueue(timed));
}

struct producer {
    struct os_thread thread;
    unsigned *shared_count, own_count, failures;
};

static void CL_CALLBACK count(void *counter)
{
    ++**(unsigned **)counter;
}

/* Each step counts on the shared queue, and then, by a dependency, on the thread's own. */
static void produce(void *argument)
{
    struct producer *producer = argument;
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    unsigned *own_count = &producer->own_count;
    for (int i = 0; i < STEPS_PER_THREAD; i++) {
        cl_event event;
        cl_int status = clEnqueueNativeKernel(queue, count, (void *)&producer->shared_count, sizeof(unsigned *), 0,
                                              NULL, NULL, 0, NULL, &event);
        status |=
            clEnqueueNativeKernel(own, count, (void *)&own_count, sizeof own_count, 0, NULL, NULL, 1, &event, NULL);
        status |= i % 31 == 0 ? clWaitForEvents(1, &event) : i % 37 == 0 ? clFinish(own) : CL_SUCCESS;
        producer->failures += (status | clReleaseEvent(event)) != CL_SUCCESS;
    }
    producer->failures += (clFinish(own) | clReleaseCommandQueue(own)) != CL_SUCCESS;
}

static void many_threads_share_a_queue(void **state)
{
    (void)state;
    unsigned shared_count = 0;
    struct producer producers[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        producers[i] = (struct producer){.shared_count = &shared_count};
        assert_true(anycl__thread_start(&producers[i].thread, produce, &producers[i], 0));
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        anycl__thread_join(&producers[i].thread);
        assert_int_equal(producers[i].failures, 0);
        assert_int_equal(producers[i].own_count, STEPS_PER_THREAD);
    }
    assert_int_equal(shared_count, THREAD_COUNT * STEPS_PER_THREAD);
}

static void bad_wait_lists_are_refused(void **state)
{
    (void)state;
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_event foreign = clCreateUserEvent(other, NULL), none = NULL;
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 0, &foreign, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, &none, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
    assert_int_equal(clFinish((cl_command_queue)foreign), CL_INVALID_COMMAND_QUEUE);
    assert_success(clReleaseEvent(foreign));
    assert_success(clReleaseContext(other));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_in_order_queue_waits_behind_a_user_event),
        cmocka_unit_test(an_out_of_order_queue_passes_all_but_barriers),
        cmocka_unit_test(what_follows_a_cancelled_command_fails_until_a_wait_has_said_so),
        cmocka_unit_test(every_kind_of_wait_reports_a_cancelled_command),
        cmocka_unit_test(out_of_order_a_failure_spreads_through_markers_and_barriers_alone),
        cmocka_unit_test(commands_run_though_nobody_waits_and_the_queue_is_gone),
        cmocka_unit_test(a_long_chain_of_markers_needs_no_deep_stack),
        cmocka_unit_test(each_callback_runs_once_before_the_wait_returns),
        cmocka_unit_test(a_callback_may_call_the_api),
        cmocka_unit_test(profiling_times_rise),
        cmocka_unit_test(many_threads_share_a_queue),
        cmocka_unit_test(bad_wait_lists_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
