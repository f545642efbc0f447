/* Each step of compiling, linking and recording fails in turn. A recording has the program or says that it has not. */
#include "runtime/programs/recording.h"

#include "os/ascii.h"
#include "programs.h"
#include "support/faults.h"
#include "workplace.h"

#define FOLDER "recording"

static const char source[] = "#include \"value.h\"\nkernel void answer(global int *result) { *result = VALUE; }";

/* The real compiler sees each request once, and a script then repeats its answer. */
static void use_remembering_compiler(void)
{
    use_compiler_script("./remembering", "cat >request; for old in *.request; do cmp -s request $old && "
                                         "exec cat $old.reply; done; cp request $$.request; "
                                         "\"$REAL_COMPILER\" \"$@\" <request | tee $$.request.reply");
}

static cl_program build(cl_int *status)
{
    cl_program program = clCreateProgramWithSource(built_in_context(), 1, (const char *[]){source}, NULL, status);
    if (program)
        *status = build_program(program, NULL);
    return program;
}

static cl_program compile(cl_int *status)
{
    cl_context context = built_in_context();
    cl_program header = clCreateProgramWithSource(context, 1, (const char *[]){"#define VALUE 7"}, NULL, status);
    cl_program object = header ? clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, status) : NULL;
    if (object)
        *status = clCompileProgram(object, 0, NULL, NULL, 1, &header, (const char *[]){"value.h"}, NULL, NULL);
    if (header)
        clReleaseProgram(header);
    return object;
}

static cl_program object_to_link;

static cl_program link_object(cl_int *status)
{
    return clLinkProgram(built_in_context(), 0, NULL, NULL, 1, &object_to_link, NULL, NULL, status);
}

static size_t count_files(const char *extension)
{
    struct os_names files;
    assert_true(anycl__folder_list(FOLDER, &files));
    size_t count = 0;
    for (size_t i = 0; i < files.count; i++)
        count += has_extension(files.names[i], extension);
    anycl__names_free(&files);
    return count;
}

static void check_result(cl_program program)
{
    assert_int_equal(count_files(RECORDED_PROGRAM_SUFFIX) + count_files(RECORDED_ERROR_SUFFIX), 1);
    assert_int_equal(count_files(".tmp"), 0);
    if (binary_type(program) != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
        assert_int_equal(run_answer(program), 7);
}

static bool work_failing_at(cl_program (*work)(cl_int *), cl_int own_failure, unsigned step)
{
    remove_tree(FOLDER);
    assert_true(anycl__folder_make(FOLDER));
    cl_int status;
    fail_at(step);
    cl_program program = work(&status);
    bool has_failed = stop_failing();
    bool is_explained = status == own_failure && strstr(build_log(program), "compiler");
    assert_true(status == CL_SUCCESS || (has_failed && (is_shortage(status) || is_explained)));
    if (status == CL_SUCCESS)
        check_result(program);
    assert_true(has_failed || count_files(RECORDED_PROGRAM_SUFFIX) == 1);
    assert_true(!program || clReleaseProgram(program) == CL_SUCCESS);
    return has_failed;
}

static void fail_every_step(cl_program (*work)(cl_int *), cl_int own_failure)
{
    built_in_context();
    assert_true(anycl__variable_set(RECORDING_FOLDER_VARIABLE, FOLDER));
    assert_true(anycl__variable_set(RECORDING_TARGETS_VARIABLE, "host"));
    /* The first round fills the cache, and counts no step. */
    assert_false(work_failing_at(work, own_failure, INT32_MAX));
    unsigned step = 0;
    while (work_failing_at(work, own_failure, step))
        step++;
    assert_true(step > 10);
    assert_true(anycl__variable_set(RECORDING_FOLDER_VARIABLE, NULL));
}

static void every_step_of_a_recorded_build_may_fail(void **state)
{
    (void)state;
    use_remembering_compiler();
    put_file("value.h", "#define VALUE 7");
    fail_every_step(build, CL_BUILD_PROGRAM_FAILURE);
}

static void every_step_of_compiling_may_fail(void **state)
{
    (void)state;
    use_remembering_compiler();
    fail_every_step(compile, CL_COMPILE_PROGRAM_FAILURE);
}

static void every_step_of_linking_may_fail(void **state)
{
    (void)state;
    use_remembering_compiler();
    cl_int status;
    object_to_link = compile(&status);
    assert_success(status);
    fail_every_step(link_object, CL_LINK_PROGRAM_FAILURE);
    assert_success(clReleaseProgram(object_to_link));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        workplace_test(every_step_of_a_recorded_build_may_fail),
        workplace_test(every_step_of_compiling_may_fail),
        workplace_test(every_step_of_linking_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
