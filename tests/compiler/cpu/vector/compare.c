/* Runs every kernel of idioms.cl from two bundles, in many shapes of launch, and requires equal results. */
#include "support/test.h"

#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { WORDS = 32768, BYTES = 4 * WORDS, GUARD = 65536, FAR_EDGE = 4096, MOST_KERNELS = 128 };

static const size_t far_size = (size_t)1 << 32;

struct launch {
    cl_uint dimensions;
    size_t global[3], local[3];
    int a, b;
};

static const struct launch launches[] = {{1, {256, 1}, {256, 1}, 1, 1}, {1, {256, 1}, {64, 1}, 4, 2},
                                         {1, {231, 1}, {77, 1}, 3, 5},  {1, {5, 1}, {1, 1}, 2, 7},
                                         {2, {64, 6}, {16, 2}, 8, 4},   {2, {39, 9}, {13, 3}, 5, 6},
                                         {2, {3, 80}, {1, 40}, 1, 3},   {1, {128, 1}, {128, 1}, 7, 9}};

/* For the kernels named deep_*. */
static const struct launch deep_launches[] = {{3, {3, 4, 150}, {1, 2, 75}, 2, 3},
                                              {3, {40, 2, 3}, {8, 2, 1}, 1, 4},
                                              {3, {3, 70, 5}, {3, 35, 5}, 5, 2},
                                              {2, {9, 20, 1}, {3, 10, 1}, 3, 1}};

/* For those named edges_*. Their rows end at each distance from a whole vector that makes a difference. */
static const struct launch edge_launches[] = {{2, {128, 3, 1}, {1, 1, 1}, 1, 1}, {2, {69, 4, 1}, {3, 2, 1}, 2, 4},
                                              {2, {37, 3, 1}, {1, 3, 1}, 4, 1},  {2, {131, 3, 1}, {1, 1, 1}, 3, 5},
                                              {2, {200, 3, 1}, {8, 1, 1}, 5, 2}, {2, {68, 3, 1}, {4, 1, 1}, 9, 40}};

/* For those named tall_*. */
static const struct launch tall_launches[] = {
    {2, {64, 16, 1}, {16, 16, 1}, 3, 9}, {2, {140, 21, 1}, {20, 7, 1}, 5, 2}, {2, {192, 30, 1}, {64, 10, 1}, 9, 4}};

static const struct family {
    const char *prefix;
    const struct launch *launches;
    size_t count;
} families[] = {{"deep_", deep_launches, COUNT_OF(deep_launches)},
                {"edges_", edge_launches, COUNT_OF(edge_launches)},
                {"tall_", tall_launches, COUNT_OF(tall_launches)},
                {"", launches, COUNT_OF(launches)}};

struct outcome {
    unsigned char out[BYTES], far[2][FAR_EDGE];
};

static const char *paths[2];
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static unsigned char *input, *far;

/* `size` usable bytes at each end of `span`, between pages that fault. */
static unsigned char *map_guarded(size_t span, size_t size)
{
    unsigned char *memory = mmap(NULL, span + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    assert_int_equal(mprotect(memory + GUARD, size, PROT_READ | PROT_WRITE), 0);
    assert_int_equal(mprotect(memory + GUARD + span - size, size, PROT_READ | PROT_WRITE), 0);
    return memory + GUARD;
}

static void open_device(void)
{
    cl_platform_id platform;
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), CL_SUCCESS);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    input = map_guarded(BYTES, BYTES);
    far = map_guarded(far_size, GUARD);
    uint32_t state = 1;
    for (size_t i = 0; i < BYTES; i++) {
        state = state * 1664525 + 1013904223;
        input[i] = state >> 24;
    }
}

static cl_program load_program(const char *path)
{
    static unsigned char bytes[8 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        abort();
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char *[]){bytes}, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 1, &device, NULL, NULL, NULL), CL_SUCCESS);
    return program;
}

/* Everything that a kernel can write starts as a copy of the input. */
static void run(cl_kernel kernel, const struct launch *launch, size_t offset, bool is_in_place, struct outcome *outcome)
{
    memcpy(far, input, FAR_EDGE);
    memcpy(far + far_size - FAR_EDGE, input + FAR_EDGE, FAR_EDGE);
    cl_mem in = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, input, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, input, NULL);
    clSetKernelArg(kernel, 0, sizeof in, is_in_place ? &out : &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    clSetKernelArg(kernel, 2, sizeof far, &far);
    clSetKernelArg(kernel, 3, sizeof launch->a, &launch->a);
    clSetKernelArg(kernel, 4, sizeof launch->b, &launch->b);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, (size_t[]){offset, 0, 0}, launch->global,
                                            launch->local, 0, NULL, NULL),
                     CL_SUCCESS);
    assert_int_equal(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, outcome->out, 0, NULL, NULL), CL_SUCCESS);
    memcpy(outcome->far[0], far, FAR_EDGE);
    memcpy(outcome->far[1], far + far_size - FAR_EDGE, FAR_EDGE);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}

static void compare_kernel(cl_kernel reference, cl_program program)
{
    static const size_t offsets[] = {0, ((size_t)1 << 31) - 21, ((size_t)1 << 32) - 3, (size_t)1 << 40};
    static struct outcome expected, actual;
    char name[64];
    clGetKernelInfo(reference, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    size_t offset_count = strncmp(name, "offset_", strlen("offset_")) == 0 ? sizeof offsets / sizeof *offsets : 1;
    bool has_written = false;
    const struct family *family = families;
    while (strncmp(name, family->prefix, strlen(family->prefix)) != 0)
        family++;
    const struct launch *shapes = family->launches;
    for (size_t i = 0; i < family->count; i++) {
        for (size_t o = 0; o < offset_count; o++) {
            bool is_in_place = i % 2 && strstr(name, "aliased");
            run(reference, &shapes[i], offsets[o], is_in_place, &expected);
            run(kernel, &shapes[i], offsets[o], is_in_place, &actual);
            if (memcmp(&expected, &actual, sizeof actual) != 0)
                fail_msg("%s differs in launch %zu at offset %zu", name, i, offsets[o]);
            has_written |= memcmp(actual.out, input, BYTES) != 0 || memcmp(actual.far[0], input, FAR_EDGE) != 0;
        }
    }
    assert_true(has_written);
    clReleaseKernel(kernel);
    clReleaseKernel(reference);
}

static void vector_code_agrees_with_the_reference(void **state)
{
    (void)state;
    open_device();
    cl_program reference = load_program(paths[0]), program = load_program(paths[1]);
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count = 0;
    assert_int_equal(clCreateKernelsInProgram(reference, MOST_KERNELS, kernels, &count), CL_SUCCESS);
    assert_true(count > 0);
    for (cl_uint i = 0; i < count; i++)
        compare_kernel(kernels[i], program);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s REFERENCE.clb OTHER.clb\n", argv[0]);
        return 2;
    }
    paths[0] = argv[1];
    paths[1] = argv[2];
    const struct CMUnitTest tests[] = {cmocka_unit_test(vector_code_agrees_with_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
