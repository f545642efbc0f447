/* The compiler as a child process: when it is missing or broken, in awkward hosts, and when anything else fails. */
#include "runtime/programs/programs.h"
#include "runtime/programs/workplace.h"
#include "support/faults.h"
#include "support/small_stack.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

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

enum { MOST_DESCENDANTS = 32, POLL_MICROSECONDS = 10000, MOST_POLLS = 500 };

/* Reads a process's parent and CPU time in ticks. Returns false if it has ended. */
static bool read_process(pid_t process, pid_t *parent, unsigned long *ticks)
{
    char path[32], text[512] = "", state = 'Z';
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "r");
    const char *fields = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file)
        fclose(file);
    /* NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote the numbers */
    return fields && sscanf(fields, ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu", &state, parent, ticks) == 3 &&
           state != 'Z';
}

/* Lists a process and its descendants, and returns whether one of those has worked for a third of a second. */
static bool has_busy_descendant(pid_t family[MOST_DESCENDANTS], size_t *count)
{
    struct os_names names;
    assert_true(anycl__folder_list("/proc", &names));
    bool is_busy = false;
    *count = 1;
    for (size_t known = 0; known < *count; known++) {
        for (size_t i = 0; i < names.count && *count < MOST_DESCENDANTS; i++) {
            pid_t process = (pid_t)strtol(names.names[i], NULL, 10), parent;
            unsigned long ticks;
            if (process > 0 && read_process(process, &parent, &ticks) && parent == family[known]) {
                family[(*count)++] = process;
                is_busy |= ticks > (unsigned long)sysconf(_SC_CLK_TCK) / 3;
            }
        }
    }
    anycl__names_free(&names);
    return is_busy;
}

static bool is_running(pid_t process)
{
    return read_process(process, &(pid_t){0}, &(unsigned long){0});
}

/* Each line multiplies the work. */
static void check_that_a_killed_host_leaves_nothing(const char *first, const char *step, const char *last)
{
    char text[4096];
    int length = snprintf(text, sizeof text, "%s\n", first);
    for (int i = 1; i <= 20; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, step, i, i - 1, i - 1);
    snprintf(text + length, sizeof text - (size_t)length, "%s\n", last);
    cl_program program = program_from_source(built_in_context(), text);
    pid_t family[MOST_DESCENDANTS] = {fork()};
    if (family[0] == 0)
        _exit(!anycl__variable_set("ANYCL_LAZY", "0") || build_program(program, NULL) != CL_SUCCESS);
    size_t count = 0, left = 0;
    bool is_busy = false;
    while (is_running(family[0]) && !(is_busy = has_busy_descendant(family, &count)))
        usleep(POLL_MICROSECONDS);
    kill(family[0], SIGKILL);
    waitpid(family[0], NULL, 0);
    for (size_t i = 1, polls = 0; i < count; i++) {
        while (is_running(family[i]) && polls++ < MOST_POLLS)
            usleep(POLL_MICROSECONDS);
        left += is_running(family[i]) && kill(family[i], SIGKILL) == 0;
    }
    assert_true(is_busy);
    assert_int_equal(left, 0);
    assert_success(clReleaseProgram(program));
}

static void the_compiler_and_its_children_end_with_the_host(void **state)
{
    (void)state;
    for (int has_script = 0; has_script <= 1; has_script++) {
        assert_true(anycl__variable_set("ANYCL_COMPILER", getenv("REAL_COMPILER")));
        if (has_script)
            use_compiler_script("./wrapping", "\"$REAL_COMPILER\" \"$@\"; exit");
        /* The first keeps clang busy, and the second the optimiser. */
        check_that_a_killed_host_leaves_nothing("#define M0", "#define M%1$d M%2$d M%3$d M%2$d M%2$d\n", "M20");
        check_that_a_killed_host_leaves_nothing("uint f0(uint x) { return x * 3 + *(volatile global uint *)(ulong)x; }",
                                                "uint f%1$d(uint x) { return f%2$d(f%3$d(x) ^ %1$d); }\n",
                                                "kernel void k(global uint *o) { *o = f15(o[get_global_id(0)]); }");
    }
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
        workplace_test(the_compiler_and_its_children_end_with_the_host),
        workplace_test(every_step_of_a_first_build_may_fail),
        workplace_test(every_step_of_a_cached_build_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
