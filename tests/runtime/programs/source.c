/* Building, compiling and linking source on the built-in device. */
#include "programs.h"

#include <string.h>

static void strings_are_joined_as_their_lengths_say(void **state)
{
    (void)state;
    static const char head[] = "kernel void answer(global int *result) ";
    const char *strings[] = {head, "{ *result = SQUARE(3); }and no further", "\n"};
    cl_program program =
        clCreateProgramWithSource(built_in_context(), 3, strings, (size_t[]){sizeof head, 24, 0}, NULL);
    assert_success(build_program(program, "-D\"SQUARE(x)=((x) * (x))\" -cl-nv-verbose"));
    assert_int_equal(run_answer(program), 9);

    struct buffer binary = program_binary(program);
    cl_program copy = program_from_binary(built_in_context(), (struct bytes){binary.data, binary.size}, NULL);
    assert_int_equal(binary_type(copy), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_success(build_program(copy, "-DANOTHER_MACRO"));
    assert_int_equal(run_answer(copy), 9);
    assert_null(memmem(binary.data, binary.size, "result", strlen("result")));
    anycl__buffer_free(&binary);
    assert_success(clReleaseProgram(copy));
    assert_success(clReleaseProgram(program));
}

static void opencl_c_3_1_has_its_macros_and_functions(void **state)
{
    (void)state;
    const char *source = "kernel void answer(global int *p) {\n"
                         "    int four = bit_reverse(1 << 29) + sub_group_shuffle(dot((char4)0, (char4)1), 0);\n"
                         "    *p = __OPENCL_C_VERSION__ + four * (__OPENCL_VERSION__ == CL_VERSION_3_1);\n"
                         "}";
    assert_int_equal(answer_of(source, "-cl-std=CL3.1"), 314);
    assert_int_equal(answer_of(source, "-cl-std=CL3.0"), 304);
}

static void CL_CALLBACK note_status(cl_program program, void *status)
{
    cl_device_id device;
    assert_success(clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof device, &device, NULL));
    assert_success(
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof(cl_build_status), status, NULL));
}

static void a_failed_build_has_a_log_and_can_be_repeated(void **state)
{
    (void)state;
    cl_program program = program_from_source(built_in_context(), "\nkernel void answer(global int *p) { *p = VALUE; }");
    cl_build_status status = CL_BUILD_NONE;
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, note_status, &status), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(status, CL_BUILD_ERROR);
    assert_log_has(program, ":2:42: error: use of undeclared identifier 'VALUE'");
    assert_int_equal(build_program(program, "--no-such-option"), CL_INVALID_BUILD_OPTIONS);
    assert_log_has(program, "--no-such-option");

    assert_success(clBuildProgram(program, 0, NULL, "-DVALUE=5", note_status, &status));
    assert_int_equal(status, CL_BUILD_SUCCESS);
    assert_string_equal(build_log(program), "");
    assert_int_equal(run_answer(program), 5);
    assert_success(clReleaseProgram(program));
}

static cl_program compile(const char *source)
{
    const char *name = "folder/base.h";
    cl_program header = program_from_source(built_in_context(), "int base(void);");
    cl_program object = program_from_source(built_in_context(), source);
    assert_success(clCompileProgram(object, 0, NULL, NULL, 1, &header, &name, NULL, NULL));
    assert_int_equal(binary_type(object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    assert_success(clReleaseProgram(header));
    return object;
}

static cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs, cl_int expected)
{
    cl_int status;
    cl_program program = clLinkProgram(built_in_context(), 0, NULL, options, count, inputs, NULL, NULL, &status);
    assert_int_equal(status, expected);
    return program;
}

static cl_program through_binary(cl_program program)
{
    struct buffer binary = program_binary(program);
    cl_program copy = program_from_binary(built_in_context(), (struct bytes){binary.data, binary.size}, NULL);
    assert_int_equal(binary_type(copy), binary_type(program));
    anycl__buffer_free(&binary);
    assert_success(clReleaseProgram(program));
    return copy;
}

static void objects_and_libraries_link(void **state)
{
    (void)state;
    cl_program callee = through_binary(compile("int base(void) { return 40; }"));
    cl_program parts[] = {
        compile("#include \"folder/base.h\"\nkernel void answer(global int *result) { *result = base() + 2; }"),
        through_binary(link_programs("-create-library", 1, &callee, CL_SUCCESS)),
    };
    assert_int_equal(binary_type(parts[1]), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    assert_null(clCreateKernel(parts[0], "answer", NULL));
    cl_program linked = link_programs(NULL, 2, parts, CL_SUCCESS);
    assert_int_equal(run_answer(linked), 42);

    cl_program incomplete = link_programs(NULL, 1, parts, CL_LINK_PROGRAM_FAILURE);
    assert_log_has(incomplete, "base");
    assert_null(link_programs("--no-such-option", 2, parts, CL_INVALID_LINKER_OPTIONS));
    assert_null(link_programs(NULL, 1, &linked, CL_INVALID_OPERATION));
    assert_null(link_programs(NULL, 0, NULL, CL_INVALID_VALUE));
    cl_program all[] = {callee, parts[0], parts[1], linked, incomplete};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        assert_success(clReleaseProgram(all[i]));
}

static void the_binary_of_an_object_can_be_built(void **state)
{
    (void)state;
    cl_program program = through_binary(compile("kernel void answer(global int *result) { *result = 6; }"));
    assert_success(build_program(program, NULL));
    assert_int_equal(run_answer(program), 6);
    assert_success(clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_are_joined_as_their_lengths_say),
        cmocka_unit_test(opencl_c_3_1_has_its_macros_and_functions),
        cmocka_unit_test(a_failed_build_has_a_log_and_can_be_repeated),
        cmocka_unit_test(objects_and_libraries_link),
        cmocka_unit_test(the_binary_of_an_object_can_be_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
