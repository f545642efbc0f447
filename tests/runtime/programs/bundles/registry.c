/* Which of several bundles serves a name, and how they come and go. The mock driver shows which image it was given. */
#include "runtime/programs/bundles/registry.h"
#include "os/thread.h"
#include "runtime/programs/mock_bundle.h"
#include "runtime/programs/mock_driver.h"
#include "runtime/programs/program.h"
#include "runtime/programs/workplace.h"
#include "support/faults.h"

#include <sys/wait.h>

enum { NO_STEP_FAILED = 3, THREAD_ROUNDS = 300, CHILD_TIME_LIMIT = 120 };

/* The program's source is its image's text, so each text makes another program of the one name. */
static struct buffer bundle_of(const char *text, const char *options)
{
    return mock_bundle(text, options, (struct bundle_image[]){MOCK_IMAGE(IMAGE_PTX, "ptx", text), {0}});
}

static void put_bundle(const char *path, const char *text)
{
    struct buffer bundle = bundle_of(text, "");
    put_file(path, "");
    assert_true(anycl__file_write(path, bundle.data, bundle.size));
    anycl__buffer_free(&bundle);
}

static cl_int build_by_name(void)
{
    cl_int status;
    cl_program program = anycl_create_program(mock_open(&mock_nvidia), "mocked", &status);
    if (program) {
        status = build_program(program, NULL);
        clReleaseProgram(program);
    }
    mock_close(NULL);
    return status;
}

static void assert_served_by(const char *text)
{
    assert_success(build_by_name());
    assert_string_equal(mock.built, text);
}

/* ANYCL_BUNDLES is read once in a process, so each use needs a child. It ends with exit(), for the leak checker. */
static int run_in_child(int (*work)(unsigned), unsigned argument, const char *bundles)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        setenv("ANYCL_BUNDLES", bundles, true);
        exit(work(argument));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static int register_before_and_after(unsigned unused)
{
    (void)unused;
    struct buffer before = bundle_of("before", ""), after = bundle_of("after", "");
    assert_success(anycl_register_bundle(before.data, before.size));
    assert_served_by("first");
    assert_success(anycl_register_bundle(after.data, after.size));
    assert_served_by("first");
    anycl__buffer_free(&before);
    anycl__buffer_free(&after);
    return EXIT_SUCCESS;
}

static void the_first_of_the_variable_wins(void **state)
{
    (void)state;
    put_bundle("folder/._a.clb", "hidden");
    put_bundle("folder/a.CLB", "first");
    put_bundle("folder/b.clb", "second");
    put_bundle("last.clb", "third");
    assert_int_equal(run_in_child(register_before_and_after, 0, "missing::folder/:last.clb"), EXIT_SUCCESS);
}

static int read_variable_failing_at(unsigned step)
{
    fail_at(step);
    cl_int status = build_by_name();
    bool has_failed = stop_failing();
    assert_true(status == CL_SUCCESS || (has_failed && (is_shortage(status) || status == CL_INVALID_VALUE)));
    assert_served_by("first");
    return has_failed ? EXIT_SUCCESS : NO_STEP_FAILED;
}

static void no_failure_loses_a_bundle_of_the_variable(void **state)
{
    (void)state;
    put_bundle("folder/a.clb", "first");
    put_bundle("last.clb", "first");
    unsigned step = 0;
    int status;
    while ((status = run_in_child(read_variable_failing_at, step, "folder:last.clb")) == EXIT_SUCCESS)
        step++;
    assert_int_equal(status, NO_STEP_FAILED);
    assert_true(step > 10);
}

static void the_latest_bundle_serves_a_name_until_it_is_unregistered(void **state)
{
    (void)state;
    struct buffer earlier = bundle_of("earlier", ""), later = bundle_of("later", "-DTILE=16");
    assert_success(anycl_register_bundle(earlier.data, earlier.size));
    for (int i = 0; i < 2; i++)
        assert_success(anycl_register_bundle(later.data, later.size));
    /* The earlier program fits the options better, but it is another program. */
    assert_served_by("later");
    assert_success(anycl_unregister_bundle(later.data));
    assert_int_equal(anycl_unregister_bundle(later.data), CL_INVALID_VALUE);
    assert_int_equal(anycl_unregister_bundle(NULL), CL_INVALID_VALUE);
    anycl__buffer_free(&later);
    assert_served_by("earlier");
    assert_success(anycl_unregister_bundle(earlier.data));
    anycl__buffer_free(&earlier);
    assert_int_equal(build_by_name(), CL_INVALID_VALUE);
}

static void a_bundle_replaces_another_at_its_address(void **state)
{
    (void)state;
    struct buffer old = bundle_of("old", ""), new = bundle_of("new", "");
    assert_success(anycl_register_bundle(old.data, old.size));
    assert_success(anycl_register_bundle(memcpy(old.data, new.data, new.size), new.size));
    assert_served_by("new");
    assert_success(anycl_unregister_bundle(old.data));
    assert_int_equal(build_by_name(), CL_INVALID_VALUE);
    anycl__buffer_free(&old);
    anycl__buffer_free(&new);
}

static void come_and_go(void *argument)
{
    const struct buffer *bundle = argument;
    for (int round = 0; round < THREAD_ROUNDS; round++) {
        char *copy = memcpy(malloc(bundle->size), bundle->data, bundle->size);
        anycl_register_bundle(copy, bundle->size);
        anycl__yield();
        anycl_unregister_bundle(copy);
        free(memset(copy, 0, bundle->size));
    }
}

static void a_twin_may_come_and_go_during_builds(void **state)
{
    (void)state;
    struct buffer bundle = bundle_of("twin", "");
    struct os_thread thread;
    assert_success(anycl_register_bundle(bundle.data, bundle.size));
    assert_true(anycl__thread_start(&thread, come_and_go, &bundle, 0));
    for (int round = 0; round < THREAD_ROUNDS; round++)
        assert_served_by("twin");
    anycl__thread_join(&thread);
    assert_success(anycl_unregister_bundle(bundle.data));
    anycl__buffer_free(&bundle);
}

static cl_program inherited;

static int use_inherited_program(unsigned unused)
{
    (void)unused;
    alarm(CHILD_TIME_LIMIT);
    assert_success(build_program(inherited, NULL));
    assert_string_equal(mock.built, "held");
    assert_success(
        clReleaseProgram(anycl_create_program(anycl__program_from_handle(inherited)->context, "mocked", NULL)));
    return EXIT_SUCCESS;
}

/* A mutex does not know who holds it, so this thread can stand for others that are in the middle of their calls. */
static void the_child_of_a_fork_waits_for_no_lock_of_the_parent(void **state)
{
    (void)state;
    struct buffer bundle = bundle_of("held", "");
    assert_success(anycl_register_bundle(bundle.data, bundle.size));
    inherited = anycl_create_program(mock_open(&mock_nvidia), "mocked", NULL);
    struct program *program = anycl__program_from_handle(inherited);
    assert_non_null(anycl__registry_open());
    anycl__mutex_lock(&program->lock);
    int status = run_in_child(use_inherited_program, 0, "");
    anycl__mutex_unlock(&program->lock);
    anycl__registry_close();
    assert_int_equal(status, EXIT_SUCCESS);
    assert_success(clReleaseProgram(inherited) | anycl_unregister_bundle(bundle.data));
    anycl__buffer_free(&bundle);
}

int main(void)
{
    /* Those with children come first, while this process has not read the variable. */
    const struct CMUnitTest tests[] = {
        workplace_test(the_first_of_the_variable_wins),
        workplace_test(no_failure_loses_a_bundle_of_the_variable),
        cmocka_unit_test(the_latest_bundle_serves_a_name_until_it_is_unregistered),
        cmocka_unit_test(a_bundle_replaces_another_at_its_address),
        cmocka_unit_test(a_twin_may_come_and_go_during_builds),
        cmocka_unit_test(the_child_of_a_fork_waits_for_no_lock_of_the_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
