/* Programs from SPIR-V: on the built-in device, from a bundle, and on a driver that takes only PTX. */
#include "runtime/programs/il.h"

#include "mock_driver.h"
#include "programs.h"
#include "workplace.h"

#include <string.h>

#define START                                                                                               \
    "OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability Int64 OpCapability Int8 " \
    "OpMemoryModel Physical64 OpenCL "
#define ENTRY "OpEntryPoint Kernel %answer \"answer\" "
#define TYPES                                                                                \
    "%void = OpTypeVoid %int = OpTypeInt 32 0 %pointer = OpTypePointer CrossWorkgroup %int " \
    "%kernel = OpTypeFunction %void %pointer %getter = OpTypeFunction %int %zero = OpConstant %int 0 "
#define ANSWER(code)                                                                                        \
    "%answer = OpFunction %void None %kernel %result = OpFunctionParameter %pointer %start = OpLabel " code \
    " OpStore %result %value OpReturn OpFunctionEnd"

/* The answer is `is_on ? (wide >> 32) + narrow : 0`. */
static const char with_constants[] =
    START ENTRY "OpDecorate %is_on SpecId 1 OpDecorate %wide SpecId 2 OpDecorate %narrow SpecId 3 " TYPES
                "%bool = OpTypeBool %long = OpTypeInt 64 0 %char = OpTypeInt 8 0 %is_on = OpSpecConstantTrue %bool "
                "%wide = OpSpecConstant %long 0x500000000 %narrow = OpSpecConstant %char 2 %bits = OpConstant %long 32 "
                "%shifted = OpSpecConstantOp %long ShiftRightLogical %wide %bits " ANSWER(
                    "%high = OpUConvert %int %shifted %low = OpUConvert %int %narrow %sum = OpIAdd %int %high %low "
                    "%value = OpSelect %int %is_on %sum %zero");
static const char importer[] =
    START ENTRY "OpDecorate %get LinkageAttributes \"get\" Import " TYPES
                "%get = OpFunction %int None %getter OpFunctionEnd " ANSWER("%value = OpFunctionCall %int %get");
static const char exporter[] =
    START "OpDecorate %get LinkageAttributes \"get\" Export " TYPES "%number = OpConstant %int 4321 "
          "%get = OpFunction %int None %getter %start = OpLabel OpReturnValue %number OpFunctionEnd";

/* Also leaves it in module.spv. For the caller to free(). */
static char *assemble(const char *text, size_t *size)
{
    put_file("module.spvasm", text);
    assert_int_equal(system("spirv-as --target-env spv1.2 module.spvasm -o module.spv"), 0); // NOLINT(bugprone-*)
    return anycl__file_read("module.spv", SIZE_MAX / 2, size);
}

static cl_program program_from_il(cl_context context, const char *text)
{
    size_t size = 0;
    char *module = assemble(text, &size);
    cl_int error;
    cl_program program = clCreateProgramWithIL(context, module, size, &error);
    assert_success(error);
    free(module);
    return program;
}

static int build_and_run(cl_program program)
{
    assert_success(build_program(program, NULL));
    return run_answer(program);
}

static bool reports_il(cl_context context)
{
    cl_device_id device;
    char versions[256] = "", extensions[4096] = "";
    assert_success(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL));
    clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof versions, versions, NULL);
    assert_success(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    assert_int_equal(strstr(versions, "SPIR-V_1.4") != NULL, strstr(extensions, " cl_khr_il_program") != NULL);
    const char *sets[2] = {""};
    clGetDeviceInfo(device, DEVICE_SPIRV_INSTRUCTION_SETS, sizeof sets, (void *)sets, NULL);
    assert_string_equal(sets[0], versions[0] ? "OpenCL.std" : "");
    const char *known[16] = {0};
    unsigned float_atomic_count = 0;
    clGetDeviceInfo(device, DEVICE_SPIRV_EXTENSIONS, sizeof known, (void *)known, NULL);
    for (size_t i = 0; i < 16 && known[i]; i++)
        float_atomic_count += strstr(known[i], "SPV_EXT_shader_atomic_float") != NULL;
    assert_int_equal(float_atomic_count, versions[0] ? 3 : 0);
    return versions[0];
}

static void constants_take_effect_at_the_next_build(void **state)
{
    (void)state;
    cl_program program = program_from_il(built_in_context(), with_constants);
    assert_int_equal(build_and_run(program), 7);
    assert_success(clSetProgramSpecializationConstant(program, 2, sizeof(cl_ulong), &(cl_ulong){1000ULL << 32}));
    assert_success(clSetProgramSpecializationConstant(program, 3, 1, &(cl_uchar){200}));
    assert_int_equal(run_answer(program), 7);
    assert_int_equal(build_and_run(program), 1200);
    assert_success(clSetProgramSpecializationConstant(program, 1, 1, &(cl_uchar){0}));
    assert_int_equal(build_and_run(program), 0);

    assert_int_equal(clSetProgramSpecializationConstant(program, 4, 1, "a"), CL_INVALID_SPEC_ID);
    assert_int_equal(clSetProgramSpecializationConstant(program, 3, 4, "four"), CL_INVALID_VALUE);
    assert_int_equal(clSetProgramSpecializationConstant(program, 3, 1, NULL), CL_INVALID_VALUE);

    size_t size = 0, kept_size = 0;
    char *module = assemble(with_constants, &size), kept[1024];
    assert_success(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof kept, kept, &kept_size));
    assert_int_equal(kept_size, size);
    assert_memory_equal(kept, module, size);
    assert_success(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof kept, kept, NULL));
    assert_string_equal(kept, "");
    free(module);
    assert_success(clReleaseProgram(program));
}

static void a_second_build_comes_from_the_cache(void **state)
{
    (void)state;
    cl_program program = program_from_il(built_in_context(), with_constants);
    assert_int_equal(build_and_run(program), 7);
    unsigned runs = compiler_runs();
    assert_int_equal(build_and_run(program), 7);
    assert_int_equal(compiler_runs(), runs);
    assert_success(clReleaseProgram(program));
}

static void every_truncated_module_is_refused(void **state)
{
    (void)state;
    size_t size = 0;
    char *module = assemble(with_constants, &size);
    for (size_t kept = 0; kept < size; kept++) {
        cl_int error;
        cl_program program = clCreateProgramWithIL(built_in_context(), module, kept, &error);
        /* What ends at the memory model is a whole module, with nothing in it. */
        assert_int_equal(error, kept == 18 * sizeof(uint32_t) ? CL_SUCCESS : CL_INVALID_VALUE);
        if (program)
            assert_success(clReleaseProgram(program));
    }
    free(module);
}

static cl_program link_pair(cl_context context, cl_program first, cl_program second, cl_int expected)
{
    cl_program inputs[] = {first, second};
    for (size_t i = 0; i < 2; i++) {
        assert_success(clCompileProgram(inputs[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
        assert_int_equal(binary_type(inputs[i]), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    }
    cl_int error;
    cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, inputs, NULL, NULL, &error);
    assert_int_equal(error, expected);
    assert_success(clReleaseProgram(first));
    assert_success(clReleaseProgram(second));
    return linked;
}

static void modules_link_with_each_other_and_with_source(void **state)
{
    (void)state;
    cl_context context = built_in_context();
    cl_program others[] = {program_from_il(context, exporter),
                           program_from_source(context, "int get() { return 4321; }")};
    for (size_t i = 0; i < 2; i++) {
        cl_program linked = link_pair(context, program_from_il(context, importer), others[i], CL_SUCCESS);
        assert_int_equal(run_answer(linked), 4321);
        assert_success(clReleaseProgram(linked));
    }
    cl_program alone = program_from_il(context, importer);
    assert_int_equal(build_program(alone, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(alone, "'get'");
    assert_success(clReleaseProgram(alone));
}

static void a_bundle_serves_its_module_without_a_compiler(void **state)
{
    (void)state;
    assert_true(reports_il(built_in_context()));
    cl_program program = program_from_il(built_in_context(), with_constants);
    assert_int_equal(system("\"$REAL_COMPILER\" build module.spv -t host -o module.clb"), 0); // NOLINT(bugprone-*)
    assert_true(anycl__variable_set("ANYCL_COMPILER", "none"));
    assert_false(reports_il(built_in_context()));

    size_t size = 0;
    char *bundle = anycl__file_read("module.clb", SIZE_MAX / 2, &size);
    assert_success(anycl_register_bundle(bundle, size));
    assert_true(reports_il(built_in_context()));
    assert_int_equal(build_and_run(program), 7);
    assert_success(clSetProgramSpecializationConstant(program, 3, 1, &(cl_uchar){3}));
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_success(clReleaseProgram(program));
    assert_success(anycl_unregister_bundle(bundle));
    free(bundle);
}

static bool has_number(const void *code, size_t size)
{
    return memmem(code, size, ".entry answer", strlen(".entry answer")) && memmem(code, size, "4321", 4);
}

static void nvidia_gets_ptx(void **state)
{
    cl_context context = mock_open(&mock_nvidia);
    mock.accepts = has_number;
    assert_true(reports_il(context));
    cl_program program = program_from_il(context, with_constants);
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_success(clSetProgramSpecializationConstant(program, 2, sizeof(cl_ulong), &(cl_ulong){4319ULL << 32}));
    assert_success(build_program(program, NULL));
    assert_success(clReleaseProgram(program));

    program = link_pair(context, program_from_il(context, importer), program_from_il(context, exporter), CL_SUCCESS);
    assert_int_equal(binary_type(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_success(clReleaseProgram(program));
    mock.accepts = NULL;
    program = link_pair(context, program_from_il(context, importer), program_from_source(context, "text"),
                        CL_LINK_PROGRAM_FAILURE);
    assert_log_has(program, "only with other SPIR-V");
    assert_success(clReleaseProgram(program));
    mock_close(state);
}

static void a_driver_that_takes_modules_gets_them_itself(void **state)
{
    cl_context context = mock_open(&mock_spirv);
    cl_program program = clCreateProgramWithIL(context, "its own kind", strlen("its own kind"), NULL);
    assert_success(clBuildProgram(program, 1, (cl_device_id[]){mock_device(0)}, "", NULL, NULL));
    assert_non_null(strstr(mock.built, "its own kind"));
    assert_success(clReleaseProgram(program));
    mock_close(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        workplace_test(constants_take_effect_at_the_next_build),
        workplace_test(a_second_build_comes_from_the_cache),
        workplace_test(every_truncated_module_is_refused),
        workplace_test(modules_link_with_each_other_and_with_source),
        workplace_test(a_bundle_serves_its_module_without_a_compiler),
        workplace_test(nvidia_gets_ptx),
        workplace_test(a_driver_that_takes_modules_gets_them_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
