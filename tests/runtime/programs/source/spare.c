/* A compiler that was started ahead gives what a new one would, and is no burden while it waits. */
#include "runtime/programs/programs.h"
#include "runtime/programs/workplace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

enum { POLL_MILLISECONDS = 10, MOST_POLLS = 2000 };

static const char source[] = "#include \"value.h\"\nkernel void answer(global int *result) { *result = VALUE; }";

/* Leaves a spare waiting. compiler_runs then counts only the other starts. */
static void start_spare(const char *commands_of_spare)
{
    char script[256];
    snprintf(script, sizeof script, "if [ $# = 1 ]; then echo >>runs; else %s; fi; exec \"$REAL_COMPILER\" \"$@\"",
             commands_of_spare);
    use_compiler_script("./anycl", script);
    assert_true(anycl__variable_set("ANYCL_CACHE_DIR", "none"));
    put_file("value.h", "#define VALUE 7");
    for (int i = 0; i < 2; i++)
        assert_int_equal(answer_of(source, NULL), 7);
    remove("runs");
}

static void it_takes_any_options_and_reads_the_headers_of_the_moment(void **state)
{
    (void)state;
    start_spare("true");
    put_file("value.h", "#define VALUE sizeof TEXT");
    assert_int_equal(answer_of(source, "-D 'TEXT=\"a @b\\t#\"'"), sizeof "a @b\t#");
    put_file("value.h", "\xef\xbb\xbf#define VALUE 9 /* caf\xc3\xa9 */\r\n");
    assert_int_equal(answer_of(source, NULL), 9);
    assert_int_equal(compiler_runs(), 0);
}

static void it_lists_the_headers_for_the_cache(void **state)
{
    (void)state;
    static const char by_macro[] = "#define NAME \"value.h\"\n#include NAME\n"
                                   "kernel void answer(global int *result) { *result = VALUE; }";
    start_spare("true");
    assert_true(anycl__variable_set("ANYCL_CACHE_DIR", "cache"));
    assert_int_equal(answer_of(source, NULL), 7);
    remove("runs");
    assert_int_equal(answer_of(by_macro, NULL), 7);
    put_file("value.h", "#define VALUE 8");
    assert_int_equal(answer_of(by_macro, NULL), 8);
    assert_int_equal(compiler_runs(), 0);
}

static void it_is_not_used_from_another_folder(void **state)
{
    (void)state;
    start_spare("true");
    char *compiler = anycl__path_resolve("anycl");
    assert_true(anycl__variable_set("ANYCL_COMPILER", compiler));
    assert_int_equal(answer_of(source, NULL), 7);
    assert_int_equal(mkdir("other", S_IRWXU), 0);
    put_file("other/value.h", "#define VALUE 8");
    assert_int_equal(chdir("other"), 0);
    int answer = answer_of(source, NULL);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(answer, 8);
    free(compiler);
}

static void warnings_and_errors_reach_the_log(void **state)
{
    (void)state;
    start_spare("true");
    cl_program program = program_from_source(built_in_context(), source);
    put_file("value.h", "#warning careful\n#define VALUE 7");
    assert_success(build_program(program, NULL));
    assert_log_has(program, "value.h:1:2: warning: careful");
    assert_int_equal(compiler_runs(), 0);
    put_file("value.h", "#define VALUE nothing");
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, "undeclared identifier 'nothing'");
    assert_success(clReleaseProgram(program));
}

static void one_that_has_died_costs_no_build(void **state)
{
    (void)state;
    start_spare("kill -KILL $$");
    assert_int_equal(answer_of(source, NULL), 7);
    assert_int_equal(compiler_runs(), 1);
}

static void a_host_may_reuse_its_descriptors(void **state)
{
    (void)state;
    enum { MOST_DESCRIPTORS = 64 };
    bool is_taken[MOST_DESCRIPTORS] = {0};
    start_spare("true");
    int file = open("own", O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR), taken_count = 0;
    for (int i = STDERR_FILENO + 1; i < MOST_DESCRIPTORS; i++) {
        struct stat status;
        is_taken[i] = fstat(i, &status) == 0 && S_ISFIFO(status.st_mode) && fcntl(i, F_GETFD) == FD_CLOEXEC;
        taken_count += is_taken[i] && dup2(file, i) == i;
    }
    assert_true(taken_count > 0);
    assert_int_equal(answer_of(source, NULL), 7);
    assert_int_equal(lseek(file, 0, SEEK_END), 0);
    for (int i = 0; i < MOST_DESCRIPTORS; i++)
        if (is_taken[i])
            assert_true(fcntl(i, F_GETFD) == 0 && close(i) == 0);
    close(file);
}

static bool has_child(void)
{
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0 || errno != ECHILD;
}

static void it_holds_no_pipe_of_the_host_and_leaves_by_itself(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    start_spare("true");
    close(ends[1]);
    assert_int_equal(poll(&(struct pollfd){.fd = ends[0]}, 1, MOST_POLLS * POLL_MILLISECONDS), 1);
    assert_true(has_child());
    close(ends[0]);
    for (int i = 0; i < MOST_POLLS && has_child(); i++)
        poll(NULL, 0, POLL_MILLISECONDS);
    assert_false(has_child());

    assert_true(anycl__variable_set("ANYCL_LAZY", "none"));
    start_spare("true");
    assert_false(has_child());
    assert_true(anycl__variable_set("ANYCL_LAZY", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        workplace_test(it_takes_any_options_and_reads_the_headers_of_the_moment),
        workplace_test(it_lists_the_headers_for_the_cache),
        workplace_test(it_is_not_used_from_another_folder),
        workplace_test(warnings_and_errors_reach_the_log),
        workplace_test(one_that_has_died_costs_no_build),
        workplace_test(a_host_may_reuse_its_descriptors),
        workplace_test(it_holds_no_pipe_of_the_host_and_leaves_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
