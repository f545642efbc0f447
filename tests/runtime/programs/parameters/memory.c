/* Parameters on every system, and when memory runs out. */
#include "../programs.h"
#include "support/faults.h"

#define KERNEL "kernel void answer(global int *result) { *result = (1000 + get_global_id(0)) / N * SCALE; }\n"

static cl_program build_text(const char *text, const char *options, cl_int expected)
{
    cl_program program = program_from_source(built_in_context(), text);
    assert_int_equal(build_program(program, options), expected);
    return program;
}

static void programs_keep_their_own_values(void **state)
{
    (void)state;
    cl_program first = build_text("#define N 7\n" KERNEL, "-DSCALE=0.5f", CL_SUCCESS);
    cl_program second = build_text("#define SCALE 0x1p1f\n" KERNEL, "-DN=3", CL_SUCCESS);
    cl_program third = build_text(KERNEL, "-DN=3", CL_BUILD_PROGRAM_FAILURE);
    cl_bool has_constructors = CL_TRUE;
    assert_int_equal(run_answer(first), 71);
    assert_int_equal(run_answer(second), 666);
    assert_log_has(third, "the parameter SCALE has no value");
    clGetProgramInfo(first, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, sizeof has_constructors, &has_constructors, NULL);
    assert_false(has_constructors);
    clReleaseProgram(first);
    clReleaseProgram(second);
    clReleaseProgram(third);
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    bool failed = true;
    for (unsigned step = 0; failed; step++) {
        cl_program program = program_from_source(built_in_context(), "#define N 9\n" KERNEL);
        fail_at(step);
        cl_int status = build_program(program, "-DSCALE=2.f");
        failed = stop_failing();
        assert_true(status == CL_SUCCESS || (failed && is_shortage(status)));
        if (status == CL_SUCCESS)
            assert_int_equal(run_answer(program), 222);
        clReleaseProgram(program);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_keep_their_own_values),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
