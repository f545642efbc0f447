/* An image serves source only if the driver's compiler defines its macros as the image assumes. */
#include "mock_bundle.h"
#include "mock_driver.h"

#define HALF_SOURCE "#ifdef cl_khr_fp16\nhalf x;\n#endif\n"

static struct mock_model model_with(const char *version, const char *extensions)
{
    struct mock_model model = mock_nvidia;
    model.version = version;
    model.extensions = extensions;
    return model;
}

/* With no assumption the image lists none, as in the first bundles. */
static struct buffer register_image(const char *source, const char *options, const struct bundle_assumption *assumption)
{
    const struct bundle_image images[] = {MOCK_IMAGE(IMAGE_PTX, "ptx", "image", .lists_assumptions = assumption != NULL,
                                                     .assumption_count = assumption != NULL, .assumptions = assumption),
                                          {0}};
    struct buffer bundle = mock_bundle(source, options, images);
    assert_success(anycl_register_bundle(bundle.data, bundle.size));
    return bundle;
}

static void unregister(struct buffer *bundle)
{
    assert_success(anycl_unregister_bundle(bundle->data));
    anycl__buffer_free(bundle);
}

/* A source of NULL means by name. */
static bool uses_image(struct mock_model model, const char *source, const char *options)
{
    cl_context context = mock_open(&model);
    cl_program program = source ? program_from_source(context, source) : anycl_create_program(context, "mocked", NULL);
    assert_success(build_program(program, options));
    assert_success(clReleaseProgram(program));
    bool is_image = strcmp(mock.built, "image") == 0;
    assert_true(is_image || strcmp(mock.built, source) == 0);
    assert_int_equal(mock_close(NULL), 0);
    return is_image;
}

static void each_kind_of_macro_is_compared(void **state)
{
    (void)state;
    static const struct {
        struct bundle_assumption assumption;
        const char *version, *extensions;
        bool holds;
    } cases[] = {
        {{"cl_khr_fp16", 0, 0}, "OpenCL 3.0", "cl_khr_fp16_more", true},
        {{"cl_khr_fp16", 0, 0}, "OpenCL 3.0", "cl_khr_fp64 cl_khr_fp16", false},
        {{"cl_khr_fp64", 1, UINT32_MAX}, "OpenCL 3.0", "", false},
        {{"cl_khr_image2d_from_buffer", 1, 1}, "OpenCL 3.0", "cl_khr_image2d_from_buffer", false},
        {{"__OPENCL_VERSION__", 120, UINT32_MAX}, "OpenCL 1.2", "", true},
        {{"__OPENCL_VERSION__", 200, UINT32_MAX}, "OpenCL 1.2", "", false},
        {{"__OPENCL_C_VERSION__", 120, 120}, "OpenCL 3.0", "", true},
        {{"__IMAGE_SUPPORT__", 1, 1}, "OpenCL 3.0", "", false},
        {{"__NV_CL_C_VERSION", 0, 0}, "OpenCL 3.0", "", false},
        {{"__AMDGCN__", 0, 0}, "OpenCL 3.0", "", true},
        {{"FP_FAST_FMAF", 0, 0}, "OpenCL 3.0", "", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer bundle = register_image("source", "", &cases[i].assumption);
        struct mock_model model = model_with(cases[i].version, cases[i].extensions);
        assert_int_equal(uses_image(model, "source", NULL), cases[i].holds);
        assert_true(uses_image(model, NULL, NULL));
        model.lacks_compiler = true;
        assert_true(uses_image(model, "source", NULL));
        unregister(&bundle);
    }
}

static void the_log_names_the_macro_if_nothing_else_serves(void **state)
{
    (void)state;
    struct buffer bundle = register_image(HALF_SOURCE, "", NULL);
    struct mock_model with_halves = model_with("OpenCL 3.0", "cl_khr_fp16");
    assert_true(uses_image(mock_nvidia, HALF_SOURCE, NULL));
    cl_program program = program_from_source(mock_open(&with_halves), HALF_SOURCE);
    mock.refused = "half";
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, "depends on the macro cl_khr_fp16, and the compiler of Mock GeForce defines it");
    assert_success(clReleaseProgram(program));
    unregister(&bundle);
}

static void a_later_language_that_the_device_reports_is_served(void **state)
{
    (void)state;
    struct buffer bundle =
        register_image("source", "-cl-std=CL3.0", &(struct bundle_assumption){"__OPENCL_C_VERSION__", 200, 310});
    assert_true(uses_image(model_with("OpenCL 3.1", ""), "source", "-cl-std=CL3.1"));
    assert_true(uses_image(model_with("OpenCL 3.1", ""), "source", "-cl-std=CL2.0"));
    assert_false(uses_image(model_with("OpenCL 4.0", ""), "source", "-cl-std=CL4.0"));
    assert_true(uses_image(model_with("OpenCL 4.0", ""), NULL, "-cl-std=CL4.0"));
    unregister(&bundle);
}

static void a_driver_gets_the_bytes_of_a_literal(void **state)
{
    (void)state;
    assert_false(uses_image(mock_nvidia, "constant char t[] = \"\351\265\"; // \351", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_macro_is_compared),
        cmocka_unit_test_teardown(the_log_names_the_macro_if_nothing_else_serves, mock_close),
        cmocka_unit_test(a_later_language_that_the_device_reports_is_served),
        cmocka_unit_test(a_driver_gets_the_bytes_of_a_literal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
