/* What each maker's driver needs to have changed in an image, or given with it. */
#include "runtime/programs/mock_bundle.h"
#include "runtime/programs/mock_driver.h"

static char last_log[4096];

/* For the driver that mock_open() has prepared. */
static cl_int build_image(cl_context context, struct bundle_image image, const char *options)
{
    cl_program program = program_from_images(context, "", (struct bundle_image[]){image, {0}});
    cl_int status = build_program(program, options);
    strncpy(last_log, build_log(program), sizeof last_log - 1);
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
    return status;
}

static struct mock_model intel_model(void)
{
    struct mock_model intel = mock_spirv;
    intel.vendor = "Intel(R) Corporation";
    return intel;
}

static void a_makers_options_reach_its_driver_alone(void **state)
{
    (void)state;
    static const struct bundle_image spirv = MOCK_IMAGE(IMAGE_SPIRV, "spirv", "x"),
                                     ptx = MOCK_IMAGE(IMAGE_PTX, "ptx", "x");
    static const char options[] = "-cl-intel-greater-than-4GB-buffer-required -cl-nv-maxrregcount 40 -I -cl-nv-folder";
    struct mock_model intel = intel_model();
    assert_success(build_image(mock_open(&intel), spirv, options));
    assert_string_equal(mock.options, "-cl-intel-greater-than-4GB-buffer-required");
    cl_context processor = mock_open(&intel);
    mock.is_cpu = true;
    assert_success(build_image(processor, spirv, options));
    assert_string_equal(mock.options, "");
    assert_success(build_image(mock_open(&mock_spirv), spirv, options));
    assert_string_equal(mock.options, "");
    assert_success(build_image(mock_open(&mock_nvidia), ptx, options));
    assert_string_equal(mock.options, "-cl-nv-maxrregcount 40");
}

/* A header, OpCapability Kernel, and OpDecorate FuncParamAttr with the number of NoSignedWrap as an id. */
#define START 0x07230203, 0x10000, 0, 5000, 0, 2 << 16 | 17, 6
#define END 4 << 16 | 71, 4469, 38, 4
static const uint32_t plain_module[] = {START, END};
static const struct {
    uint32_t start[8];
    char extension[36];
    uint32_t end[7];
} hinting_module = {{START, 10 << 16 | 10}, "SPV_KHR_no_integer_wrap_decoration", {3 << 16 | 71, 7, 4469, END}};

static bool is_plain(const void *code, size_t size)
{
    return size == sizeof plain_module && memcmp(code, plain_module, size) == 0;
}

static bool is_hinting(const void *code, size_t size)
{
    return size == sizeof hinting_module && memcmp(code, &hinting_module, size) == 0;
}

static void assert_module(struct mock_model model, bool (*accepts)(const void *, size_t))
{
    struct bundle_image image = MOCK_IMAGE(IMAGE_SPIRV, "spirv", &hinting_module, .size = sizeof hinting_module);
    cl_context context = mock_open(&model);
    mock.accepts = accepts;
    assert_success(build_image(context, image, NULL));
}

static void spirv_keeps_its_optional_extension_only_where_that_is_known(void **state)
{
    (void)state;
    struct mock_model listing = mock_spirv;
    listing.extensions = "cl_khr_il_program cl_khr_spirv_no_integer_wrap_decoration";
    assert_module(mock_spirv, is_plain);
    assert_module(listing, is_hinting);
    assert_module(intel_model(), is_hinting);
}

static cl_int build_ptx(const char *text)
{
    cl_context context = mock_open(&mock_nvidia);
    mock.refused = "sm_35";
    mock.compiled = "//\n// Generated\n//\n\n.version 8.4\n.target sm_86, texmode_independent\n";
    return build_image(context, (struct bundle_image)MOCK_IMAGE(IMAGE_PTX, "ptx", text), NULL);
}

static void refused_ptx_is_tried_at_the_level_of_the_drivers_own_compiler(void **state)
{
    (void)state;
    assert_success(build_ptx(".version 3.2\n.target sm_35, texmode_independent\nnovel.u32 %r1;"));
    assert_string_equal(mock.built, ".version 8.4\n.target sm_86, texmode_independent\nnovel.u32 %r1;");
    assert_success(build_ptx(".version 5.0\n.target sm_61, texmode_independent\n"));
    assert_int_equal(mock.source_builds, 0);
}

static void assert_advice(struct mock_model model, const char *name, struct bundle_image image, const char *advice)
{
    model.name = name;
    assert_int_equal(build_image(mock_open(&model), image, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_non_null(strstr(last_log, advice));
}

static void the_log_advises_only_a_target_that_exists_and_would_load(void **state)
{
    (void)state;
    static const struct bundle_image vega = MOCK_IMAGE(IMAGE_AMDGPU, "gfx9-generic", "x");
    struct mock_model with_old_compiler = mock_amd, kepler = mock_nvidia;
    with_old_compiler.driver_version = "3188.4 (PAL,HSAIL)";
    kepler.capability = 30;
    assert_advice(mock_amd, "gfx803", vega, "-t opencl-c");
    assert_advice(mock_amd, "gfx906:sramecc+:xnack-", vega, "-t opencl-c");
    assert_advice(mock_amd, "gfx940:xnack-", vega, "-t opencl-c");
    assert_advice(with_old_compiler, "Ellesmere", vega, "-t opencl-c");
    assert_advice(with_old_compiler, "gfx900", vega, "-t opencl-c");
    assert_advice(kepler, "GeForce GTX 680", (struct bundle_image)MOCK_IMAGE(IMAGE_PTX, "ptx", "x"), "-t opencl-c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_makers_options_reach_its_driver_alone),
        cmocka_unit_test(spirv_keeps_its_optional_extension_only_where_that_is_known),
        cmocka_unit_test(refused_ptx_is_tried_at_the_level_of_the_drivers_own_compiler),
        cmocka_unit_test(the_log_advises_only_a_target_that_exists_and_would_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
