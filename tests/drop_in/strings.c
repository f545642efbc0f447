/* An OpenCL program that knows nothing of AnyCL, and keeps its kernels in every usual kind of string. It is also valid
 * C++. It prints what each kernel stores. With an argument, it writes that before one of the strings. */
#include <CL/cl.h>

#ifdef __cplusplus
#include <cstdio>
#include <string>
#else
int printf(const char *format, ...); /* some of the systems that it is linked for have no headers here */
#endif

#define KERNEL(value) "kernel void answer(global int *secret) { *secret = " #value "; }\n"
#define TEXT(...) #__VA_ARGS__

static const char literal[] = "// A secret, in Latin-1: \351\r\n" KERNEL(1);
static char changeable[200] = KERNEL(2);
static const char *const longer = "#define SECRET_WORD_THAT_IS_NEVER_USED 1\n" KERNEL(3), *const its_end = KERNEL(3);

/* As xxd -i writes them. */
static const struct {
    char before[3], first[sizeof KERNEL(4) - 1], second[sizeof KERNEL(5) - 1], after[2];
} arrays = {{'a', 'b', 'c'},
            {
#include "4.inc"
            },
            {
#include "5.inc"
            },
            {'d', 'e'}};

static const char *lines[] = {
    "__kernel void answer(__global int *secret_of_lines)\n",
    "{\n",
    "    int secret_sum = 0;\n",
    "    secret_sum += 3;\n",
    "    secret_sum += 3;\n",
    "    *secret_of_lines = secret_sum;\n",
    "}\n",
};

static cl_device_id device;
static cl_context context;

static void run(cl_uint count, const char **strings, const size_t *lengths)
{
    cl_int answer = -1;
    size_t one = 1;
    char log[1000] = "";
    cl_program program = clCreateProgramWithSource(context, count, strings, lengths, NULL);
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof answer, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) == CL_SUCCESS)
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof answer, &answer, 0, NULL, NULL);
    printf("%s%d ", log, answer);
}

/* A length of 0 passes none. */
static void run_one(const char *string, size_t length)
{
    run(1, &string, length ? &length : NULL);
}

static void run_two(const char *first, const char *second)
{
    const char *strings[] = {first, second};
    run(2, strings, NULL);
}

int main(int argc, char **argv)
{
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (argc > 1) {
        run_two(argv[1], literal);
        return 0;
    }
    run_one(literal, 0);
    run_one(literal, sizeof literal);
    run_one(literal, sizeof literal - 1);
    run_one(changeable, sizeof changeable);
    run_one(longer, 0);
    run_one(its_end, 0);
    run_one(arrays.first, sizeof arrays.first);
    run_one(arrays.second, sizeof arrays.second);
    run(sizeof lines / sizeof *lines, lines, NULL);

    /* Neither string of any of these programs is its own. */
    const char *seven = "#define SECRET_VALUE 7\n", *eight = "#define SECRET_VALUE 8\n";
    const char *plain = TEXT(
        kernel void answer(global int *secret_place_of_the_result) { *secret_place_of_the_result = SECRET_VALUE; });
    run_two(seven, plain);
    run_two(eight, plain);
    run_two(eight, TEXT(kernel void answer(global int *secret) { *secret = SECRET_VALUE + 1; }));
#ifdef __cplusplus
    std::string raw = R"(
kernel void answer(global int *secret)
{
    *secret = 5 + 5; /* a secret, and so is this: "\n" */
    if (get_global_id(0) > 1) *secret = 0; else *secret += 0 * get_local_size(0);
})";
    run_one(raw.data(), raw.size());
#endif
    const char *volatile end = "}\n";
    printf("%s", end);
    return 0;
}
