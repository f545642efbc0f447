/* The compiler as a child process: when it is missing or broken, in awkward hosts, and when anything else fails. */
#include "programs.h"
#include "support/faults.h"
#include "support/small_stack.h"
#include "workplace.h"

#include <fcntl.h>
#include <signal.h>

static const char source[] = "#include \"value.h\"\nkernel void answer(global int *result) { *result = VALUE; }";

/* The real compiler runs once, and a script then repeats its answer. */
static void replay_compiler(void)
{
    static char *reply;
    static size_t size;
    put_file("value.h", "#define VALUE 7");
    if (!reply) {
        assert_int_equal(answer_of(source, NULL), 7);
        reply = anycl__file_read("reply", SIZE_MAX / 2, &size);
    }
    assert_true(anycl__file_write("reply", reply, size));
    use_compiler_script("./replaying", "exec cat reply");
}

static void assert_build_fails_saying(const char *text)
{
    cl_program program = program_from_source(built_in_context(), source);
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, text);
    assert_success(clReleaseProgram(program));
}

static void the_log_says_why_there_is_no_compiler(void **state)
{
    (void)state;
    assert_true(anycl__variable_set("ANYCL_COMPILER", "none"));
    assert_build_fails_saying("ANYCL_COMPILER is none");
    assert_build_fails_saying("anycl record");
    assert_true(anycl__variable_set("ANYCL_COMPILER", "no/such/anycl"));
    assert_build_fails_saying("no/such/anycl, which cannot be run");
}

static void the_log_says_how_a_compiler_broke(void **state)
{
    (void)state;
    replay_compiler();
    use_compiler_script("./killed", "kill -KILL $$");
    assert_build_fails_saying("signal 9");
    use_compiler_script("./complaining", "echo 'libLLVM is missing' >&2; exit 127");
    assert_build_fails_saying("libLLVM is missing");
    use_compiler_script("./cut-short", "head -c 200 reply");
    assert_build_fails_saying("gave no answer");
}

static void a_host_may_ignore_sigchld(void **state)
{
    (void)state;
    put_file("value.h", "#define VALUE 7");
    assert_true(anycl__variable_set("ANYCL_COMPILER", getenv("REAL_COMPILER")));
    signal(SIGCHLD, SIG_IGN);
    int answer = answer_of(source, NULL);
    assert_ptr_equal(signal(SIGCHLD, SIG_DFL), SIG_IGN);
    assert_int_equal(answer, 7);
}

static void a_host_may_have_closed_its_standard_streams(void **state)
{
    (void)state;
    put_file("value.h", "#define VALUE 7");
    assert_true(anycl__variable_set("ANYCL_COMPILER", getenv("REAL_COMPILER")));
    cl_program program = program_from_source(built_in_context(), source);
    int saved[3], reopened = 0;
    fflush(NULL);
    for (int stream = 0; stream < 3; stream++) {
        saved[stream] = fcntl(stream, F_DUPFD_CLOEXEC, 3);
        close(stream);
    }
    cl_int status = build_program(program, NULL);
    for (int stream = 0; stream < 3; stream++) {
        reopened += fcntl(stream, F_GETFD) >= 0;
        dup2(saved[stream], stream);
        close(saved[stream]);
    }
    assert_success(status);
    assert_int_equal(reopened, 0);
    assert_int_equal(run_answer(program), 7);
    assert_success(clReleaseProgram(program));
}

static void *build_in_thread(void *status)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, NULL);
    cl_int failures = build_program(program, NULL);
    failures |= build_program(program, NULL); /* from the cache */
    failures |= anycl_choose_device(0, NULL, NULL, NULL, NULL, NULL, 0);
    failures |= clReleaseProgram(program);
    *(cl_int *)status = failures | clReleaseContext(context);
    return NULL;
}

/* This comes first, so that the search for devices runs on that stack too. */
static void a_builder_may_have_a_small_stack(void **state)
{
    (void)state;
    put_file("value.h", "#define VALUE 7");
    cl_int status = CL_INVALID_VALUE;
    run_on_small_stack(build_in_thread, &status);
    assert_success(status);
    assert_int_equal(compiler_runs(), 1);
}

static bool build_failing_at(unsigned step)
{
    cl_int status;
    cl_context context = built_in_context();
    fail_at(step);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &status);
    if (program)
        status = build_program(program, NULL);
    bool has_failed = stop_failing();

    bool is_explained = status == CL_BUILD_PROGRAM_FAILURE && strstr(build_log(program), "compiler");
    assert_true(status == CL_SUCCESS || (has_failed && (is_shortage(status) || is_explained)));
    if (program) {
        assert_success(status == CL_SUCCESS ? status : build_program(program, NULL));
        assert_int_equal(run_answer(program), 7);
        assert_success(clReleaseProgram(program));
    }
    return has_failed;
}

static void every_step_of_a_first_build_may_fail(void **state)
{
    (void)state;
    replay_compiler();
    unsigned step = 0;
    do {
        assert_in_range(count_entries(), 0, 1);
        remove_tree("cache");
    } while (build_failing_at(step++));
}

static void every_step_of_a_cached_build_may_fail(void **state)
{
    (void)state;
    replay_compiler();
    assert_int_equal(answer_of(source, NULL), 7);
    for (unsigned step = 0; build_failing_at(step); step++)
        continue;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        workplace_test(a_builder_may_have_a_small_stack),
        workplace_test(the_log_says_why_there_is_no_compiler),
        workplace_test(the_log_says_how_a_compiler_broke),
        workplace_test(a_host_may_ignore_sigchld),
        workplace_test(a_host_may_have_closed_its_standard_streams),
        workplace_test(every_step_of_a_first_build_may_fail),
        workplace_test(every_step_of_a_cached_build_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
