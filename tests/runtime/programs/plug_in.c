/* A host and its plug-ins share libanycl.so, and each plug-in holds a generated .c. The arguments are two such. */
#include "programs.h"

#include <dlfcn.h>
#include <stdlib.h>

static const char source[] = "#include \"scaled.h\"\n"
                             "kernel void answer(global int *result) { *result = BASE * SCALE; }\n"
                             "kernel void other(void) {}\n";

static char **paths;

static void *load(unsigned number)
{
    void *plug_in = dlopen(paths[number], RTLD_NOW | RTLD_LOCAL);
    assert_non_null(plug_in);
    return plug_in;
}

static void unload(void *plug_in, unsigned number)
{
    assert_int_equal(dlclose(plug_in), 0);
    assert_null(dlopen(paths[number], RTLD_NOW | RTLD_NOLOAD));
}

static void what_was_built_outlives_the_plug_in(void **state)
{
    (void)state;
    void *plug_in = load(0);
    cl_program programs[] = {anycl_create_program(built_in_context(), "scaled", NULL),
                             program_from_source(built_in_context(), source)};
    for (size_t i = 0; i < 2; i++)
        assert_success(build_program(programs[i], "-DSCALE=2"));
    unload(plug_in, 0);
    for (size_t i = 0; i < 2; i++) {
        struct buffer binary = program_binary(programs[i]);
        cl_program copy = program_from_binary(built_in_context(), (struct bytes){binary.data, binary.size}, NULL);
        assert_success(build_program(copy, NULL));
        assert_int_equal(run_answer(programs[i]), 14);
        assert_int_equal(run_answer(copy), 14);
        assert_success(clReleaseProgram(programs[i]) | clReleaseProgram(copy));
        free(binary.data);
    }
}

static void nothing_more_is_built_until_it_is_back(void **state)
{
    (void)state;
    void *plug_in = load(0);
    cl_program named = anycl_create_program(built_in_context(), "scaled", NULL);
    cl_program written = program_from_source(built_in_context(), source);
    unload(plug_in, 0);
    cl_int status;
    assert_null(anycl_create_program(built_in_context(), "scaled", &status));
    assert_int_equal(status, CL_INVALID_VALUE);
    assert_int_equal(build_program(written, "-DSCALE=2"), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(build_program(named, NULL), CL_INVALID_BINARY);
    assert_log_has(named, "has been unregistered");
    plug_in = load(0);
    assert_success(build_program(named, NULL));
    assert_int_equal(run_answer(named), 14);
    assert_success(clReleaseProgram(named) | clReleaseProgram(written));
    unload(plug_in, 0);
}

static void one_plug_in_does_not_take_another_with_it(void **state)
{
    (void)state;
    void *staying = load(0), *leaving = load(1);
    cl_program program = anycl_create_program(built_in_context(), "scaled", NULL);
    unload(leaving, 1);
    assert_success(build_program(program, NULL));
    assert_int_equal(run_answer(program), 14);
    assert_success(clReleaseProgram(program));
    unload(staying, 0);
}

int main(int argc, char **argv)
{
    paths = argv + argc - 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_built_outlives_the_plug_in),
        cmocka_unit_test(nothing_more_is_built_until_it_is_back),
        cmocka_unit_test(one_plug_in_does_not_take_another_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
