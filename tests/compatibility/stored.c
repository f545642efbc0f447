/* Runs the stored bundle, and what this compiler makes of the stored request. The working folder is this file's. */
#include "bundle/format/protocol.h"
#include "bundle/limits.h"
#include "os/file.h"
#include "os/process.h"
#include "support/damage.h"
#include "support/test.h"

#include <anycl/anycl.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS "-cl-std=CLC++ -DSTART=1000"

enum { START = 1000, OFFSET = 3, GROUP_SIZE = 20, ITEM_COUNT = 3 * GROUP_SIZE, SCALE = 5, STEP = 7, WIDTH = 8 };

/* Programs pass this struct with the size that it had when they were compiled, so it can never grow. */
_Static_assert(sizeof(anycl_device_filter) == 24 && offsetof(anycl_device_filter, name) == 8 &&
                   offsetof(anycl_device_filter, extensions) == 16,
               "the filter has the layout of version 1");

static cl_int table[4] = {2, 3, 5, 7}, pixels[WIDTH] = {10, 20, 30, 40, 50, 60, 70, 80};
static cl_device_id device;
static cl_context context;
static struct pool pool;

static struct bytes read_file(const char *path)
{
    size_t size;
    char *data = anycl__file_read(path, MEBIBYTE, &size);
    assert_non_null(data);
    struct bytes bytes = {anycl__pool_copy(&pool, data, size), size};
    free(data);
    return bytes;
}

static void check_results(const cl_int *results)
{
    for (int id = OFFSET; id < OFFSET + ITEM_COUNT; id++) {
        int item = (id - OFFSET) % GROUP_SIZE, first = id - item, mirrored = first + GROUP_SIZE - 1 - item;
        int pixel = pixels[id < WIDTH ? id : WIDTH - 1];
        assert_int_equal(results[id], mirrored + table[id % 4] * SCALE + first * STEP + pixel + START);
    }
}

static void launch(cl_kernel kernel, cl_mem out)
{
    cl_int results[OFFSET + ITEM_COUNT];
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    size_t offset = OFFSET, count = ITEM_COUNT, group_size = GROUP_SIZE;
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &count, &group_size, 0, NULL, NULL), CL_SUCCESS);
    assert_int_equal(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL), CL_SUCCESS);
    clReleaseCommandQueue(queue);
    check_results(results);
}

static void build_and_run(cl_program program)
{
    assert_int_equal(clBuildProgram(program, 0, NULL, OPTIONS, NULL, NULL), CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "mirror", NULL);
    cl_mem out = clCreateBuffer(context, 0, (OFFSET + ITEM_COUNT) * sizeof(cl_int), NULL, NULL);
    cl_mem constants = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof table, table, NULL);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = 1};
    cl_mem image =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_SIGNED_INT32}, &shape, pixels, NULL);
    const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_SAMPLER_ADDRESSING_MODE,
                                                CL_ADDRESS_CLAMP_TO_EDGE, 0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, NULL);
    const struct {
        cl_char scale;
        _Alignas(16) cl_int steps[4];
    } weights = {SCALE, {0, STEP}};
    const struct bytes arguments[] = {
        {&out, sizeof out},         {&constants, sizeof constants}, {NULL, GROUP_SIZE * sizeof(cl_int)},
        {&weights, sizeof weights}, {&image, sizeof image},         {&sampler, sizeof sampler}};
    for (cl_uint i = 0; i < sizeof arguments / sizeof *arguments; i++)
        assert_int_equal(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].data), CL_SUCCESS);
    launch(kernel, out);
    clReleaseSampler(sampler);
    clReleaseMemObject(image);
    clReleaseMemObject(constants);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void run_binary(struct bytes bundle)
{
    const unsigned char *data = bundle.data;
    build_and_run(clCreateProgramWithBinary(context, 1, &device, &bundle.size, &data, NULL, NULL));
}

static void the_bundle_runs_as_a_binary_by_name_and_for_its_source(void **state)
{
    (void)state;
    struct bytes bundle = read_file("format-1.clb");
    run_binary(bundle);
    assert_int_equal(anycl_register_bundle(bundle.data, bundle.size), CL_SUCCESS);
    build_and_run(anycl_create_program(context, "stored", NULL));
    const char *source = read_file("stored.clcpp").data;
    build_and_run(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

static cl_long answer(cl_program program, const char *options)
{
    cl_long result = 0;
    assert_int_equal(clBuildProgram(program, 0, NULL, options, NULL, NULL), CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_mem out = clCreateBuffer(context, 0, sizeof result, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    assert_int_equal(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL), CL_SUCCESS);
    clReleaseCommandQueue(queue);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return result;
}

static void the_bundle_with_parameters_takes_new_values(void **state)
{
    (void)state;
    struct bytes bundle = read_file("format-2.clb");
    const char *source[] = {
        "#define SCALE 2.5f\n#ifndef STEP\n#define STEP 7\n#endif\n#if 1\n#define BASE -50000l\n#endif\n",
        strstr(read_file("parameters.cl").data, "kernel")};
    assert_int_equal(anycl_register_bundle(bundle.data, bundle.size), CL_SUCCESS);
    assert_int_equal(answer(anycl_create_program(context, "parameters", NULL), NULL), 1 + 1000 + 8);
    assert_int_equal(answer(anycl_create_program(context, "parameters", NULL), "-DSTEP=3 -DBASE=5"), 5 + 333 + 8);
    assert_int_equal(answer(clCreateProgramWithSource(context, 2, source, NULL, NULL), NULL), -50000 + 142 + 20);
    assert_int_equal(anycl_unregister_bundle(bundle.data), CL_SUCCESS);
}

/* Before each image stand three that a later compiler might make, with bytes that no loader would take. */
static void images_from_the_future_are_skipped(void **state)
{
    (void)state;
    struct bytes stored = read_file("format-1.clb");
    struct bundle bundle;
    assert_int_equal(anycl__bundle_read(stored.data, stored.size, &pool, &bundle), BUNDLE_OK);
    struct bundle_program program = *bundle.programs;
    struct bundle_image *next = anycl__pool_allocate(&pool, 4 * (size_t)program.image_count, sizeof *next);
    program.images = next;
    for (uint32_t i = 0; i < bundle.programs->image_count; i++, next += 4) {
        next[0] = next[3] = bundle.programs->images[i];
        next[0].size = 1;
        next[0].checksum = anycl__hash(next[0].data, 1);
        next[2] = next[1] = next[0];
        next[0].kind = next[1].abi = next[2].needs = 1u << 30;
    }
    program.image_count *= 4;
    struct buffer later = {0};
    assert_int_equal(anycl__bundle_write(&(struct bundle){1, &program}, &later), BUNDLE_OK);
    run_binary((struct bytes){later.data, later.size});
    anycl__buffer_free(&later);
}

/* The other builds are far slower, and try fewer. */
static void damaged_copies_are_invalid_binaries(void **state)
{
    struct bytes stored = read_file("format-1.clb");
    unsigned char *copy = anycl__pool_allocate(&pool, stored.size + DAMAGE_GROWTH, 1);
    uint64_t seed = 1;
    for (int left = *state ? 10000 : 100; left;) {
        size_t size = damage(memcpy(copy, stored.data, stored.size), stored.size, &seed);
        if (!size || (size == stored.size && memcmp(copy, stored.data, size) == 0))
            continue;
        cl_int status;
        assert_null(
            clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char *[]){copy}, NULL, &status));
        assert_int_equal(status, CL_INVALID_BINARY);
        left--;
    }
}

/* The runtime that asked knows version 1 of the reply, of the bundle and of the ABI, and no other. */
static void the_request_is_served_in_its_own_terms(void **state)
{
    const char *arguments[] = {*state, COMPILER_SUBCOMMAND, NULL};
    if (!arguments[0])
        skip();
    struct bytes request = read_file("request-1.bin");
    struct os_process_result child;
    struct compiler_reply reply;
    struct bundle bundle;
    struct os_command asking = {.arguments = arguments, .input = request.data, .input_size = request.size};
    assert_true(anycl__process_run(&asking, &child));
    assert_int_equal(anycl__reply_read(child.output.data, child.output.size, &pool, &reply), BUNDLE_OK);
    assert_memory_equal(child.output.data, "\211CLR\r\n\032\n\1\0\0\0", 12);
    assert_int_equal(anycl__bundle_read(reply.bundle.data, reply.bundle.size, &pool, &bundle), BUNDLE_OK);
    assert_memory_equal(reply.bundle.data, "\211CLB\r\n\032\n\1\0\0\0", 12);
    assert_int_equal(bundle.programs->images->abi, 1);
#ifdef __x86_64__
    run_binary(reply.bundle);
#endif
    anycl__process_result_free(&child);
}

/* The argument, in the main build, is the compiler. */
int main(int argc, char **argv)
{
    char *compiler = argc > 1 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bundle_runs_as_a_binary_by_name_and_for_its_source),
        cmocka_unit_test(the_bundle_with_parameters_takes_new_values),
        cmocka_unit_test(images_from_the_future_are_skipped),
        cmocka_unit_test_prestate(damaged_copies_are_invalid_binaries, compiler),
        cmocka_unit_test_prestate(the_request_is_served_in_its_own_terms, compiler),
    };
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL))
        return EXIT_FAILURE;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    clReleaseContext(context);
    return failures;
}
