/* The three ways to reach a bundle's kernels on the built-in device, with no compiler. */
#include "mock_bundle.h"
#include "os/thread.h"
#include "support/damage.h"
#include "support/faults.h"
#include "support/folders.h"

extern const unsigned char anycl_bundle_scaled[];
extern const size_t anycl_bundle_scaled_size;

/* scaled.cl, as an editor on Windows would save it. */
static const char source[] = "\xef\xbb\xbf#include \"scaled.h\"\r\n"
                             "kernel void answer(global int *result) { *result = BASE * SCALE; }\r\n"
                             "kernel void other(void) {}\r\n";

static struct bytes whole_bundle(void)
{
    return (struct bytes){anycl_bundle_scaled, anycl_bundle_scaled_size};
}

static void assert_variants_are_chosen(cl_program program)
{
    assert_success(build_program(program, "-DSCALE=2"));
    assert_int_equal(run_answer(program), 14);
    assert_success(build_program(program, "-w  -D SCALE=3 -I ignored"));
    assert_int_equal(run_answer(program), 21);
    assert_int_equal(build_program(program, "-DSCALE=4"), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, "-DSCALE=4");
    assert_log_has(program, "-DSCALE=3");
    assert_null(clCreateKernel(program, "answer", NULL));
    assert_success(clReleaseProgram(program));
}

static void options_choose_the_variant_by_name_binary_and_source(void **state)
{
    (void)state;
    assert_variants_are_chosen(anycl_create_program(built_in_context(), "scaled", NULL));
    assert_variants_are_chosen(program_from_binary(built_in_context(), whole_bundle(), NULL));
    assert_variants_are_chosen(program_from_source(built_in_context(), source));
}

static void a_header_that_differs_is_a_miss(void **state)
{
    (void)state;
    put_file("bundled-headers/scaled.h", "#define BASE 7\r\n");
    assert_int_equal(answer_of(source, "-DSCALE=2 -I bundled-headers"), 14);
    put_file("bundled-headers/scaled.h", "#define BASE 8\n");
    cl_program program = program_from_source(built_in_context(), source);
    assert_int_equal(build_program(program, "-DSCALE=2 -I bundled-headers"), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, "a header has changed");
    assert_success(clReleaseProgram(program));
    remove_tree("bundled-headers");
}

static void kernels_keep_their_program_and_hold_off_a_rebuild(void **state)
{
    (void)state;
    cl_program program = anycl_create_program(built_in_context(), "scaled", NULL);
    char names[32];
    assert_int_equal(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL),
                     CL_INVALID_PROGRAM_EXECUTABLE);
    assert_success(build_program(program, "-DSCALE=2"));
    cl_int status;
    assert_null(clCreateKernel(program, "missing", &status));
    assert_int_equal(status, CL_INVALID_KERNEL_NAME);

    cl_kernel kernel = clCreateKernel(program, "other", NULL);
    assert_int_equal(build_program(program, "-DSCALE=3"), CL_INVALID_OPERATION);
    assert_success(clReleaseProgram(program));
    assert_success(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_string_equal(names, "answer;other");
    assert_success(clReleaseKernel(kernel));
}

static void a_bundle_for_other_devices_names_the_target(void **state)
{
    (void)state;
    static const struct bundle_image images[] = {MOCK_IMAGE(IMAGE_PTX, "ptx", "ptx"), {0}};
    cl_program program = program_from_images(built_in_context(), "", images);
    assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, "The bundle has ptx");
    assert_log_has(program, "-t " TEST_TARGET);
    assert_success(clReleaseProgram(program));
}

static void a_damaged_bundle_is_an_invalid_binary(void **state)
{
    (void)state;
    cl_int status;
    assert_null(anycl_create_program(built_in_context(), "missing", &status));
    assert_int_equal(status, CL_INVALID_VALUE);
    assert_int_equal(anycl_register_bundle(NULL, 0), CL_INVALID_VALUE);

    struct bytes whole = whole_bundle();
    unsigned char *copy = malloc(whole.size + DAMAGE_GROWTH);
    uint64_t random = 1;
    for (int i = 0; i < 300; i++) {
        memcpy(copy, whole.data, whole.size);
        size_t size = damage(copy, whole.size, &random);
        if (size == 0 || (size == whole.size && memcmp(copy, whole.data, size) == 0))
            continue;
        assert_null(program_from_binary(built_in_context(), (struct bytes){copy, size}, &status));
        assert_int_equal(status, CL_INVALID_BINARY);
        assert_int_equal(anycl_register_bundle(copy, size), CL_INVALID_BINARY);
    }
    free(copy);
    assert_null(anycl_create_program(built_in_context(), "missing", &status));
    assert_int_equal(status, CL_INVALID_BINARY);
}

struct sharer {
    struct os_thread thread;
    cl_program shared;
    unsigned surprises;
};

/* Each call either wins or is told that another thread's build or kernel is in its way. */
static void share_program(void *argument)
{
    struct sharer *sharer = argument;
    for (int round = 0; round < 50; round++) {
        cl_int status = build_program(sharer->shared, "-DSCALE=2");
        sharer->surprises += status != CL_SUCCESS && status != CL_INVALID_OPERATION;
        cl_kernel kernel = clCreateKernel(sharer->shared, "answer", &status);
        sharer->surprises += kernel ? clReleaseKernel(kernel) != CL_SUCCESS : status != CL_INVALID_PROGRAM_EXECUTABLE;
        size_t size;
        sharer->surprises += clGetProgramInfo(sharer->shared, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != 0;
        sharer->surprises += anycl_register_bundle(anycl_bundle_scaled, anycl_bundle_scaled_size) != CL_SUCCESS;
    }
}

static void threads_may_share_a_program(void **state)
{
    (void)state;
    cl_program program = program_from_source(built_in_context(), source);
    struct sharer sharers[4];
    for (size_t i = 0; i < 4; i++) {
        sharers[i] = (struct sharer){.shared = program};
        assert_true(anycl__thread_start(&sharers[i].thread, share_program, &sharers[i], 0));
    }
    for (size_t i = 0; i < 4; i++) {
        anycl__thread_join(&sharers[i].thread);
        assert_int_equal(sharers[i].surprises, 0);
    }
    assert_int_equal(run_answer(program), 14);
    assert_success(clReleaseProgram(program));
}

enum way { BY_NAME, BY_BINARY, BY_SOURCE, WAY_COUNT };

static cl_program create(enum way way, cl_int *status)
{
    *status = anycl_register_bundle(anycl_bundle_scaled, anycl_bundle_scaled_size);
    if (*status != CL_SUCCESS)
        return NULL;
    if (way == BY_SOURCE)
        return clCreateProgramWithSource(built_in_context(), 1, (const char *[]){source}, NULL, status);
    return way == BY_NAME ? anycl_create_program(built_in_context(), "scaled", status)
                          : program_from_binary(built_in_context(), whole_bundle(), status);
}

static bool build_failing_at(enum way way, unsigned step)
{
    cl_int status;
    size_t size;
    fail_at(step);
    cl_program program = create(way, &status);
    if (program)
        status = build_program(program, "-DSCALE=3");
    if (status == CL_SUCCESS)
        status = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    bool has_failed = stop_failing();

    bool is_explained = status == CL_BUILD_PROGRAM_FAILURE && strstr(build_log(program), "cannot be read");
    assert_true(status == CL_SUCCESS || (has_failed && (is_shortage(status) || is_explained)));
    if (program) {
        assert_success(status == CL_SUCCESS ? status : build_program(program, "-DSCALE=3"));
        assert_int_equal(run_answer(program), 21);
        assert_success(clReleaseProgram(program));
    }
    return has_failed;
}

static void every_step_may_fail(void **state)
{
    (void)state;
    for (enum way way = 0; way < WAY_COUNT; way++)
        for (unsigned step = 0; build_failing_at(way, step); step++)
            continue;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_choose_the_variant_by_name_binary_and_source),
        cmocka_unit_test(a_header_that_differs_is_a_miss),
        cmocka_unit_test(kernels_keep_their_program_and_hold_off_a_rebuild),
        cmocka_unit_test(a_bundle_for_other_devices_names_the_target),
        cmocka_unit_test(a_damaged_bundle_is_an_invalid_binary),
        cmocka_unit_test(threads_may_share_a_program),
        cmocka_unit_test(every_step_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
