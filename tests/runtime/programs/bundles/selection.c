/* Which image a vendor's device gets, what it falls back to, and what the log says when nothing works. */
#include "runtime/programs/bundles/selection.h"
#include "runtime/programs/mock_bundle.h"
#include "runtime/programs/mock_driver.h"

#include <string.h>

static const struct bundle_image every_kind[] = {
    MOCK_IMAGE(IMAGE_CPU, "x86-64-v1", "cpu"),
    MOCK_IMAGE(IMAGE_SOURCE, "source", "source"),
    MOCK_IMAGE(IMAGE_AMDGPU, "gfx10-3-generic", "generic amd"),
    MOCK_IMAGE(IMAGE_AMDGPU, "gfx11-generic", "other amd"),
    MOCK_IMAGE(IMAGE_SPIRV, "spirv", "double spirv", .needs = FEATURE_DOUBLE, .version = 100),
    MOCK_IMAGE(IMAGE_SPIRV, "spirv", "float spirv", .version = 100),
    MOCK_IMAGE(IMAGE_PTX, "ptx", "double ptx", .needs = FEATURE_DOUBLE),
    MOCK_IMAGE(IMAGE_PTX, "ptx", "float ptx"),
    MOCK_IMAGE(IMAGE_CUBIN, "sm_80", "cubin 80"),
    MOCK_IMAGE(IMAGE_CUBIN, "sm_86", "cubin 86"),
    MOCK_IMAGE(IMAGE_CUBIN, "sm_89", "cubin 89"),
    MOCK_IMAGE(IMAGE_LIBRARY + 50, "sm_86", "a kind from the future"),
    {0},
};

static void assert_choice(struct mock_model model, const char *refused, const char *expected)
{
    cl_program program = program_from_images(mock_open(&model), "", every_kind);
    mock.refused = refused;
    assert_success(build_program(program, NULL));
    assert_string_equal(mock.built, expected);
    assert_string_equal(build_log(program), "");
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
}

static void native_code_comes_first_then_portable_code_then_source(void **state)
{
    (void)state;
    assert_choice(mock_nvidia, NULL, "cubin 86");
    assert_choice(mock_nvidia, "86", "cubin 80");
    assert_choice(mock_nvidia, "cubin", "double ptx");
    assert_choice(mock_source_only, NULL, "source");
    struct mock_model newer = mock_nvidia;
    newer.capability = 90;
    assert_choice(newer, NULL, "double ptx");
}

static void features_choose_between_the_images_of_a_target(void **state)
{
    (void)state;
    struct mock_model with_doubles = mock_spirv;
    with_doubles.extensions = "cl_khr_fp64 cl_khr_il_program";
    assert_choice(mock_spirv, NULL, "float spirv");
    assert_choice(with_doubles, NULL, "double spirv");
    /* The host has seen that there are doubles, so code that stores floats in their place is no fallback. */
    assert_choice(with_doubles, "double", "source");
}

static void source_outranks_amd_code(void **state)
{
    (void)state;
    assert_choice(mock_amd, NULL, "source");
    assert_choice(mock_amd, "source", "generic amd");
    struct mock_model without_compiler = mock_amd;
    without_compiler.lacks_compiler = true;
    assert_choice(without_compiler, NULL, "generic amd");
}

static void assert_advice(const struct mock_model *model, struct bundle_image image, const char *advice)
{
    cl_program program = program_from_images(mock_open(model), "", (struct bundle_image[]){image, {0}});
    mock.refused = "refused";
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, model->name);
    assert_log_has(program, image.target);
    assert_log_has(program, advice);
    assert_null(clCreateKernel(program, "first", NULL));
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
}

static void the_log_says_what_would_mend_a_failure(void **state)
{
    (void)state;
    static const struct bundle_image cpu = MOCK_IMAGE(IMAGE_CPU, "aarch64", "cpu"),
                                     refused = MOCK_IMAGE(IMAGE_PTX, "ptx", "refused"),
                                     doubles = MOCK_IMAGE(IMAGE_SPIRV, "spirv", "x", .needs = FEATURE_DOUBLE),
                                     too_new = MOCK_IMAGE(IMAGE_SPIRV, "spirv", "x", .version = 104),
                                     later_abi = MOCK_IMAGE(IMAGE_PTX, "ptx", "x", .abi = 1000);
    assert_advice(&mock_nvidia, cpu, "-t ptx");
    assert_advice(&mock_spirv, cpu, "-t spirv");
    assert_advice(&mock_amd, cpu, "-t opencl-c");
    assert_advice(&mock_source_only, cpu, "-t opencl-c");
    assert_advice(&mock_nvidia, refused, "mock: not today");
    assert_advice(&mock_spirv, doubles, "the device lacks: doubles");
    assert_advice(&mock_spirv, too_new, "version 1.4, and the device takes up to 1.2");
    assert_advice(&mock_nvidia, later_abi, "needs a newer AnyCL runtime");
}

static void source_does_not_hide_a_missing_cpu_target(void **state)
{
    (void)state;
    struct device_profile device = {FAMILY_BUILT_IN, "CPU", "x86-64-v3", .has_compiler = true};
    struct bundle_image source = MOCK_IMAGE(IMAGE_SOURCE, "source", "x");
    struct buffer text = {0};
    anycl__explain_targets(&device, &(struct bundle_program){.name = "fill", .image_count = 1, .images = &source},
                           &text);
    assert_non_null(strstr(anycl__buffer_text(&text), "-t x86-64"));
    anycl__buffer_free(&text);
}

static void assert_driver_options(const struct mock_model *model, const char *expected)
{
    cl_program program = program_from_images(mock_open(model), "-cl-std=CLC++1.0 -cl-mad-enable -DN=1", every_kind);
    assert_success(build_program(program, "-D N -cl-mad-enable -cl-nv-maxrregcount=40 -I somewhere"));
    assert_string_equal(mock.options, expected);
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
}

static void a_driver_gets_only_the_options_that_apply_to_an_image(void **state)
{
    (void)state;
    assert_driver_options(&mock_nvidia, "-cl-nv-maxrregcount=40");
    assert_driver_options(&mock_spirv, "-cl-std=CL3.0 -cl-mad-enable");
}

static void assert_source_served_by(const struct mock_model *model, const char *refused, const char *expected)
{
    cl_program program = program_from_source(mock_open(model), "the application's source");
    mock.refused = refused;
    assert_success(build_program(program, NULL));
    assert_string_equal(mock.built, expected);
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
}

static void a_registered_bundle_serves_source_with_its_key(void **state)
{
    (void)state;
    static struct buffer bundle;
    bundle = mock_bundle("the application's source", "", every_kind);
    assert_success(anycl_register_bundle(bundle.data, bundle.size));
    assert_source_served_by(&mock_nvidia, NULL, "cubin 86");
    assert_source_served_by(&mock_spirv, "spirv", "the application's source");
    assert_source_served_by(&mock_amd, NULL, "the application's source");
}

static void assert_name_served_by(const struct mock_model *model, const char *expected)
{
    cl_program program = anycl_create_program(mock_open(model), "mocked", NULL);
    assert_success(build_program(program, "-DPLUG_IN=1"));
    assert_string_equal(mock.built, expected);
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
}

static void bundles_of_one_source_count_as_one_and_may_be_reloaded(void **state)
{
    (void)state;
    static const struct bundle_image ptx[] = {MOCK_IMAGE(IMAGE_PTX, "ptx", "ptx"), {0}},
                                     spirv[] = {MOCK_IMAGE(IMAGE_SPIRV, "spirv", "spirv"), {0}};
    static struct buffer bundles[3];
    for (size_t i = 0; i < 3; i++) {
        bundles[i] = mock_bundle("a plug-in's source", "-DPLUG_IN=1", i == 1 ? spirv : ptx);
        assert_success(anycl_register_bundle(bundles[i].data, bundles[i].size));
    }
    anycl__buffer_free(&bundles[0]);
    assert_name_served_by(&mock_nvidia, "ptx");
    assert_name_served_by(&mock_spirv, "spirv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(native_code_comes_first_then_portable_code_then_source),
        cmocka_unit_test(features_choose_between_the_images_of_a_target),
        cmocka_unit_test(source_outranks_amd_code),
        cmocka_unit_test(the_log_says_what_would_mend_a_failure),
        cmocka_unit_test(source_does_not_hide_a_missing_cpu_target),
        cmocka_unit_test(a_driver_gets_only_the_options_that_apply_to_an_image),
        cmocka_unit_test(a_registered_bundle_serves_source_with_its_key),
        cmocka_unit_test(bundles_of_one_source_count_as_one_and_may_be_reloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
