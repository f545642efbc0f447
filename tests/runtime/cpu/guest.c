/* What the device promises the process that it lives in. Linux tells about that process in /proc. */
#include "fixture.h"
#include "support/small_stack.h"

#include <errno.h>
#include <fenv.h>
#include <glob.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { MANY_LAUNCHES = 20000 };
#else
enum { MANY_LAUNCHES = 1000000 };
#endif

enum { LARGE = 1 << 17, CHILD_TIME_LIMIT = 120 };

static cl_mem counts;
static cl_kernel increment;
static struct sigaction first_actions[NSIG];
static size_t first_thread_count;

static size_t count_all_threads(void)
{
    glob_t folders;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &folders), 0);
    size_t count = folders.gl_pathc;
    globfree(&folders);
    return count;
}

static int open_with_kernel(void **state)
{
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &first_actions[number]);
    first_thread_count = count_all_threads();
    open_device(state);
    counts = make_buffer(LARGE * sizeof(cl_uint), NULL);
    increment = make_kernel("increment", counts);
    return 0;
}

static int close_with_kernel(void **state)
{
    check_teardown(!clReleaseKernel(increment) && !clReleaseMemObject(counts), "the kernel cannot be released");
    return close_device(state);
}

static bool start_counting(int launch_count)
{
    cl_int status = clEnqueueFillBuffer(queue, counts, &(char){0}, 1, 0, LARGE * sizeof(cl_uint), NO_EVENTS);
    for (int i = 0; i < launch_count; i++)
        status |= launch(increment, LARGE, 0);
    return status == CL_SUCCESS;
}

static bool has_counted_to(cl_uint expected)
{
    static cl_uint values[LARGE];
    return clEnqueueReadBuffer(queue, counts, CL_TRUE, 0, sizeof values, values, NO_EVENTS) == CL_SUCCESS &&
           values[0] == expected && memcmp(values, values + 1, sizeof values - sizeof *values) == 0;
}

/* Counts the device's threads whose status has a line that starts with `field` and passes the test. */
static size_t count_threads(const char *field, bool (*passes)(const char *value))
{
    glob_t files;
    assert_int_equal(glob("/proc/self/task/*/status", 0, NULL, &files), 0);
    size_t count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        char line[256];
        bool is_ours = file && fgets(line, sizeof line, file) && strstr(line, "\tanycl-");
        while (is_ours && fgets(line, sizeof line, file))
            count += strncmp(line, field, strlen(field)) == 0 && passes(line + strlen(field));
        if (file)
            (void)fclose(file);
    }
    globfree(&files);
    return count;
}

static bool is_anything(const char *value)
{
    return value != NULL;
}

static bool is_awake(const char *state)
{
    return state[0] != 'S';
}

static bool lets_signals_in(const char *mask)
{
    static const int signals[] = {SIGALRM, SIGINT, SIGTERM, SIGCHLD, SIGUSR1, SIGPROF};
    unsigned long long blocked = strtoull(mask, NULL, 16);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (!(blocked >> (signals[i] - 1) & 1))
            return true;
    }
    return false;
}

static bool threads_exist_and_sleep(void *unused)
{
    (void)unused;
    return count_threads("State:\t", is_anything) > 0 && count_threads("State:\t", is_awake) == 0;
}

/* This comes first. */
static void small_commands_start_no_thread(void **state)
{
    (void)state;
    cl_uint value;
    assert_success(launch(increment, 16, 0));
    assert_success(clEnqueueReadBuffer(queue, counts, CL_TRUE, 0, sizeof value, &value, NO_EVENTS));
    assert_int_equal(value, 1);
    assert_int_equal(count_all_threads(), first_thread_count);
}

static void threads_sleep_when_idle_and_leave_signals_alone(void **state)
{
    (void)state;
    assert_true(start_counting(3) && has_counted_to(3));
    assert_true(eventually(threads_exist_and_sleep, NULL));
    assert_int_equal(count_threads("SigBlk:\t", lets_signals_in), 0);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        bool belongs_to_cmocka =
            number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGBUS || number == SIGSYS;
        assert_true(belongs_to_cmocka || action.sa_handler == first_actions[number].sa_handler);
    }
}

static void no_memory_is_writable_and_executable(void **state)
{
    (void)state;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[512]; fgets(line, sizeof line, maps);)
        assert_null(strstr(line, " rwx"));
    (void)fclose(maps);
}

static void the_floating_point_mode_passes_neither_way(void **state)
{
    (void)state;
    float values[2] = {1, 3};
    cl_kernel divide = make_kernel("divide", NULL);
    assert_success(clSetKernelArgSVMPointer(divide, 0, values));
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO);
    cl_int status = launch(divide, 1, 1) | clFinish(queue);
    float third = values[0];
    values[1] = 0;
    status |= launch(divide, 1, 1) | clFinish(queue);
    int flags = fetestexcept(FE_ALL_EXCEPT);
    volatile float one = 1, callers_third = one / 3;
    fesetenv(FE_DFL_ENV);

    assert_success(status | clReleaseKernel(divide));
    assert_true(third == 0x1.555556p-2F && callers_third == 0x1.555554p-2F);
    assert_int_equal(flags, 0);
}

static void *count_in_thread(void *result)
{
    *(bool *)result = launch(increment, 1, 1) == CL_SUCCESS && start_counting(2) && has_counted_to(2);
    return NULL;
}

static void a_caller_may_have_a_small_stack(void **state)
{
    (void)state;
    bool counted = false;
    run_on_small_stack(count_in_thread, &counted);
    assert_true(counted);
}

static void assert_child_passes(bool (*test)(void))
{
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(CHILD_TIME_LIMIT);
        _exit(test() ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool finishes_the_parents_work_and_does_more(void)
{
    return has_counted_to(20) && start_counting(2) && has_counted_to(2);
}

static void both_sides_of_a_fork_carry_on(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++) {
        assert_true(start_counting(20));
        assert_child_passes(finishes_the_parents_work_and_does_more);
        assert_true(finishes_the_parents_work_and_does_more());
    }
}

static bool hears_of_the_lost_command_and_goes_on(void)
{
    return clFinish(queue) == CL_OUT_OF_RESOURCES && start_counting(2) && has_counted_to(2);
}

static void a_command_that_outlasts_a_fork_fails_in_the_child_alone(void **state)
{
    (void)state;
    atomic_int flags[2] = {0};
    cl_kernel kernel = start_endless_kernel(flags);
    assert_child_passes(hears_of_the_lost_command_and_goes_on);
    flags[1] = 1;
    assert_success(clFinish(queue) | clReleaseKernel(kernel));
}

static bool exits_in_the_middle_of_a_kernel(void)
{
    static atomic_int flags[2];
    start_endless_kernel(flags);
    exit(start_counting(5) ? 0 : 1);
}

/* A thread that is still freeing a command when the process forks would leave the child's leak checker a finding. */
static void exit_does_not_wait_for_work_in_flight(void **state)
{
    (void)state;
    assert_true(eventually(threads_exist_and_sleep, NULL));
    assert_child_passes(exits_in_the_middle_of_a_kernel);
}

static size_t resident_size(void)
{
    FILE *file = fopen("/proc/self/statm", "r");
    char line[128] = "", *second = line;
    assert_true(file && fgets(line, sizeof line, file) && strtoul(line, &second, 10) > 0);
    (void)fclose(file);
    return strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static void buffers_take_about_their_own_size(void **state)
{
    (void)state;
#ifdef __SANITIZE_THREAD__
    skip(); /* its shadow memory would count */
#endif
    enum { TOTAL = 48 << 20, SMALLEST = 128 << 10 };
    static const size_t sizes[] = {SMALLEST, 1 << 20, 1200 << 10, 2 << 20, 3 << 20, 5 << 20, 9 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        size_t before = resident_size(), count = TOTAL / sizes[i];
        for (size_t k = 0; k < count; k++)
            memset(clSVMAlloc(own, 0, sizes[i], 0), 1, sizes[i]);
        assert_in_range(resident_size(), 0, before + count * sizes[i] / 4 * 5);
        assert_success(clReleaseContext(own));
        assert_in_range(resident_size(), 0, before + TOTAL / 8);
    }
}

static bool loads_and_runs_a_kernel(void)
{
    void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_program program = anycl_create_program(context, "device", NULL);
    if (mprotect(page, 1, PROT_READ | PROT_EXEC) == 0 || clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL))
        return false;
    increment = clCreateKernel(program, "increment", NULL);
    return !clSetKernelArg(increment, 0, sizeof counts, &counts) && start_counting(2) && has_counted_to(2);
}

enum { SET_MDWE = 65, GET_MDWE = 66, REFUSE_EXEC_GAIN = 1 }; /* from Linux 6.3 on */

static bool runs_under_the_kernels_rule(void)
{
    return prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) == 0 && loads_and_runs_a_kernel();
}

/* What systemd installs on older kernels: no mprotect to executable, and no mmap that is writable too. */
static bool runs_under_systemds_filter(void)
{
    enum { PROTECTION = offsetof(struct seccomp_data, args[2]), BOTH = PROT_WRITE | PROT_EXEC };
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, PROTECTION),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 4, 5),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, PROTECTION),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, BOTH),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, BOTH, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(steps), steps}) == 0 &&
           loads_and_runs_a_kernel();
}

static void kernels_run_where_memory_may_not_become_executable(void **state)
{
    (void)state;
    if (prctl(PR_GET_SECCOMP) >= 0)
        assert_child_passes(runs_under_systemds_filter);
    if (prctl(GET_MDWE, 0, 0, 0, 0) < 0)
        skip();
    assert_child_passes(runs_under_the_kernels_rule);
}

static void CL_CALLBACK note_call(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    ++*(int *)count;
}

static bool is_called_back(void)
{
    int count = 0;
    cl_event event;
    return !clEnqueueMarker(queue, &event) && !clSetEventCallback(event, CL_COMPLETE, note_call, &count) &&
           !clFinish(queue) && !clReleaseEvent(event) && count == 1;
}

static void both_sides_of_a_fork_are_called_back(void **state)
{
    (void)state;
    assert_true(is_called_back());
    assert_child_passes(is_called_back);
    assert_true(is_called_back());
}

static void launch_often(int launch_count)
{
    for (int i = 0; i < launch_count; i++) {
        cl_event event;
        size_t size = i % 2000 == 0 ? LARGE : 1;
        assert_success(clEnqueueNDRangeKernel(queue, increment, 1, NULL, &size, NULL, 0, NULL, &event));
        assert_success(clReleaseEvent(event) | (i % 100 == 99 ? clFinish(queue) : CL_SUCCESS));
    }
}

/* Under a sanitizer the heap is not malloc's, and the sanitizer looks for leaks instead. */
static void many_launches_leave_memory_flat(void **state)
{
    (void)state;
    launch_often(4000);
    size_t before = mallinfo2().uordblks;
    launch_often(MANY_LAUNCHES);
    assert_in_range(mallinfo2().uordblks, 0, before + (256 << 10));
}

static void launches_that_nobody_waits_for_do_not_pile_up(void **state)
{
    (void)state;
    cl_kernel kernel = make_kernel("count_steps", counts);
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < MANY_LAUNCHES / 25; i++)
        assert_success(launch(kernel, 32, 0));
    assert_in_range(mallinfo2().uordblks, 0, before + (12 << 20));
    assert_success(clFinish(queue) | clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_commands_start_no_thread),
        cmocka_unit_test(threads_sleep_when_idle_and_leave_signals_alone),
        cmocka_unit_test(no_memory_is_writable_and_executable),
        cmocka_unit_test(the_floating_point_mode_passes_neither_way),
        cmocka_unit_test(a_caller_may_have_a_small_stack),
        cmocka_unit_test(both_sides_of_a_fork_carry_on),
        cmocka_unit_test(a_command_that_outlasts_a_fork_fails_in_the_child_alone),
        cmocka_unit_test(exit_does_not_wait_for_work_in_flight),
        cmocka_unit_test(buffers_take_about_their_own_size),
        cmocka_unit_test(kernels_run_where_memory_may_not_become_executable),
        cmocka_unit_test(both_sides_of_a_fork_are_called_back),
        cmocka_unit_test(many_launches_leave_memory_flat),
        cmocka_unit_test(launches_that_nobody_waits_for_do_not_pile_up),
    };
    return cmocka_run_group_tests(tests, open_with_kernel, close_with_kernel);
}
