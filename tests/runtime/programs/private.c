/* A vendor's driver gets no source while a private bundle is registered, nor any that was sealed. */
#include "bundle/source/stubs.h"
#include "bundle/source/unicode.h"
#include "mock_bundle.h"
#include "mock_driver.h"

#define ASSUMING(text, ...)                                                              \
    MOCK_IMAGE(IMAGE_PTX, "ptx", text, .lists_assumptions = true, .assumption_count = 1, \
               .assumptions = &(struct bundle_assumption){__VA_ARGS__})

static const struct bundle_image plain[] = {
    MOCK_IMAGE(IMAGE_CPU, "aarch64", "cpu"), MOCK_IMAGE(IMAGE_PTX, "ptx", "image"), {0}};
static struct buffer registered;

static void register_images(const struct bundle_image *images, uint32_t flags)
{
    struct buffer bytes = mock_bundle("source", "", images);
    struct pool pool = {0};
    struct bundle bundle;
    assert_int_equal(anycl__bundle_read(bytes.data, bytes.size, &pool, &bundle), BUNDLE_OK);
    struct bundle_program program = bundle.programs[0];
    program.flags |= flags;
    assert_int_equal(anycl__bundle_write(&(struct bundle){1, &program}, &registered), BUNDLE_OK);
    assert_success(anycl_register_bundle(registered.data, registered.size));
    anycl__pool_free(&pool);
    anycl__buffer_free(&bytes);
}

static int finish(void **state)
{
    anycl_unregister_bundle(registered.data);
    anycl__buffer_free(&registered);
    return mock.source_builds == 0 ? mock_close(state) : -1;
}

static void assert_served(cl_context context, const char *source, const char *image)
{
    cl_program program = program_from_source(context, source);
    assert_success(build_program(program, NULL));
    assert_string_equal(mock.built, image);
    assert_success(clReleaseProgram(program));
}

static void assert_fails(cl_context context, const char *source, const char *words)
{
    cl_program program = program_from_source(context, source);
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    const char *log = build_log(program);
    assert_ptr_equal(strstr(log, "This application cannot run on "), log);
    assert_non_null(strstr(log, words));
    assert_null(strstr(log, "anycl "));
    assert_success(clReleaseProgram(program));
}

static void source_that_no_bundle_serves_is_an_error(void **state)
{
    (void)state;
    cl_context context = mock_open(&mock_nvidia);
    register_images(plain, PROGRAM_IS_PRIVATE);
    assert_served(context, "source", "image");
    assert_fails(context, "other source", "ANYCL_DEVICE to cpu");
    mock.refused = "image";
    assert_fails(context, "source", "Updating the driver");

    cl_program part = program_from_source(context, "source");
    assert_int_equal(clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL), CL_COMPILE_PROGRAM_FAILURE);
    assert_int_equal(build_program(part, "-cl-unheard-of"), CL_INVALID_BUILD_OPTIONS);
    assert_success(clReleaseProgram(part));
}

static void a_driver_that_takes_no_image_gets_nothing(void **state)
{
    (void)state;
    register_images(plain, PROGRAM_IS_PRIVATE);
    assert_fails(mock_open(&mock_source_only), "source", "no image that works");
}

static void code_for_amd_does_not_yield_to_source(void **state)
{
    (void)state;
    register_images((struct bundle_image[]){MOCK_IMAGE(IMAGE_AMDGPU, "gfx1031", "object"), {0}}, PROGRAM_IS_PRIVATE);
    assert_served(mock_open(&mock_amd), "source", "object");
}

static void an_image_serves_whatever_the_driver_defines(void **state)
{
    (void)state;
    register_images((struct bundle_image[]){ASSUMING("halves", "cl_khr_fp16", 1, 1), {0}}, PROGRAM_IS_PRIVATE);
    assert_served(mock_open(&mock_nvidia), "source", "halves");
}

static void the_image_that_agrees_with_the_driver_comes_first(void **state)
{
    (void)state;
    register_images((struct bundle_image[]){ASSUMING("amd", "__AMDGCN__", 1, 1),
                                            ASSUMING("nvidia", "__NV_CL_C_VERSION", 120, 120),
                                            {0}},
                    PROGRAM_IS_PRIVATE);
    assert_served(mock_open(&mock_nvidia), "source", "nvidia");
}

static void code_for_one_vendor_serves_no_other(void **state)
{
    (void)state;
    register_images((struct bundle_image[]){ASSUMING("apple", "__APPLE__", 1, 1), {0}}, PROGRAM_IS_PRIVATE);
    assert_fails(mock_open(&mock_nvidia), "source", "depends on the macro __APPLE__");
}

static void a_stub_selects_its_program_only_amid_its_own_text(void **state)
{
    (void)state;
    char text[STUB_SIZE + sizeof " }\n"];
    memcpy(text + STUB_SIZE, " }\n", sizeof " }\n");
    struct hash original = anycl__text_hash("source", strlen("source"));
    anycl__write_stub(text, original, original);
    anycl__write_stub(text, original, anycl__hash_around_stubs((struct bytes){text, strlen(text)}));
    cl_context context = mock_open(&mock_nvidia);
    assert_fails(context, text, "No bundle serves");
    register_images(plain, 0);
    assert_served(context, text, "image");
    text[STUB_SIZE] = '4';
    assert_fails(context, text, "has changed it or added to it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(source_that_no_bundle_serves_is_an_error, finish),
        cmocka_unit_test_teardown(a_driver_that_takes_no_image_gets_nothing, finish),
        cmocka_unit_test_teardown(code_for_amd_does_not_yield_to_source, finish),
        cmocka_unit_test_teardown(an_image_serves_whatever_the_driver_defines, finish),
        cmocka_unit_test_teardown(the_image_that_agrees_with_the_driver_comes_first, finish),
        cmocka_unit_test_teardown(code_for_one_vendor_serves_no_other, finish),
        cmocka_unit_test_teardown(a_stub_selects_its_program_only_amid_its_own_text, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
