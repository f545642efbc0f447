/* The cache on the built-in device. Whatever happens to it, a build gives the right result. */
#include "runtime/programs/source/cache.h"
#include "os/fault.h"
#include "runtime/programs/programs.h"
#include "runtime/programs/workplace.h"
#include "support/damage.h"

#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { RACERS = 8, DAMAGED_ENTRIES = 10000 };

static const char seven[] = "kernel void answer(global int *result) { *result = 7; }";
static const char from_header[] = "#include \"value.h\"\nkernel void answer(global int *result) { *result = VALUE; }";

static void a_second_build_runs_no_compiler(void **state)
{
    (void)state;
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(compiler_runs(), 1);

    use_compiler_script("./counting", "echo >>runs; cat reply # as another version of the compiler");
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(compiler_runs(), 2);
    assert_true(anycl__variable_set("ANYCL_CACHE_DIR", "none"));
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(compiler_runs(), 3);
    assert_int_not_equal(access("none", F_OK), 0);
}

static void an_edited_or_shadowed_header_is_a_miss(void **state)
{
    (void)state;
    const char *options = "-I early -I \"late folder\"";
    put_file("late folder/value.h", "#define VALUE 1");
    assert_int_equal(answer_of(from_header, options), 1);
    put_file("late folder/value.h", "#define VALUE 2");
    assert_int_equal(answer_of(from_header, options), 2);
    put_file("early/value.h", "#define VALUE 3");
    assert_int_equal(answer_of(from_header, options), 3);
    assert_int_equal(answer_of(from_header, options), 3);
    assert_int_equal(compiler_runs(), 3);
}

static void a_header_that_changes_during_the_build_is_not_trusted(void **state)
{
    (void)state;
    put_file("value.h", "#define VALUE 1");
    use_compiler_script("./editing", "\"$REAL_COMPILER\" \"$@\"; echo '#define VALUE 2' >value.h");
    assert_int_equal(answer_of(from_header, NULL), 1);
    assert_int_equal(count_entries(), 0);
}

static void an_entry_keeps_warnings_and_no_source(void **state)
{
    (void)state;
    const char *source = "kernel void answer(global int *result) { *result = 1.5f; /* secret */ }";
    assert_int_equal(answer_of(source, NULL), 1);
    size_t size;
    char *path = only_entry(), *entry = anycl__file_read(path, SIZE_MAX / 2, &size);
    assert_null(memmem(entry, size, "secret", strlen("secret")));
    assert_null(memmem(entry, size, "*result", strlen("*result")));

    cl_program program = program_from_source(built_in_context(), source);
    assert_success(build_program(program, NULL));
    assert_log_has(program, "warning: implicit conversion");
    assert_int_equal(compiler_runs(), 1);
    assert_success(clReleaseProgram(program));
    free(entry);
    free(path);
}

/* In place, because some file systems wait for the disk when a file is emptied and written again. */
static void overwrite(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "r+b");
    assert_true(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    assert_int_equal(truncate(path, (off_t)size), 0);
}

static void a_truncated_or_misplaced_entry_is_built_again(void **state)
{
    (void)state;
    assert_int_equal(answer_of("kernel void answer(global int *result) { *result = 8; }", NULL), 8);
    char *other = only_entry();
    assert_int_equal(rename(other, "other"), 0);
    assert_int_equal(answer_of(seven, NULL), 7);
    char *path = only_entry();

    assert_int_equal(truncate(path, 300), 0);
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(rename("other", path), 0);
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(compiler_runs(), 4);
    free(other);
    free(path);
}

static bool is_process(enum os_operation operation)
{
    return operation == OS_PROCESS;
}

/* The compiler here cannot be started, as if memory had run out, which makes a miss quick and plain to see. */
static void no_damaged_entry_is_used(void **state)
{
    (void)state;
    assert_int_equal(answer_of(seven, NULL), 7);
    size_t size;
    char *path = only_entry(), *entry = anycl__file_read(path, SIZE_MAX / 2, &size);
    unsigned char *copy = malloc(size + DAMAGE_GROWTH);
    cl_program program = program_from_source(built_in_context(), seven);
    uint64_t random = 1;
    for (int i = 0; i < DAMAGED_ENTRIES; i++) {
        memcpy(copy, entry, size);
        size_t damaged_size = i == 0 ? size : damage(copy, size, &random);
        overwrite(path, copy, damaged_size);
        anycl__set_fault_hook(is_process);
        cl_int status = build_program(program, NULL);
        anycl__set_fault_hook(NULL);
        bool is_whole = damaged_size == size && memcmp(copy, entry, size) == 0;
        assert_int_equal(status, is_whole ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
        assert_true(!is_whole || run_answer(program) == 7);
    }
    assert_success(clReleaseProgram(program));
    free(copy);
    free(entry);
    free(path);
}

static pid_t start_child(int (*work)(void))
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        _exit(work());
    }
    return child;
}

static void assert_child_answers_seven(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 7);
}

/* Each racer clears the cache too, so that readers meet writers again and again. */
static int race(void)
{
    int answer = 7;
    for (int round = 0; round < 10 && answer == 7; round++) {
        answer = answer_of(seven, NULL);
        if (round % 2 == 0)
            anycl__cache_trim(CACHE_OF_PROGRAMS, 0, &(struct cache_usage){0});
    }
    return answer;
}

static void eight_processes_may_race(void **state)
{
    (void)state;
    assert_int_equal(answer_of(seven, NULL), 7);
    remove_tree("cache");
    use_compiler_script("./replaying", "cat reply");
    pid_t racers[RACERS];
    for (int i = 0; i < RACERS; i++)
        racers[i] = start_child(race);
    for (int i = 0; i < RACERS; i++)
        assert_child_answers_seven(racers[i]);
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(count_entries(), 1);
}

/* Permissions bind root only once it has given up its capabilities. */
static int answer_without_privileges(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[2] = {{0}};
    assert_int_equal(syscall(SYS_capset, &header, none), 0);
    assert_null(fopen(ENTRY_FOLDER "/probe", "w"));
    return answer_of(seven, "-DNOT_CACHED") == 7 ? answer_of(seven, NULL) : -1;
}

static void a_read_only_or_unusable_cache_only_costs_time(void **state)
{
    (void)state;
    assert_int_equal(answer_of(seven, NULL), 7);
    assert_int_equal(chmod(ENTRY_FOLDER, S_IRUSR | S_IXUSR), 0);
    assert_child_answers_seven(start_child(answer_without_privileges));
    assert_int_equal(chmod(ENTRY_FOLDER, S_IRWXU), 0);
    assert_int_equal(compiler_runs(), 2);
    assert_int_equal(count_entries(), 1);

    use_compiler_script("./replaying", "cat reply");
    assert_true(anycl__variable_set("ANYCL_CACHE_DIR", "reply/is/a/file"));
    assert_int_equal(answer_of(seven, NULL), 7);
}

static int answer_under_a_file_size_limit(void)
{
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}), 0);
    return answer_of(seven, NULL);
}

static void a_limit_on_file_sizes_raises_no_signal(void **state)
{
    (void)state;
    assert_int_equal(answer_of(seven, NULL), 7);
    use_compiler_script("./replaying", "cat reply");
    assert_child_answers_seven(start_child(answer_under_a_file_size_limit));
    assert_int_equal(count_entries(), 1);
}

static void sizes_are_read_as_people_write_them(void **state)
{
    (void)state;
    enum { USUAL = 512 << 20 };
    static const struct {
        const char *text;
        uint64_t size;
    } sizes[] = {{"4096", 4096},
                 {"800k", 800 << 10},
                 {"200MB", 200 << 20},
                 {"1.5 GiB", 3 << 29},
                 {"0", 0},
                 {"1T", UINT64_C(1) << 40},
                 {"99999999999999999999G", INT64_MAX},
                 {"-1", USUAL},
                 {"G", USUAL},
                 {"2 cups", USUAL}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        assert_true(anycl__variable_set("ANYCL_CACHE_SIZE", sizes[i].text));
        assert_int_equal(anycl__cache_limit(), sizes[i].size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        workplace_test(a_second_build_runs_no_compiler),
        workplace_test(an_edited_or_shadowed_header_is_a_miss),
        workplace_test(a_header_that_changes_during_the_build_is_not_trusted),
        workplace_test(an_entry_keeps_warnings_and_no_source),
        workplace_test(a_truncated_or_misplaced_entry_is_built_again),
        workplace_test(no_damaged_entry_is_used),
        workplace_test(eight_processes_may_race),
        workplace_test(a_read_only_or_unusable_cache_only_costs_time),
        workplace_test(a_limit_on_file_sizes_raises_no_signal),
        workplace_test(sizes_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
