/* Programs whose kernels are generated when they are first needed. */
#include "runtime/programs/programs.h"
#include "runtime/programs/workplace.h"

#include "os/thread.h"
#include "runtime/cpu/objects/device.h"
#include "support/faults.h"

#include <string.h>

#define OTHER "kernel void other(global int *result) { *result = 5; }\n"
#define TWO_KERNELS                                      \
    "int secret_square(int x) { return x * x; }\n" OTHER \
    "kernel void answer(global int *result) { *result = secret_square(7); }"

static cl_program built(const char *source, const char *options)
{
    cl_program program = program_from_source(built_in_context(), source);
    assert_success(build_program(program, options));
    return program;
}

static cl_command_queue make_queue(void)
{
    cl_device_id device;
    assert_success(clGetContextInfo(built_in_context(), CL_CONTEXT_DEVICES, sizeof device, &device, NULL));
    return clCreateCommandQueueWithProperties(built_in_context(), device, NULL, NULL);
}

/* The kernel's first argument becomes a buffer of `count` integers, the last of which is the result. */
static cl_int launch(cl_kernel kernel, size_t count, int *result)
{
    cl_command_queue queue = make_queue();
    cl_mem buffer = clCreateBuffer(built_in_context(), CL_MEM_READ_WRITE, count * sizeof *result, NULL, NULL);
    assert_success(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    cl_int status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, (count - 1) * sizeof *result, sizeof *result, result, 0,
                                     NULL, NULL);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    return status;
}

static int result_of(cl_program program, const char *name)
{
    int result = -1;
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    assert_success(launch(kernel, 1, &result));
    assert_success(clReleaseKernel(kernel));
    return result;
}

static void assert_no_bitcode_or_name(const void *data, size_t size)
{
    assert_null(memmem(data, size, "BC\xC0\xDE", 4));
    assert_null(memmem(data, size, "secret", strlen("secret")));
}

static void only_what_runs_is_generated_and_the_cache_keeps_it(void **state)
{
    (void)state;
    cl_program program = built(TWO_KERNELS, NULL);
    cl_kernel unused = clCreateKernel(program, "other", NULL);
    size_t size = 0;
    assert_success(clGetKernelWorkGroupInfo(unused, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL));
    assert_int_equal(size, 4096);
    assert_success(
        clGetKernelWorkGroupInfo(unused, NULL, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof size, &size, NULL));
    assert_int_equal(compiler_runs(), 1);
    assert_int_equal(run_answer(program) + run_answer(program), 98);
    assert_int_equal(compiler_runs(), 2);
    assert_success(clReleaseKernel(unused));
    assert_success(clReleaseProgram(program));
    assert_int_equal(answer_of(TWO_KERNELS, NULL), 49);
    assert_int_equal(compiler_runs(), 2);

    struct os_names entries;
    assert_true(anycl__folder_list(ENTRY_FOLDER, &entries));
    assert_int_equal(entries.count, 2);
    for (size_t i = 0; i < entries.count; i++) {
        char *path = anycl__path_join(ENTRY_FOLDER, entries.names[i]), *data = anycl__file_read(path, 1 << 20, &size);
        assert_no_bitcode_or_name(data, size);
        free(data);
        free(path);
    }
    anycl__names_free(&entries);
}

static void code_is_shared_by_builds_whose_options_leave_it_the_same(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        int answer;
        unsigned runs;
    } builds[] = {{"-DN=1", 1, 2}, {"-DN=1 -DUNUSED", 1, 3}, {"-DN=2", 2, 5}, {"-DN=2 -cl-denorms-are-zero", 2, 7}};
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        cl_program program = built(OTHER "kernel void answer(global int *result) { *result = N; }", builds[i].options);
        assert_int_equal(result_of(program, "answer"), builds[i].answer);
        assert_int_equal(compiler_runs(), builds[i].runs);
        assert_success(clReleaseProgram(program));
    }
}

static void headers_are_those_of_the_build(void **state)
{
    (void)state;
    static const char source[] = "#include \"value.h\"\n" OTHER "kernel void answer(global int *p) { *p = VALUE; }";
    assert_int_equal(mkdir("headers", S_IRWXU), 0);
    put_file("headers/value.h", "\xEF\xBB\xBF#define VALUE (sizeof __FILE__ ? 3 : 0)\r\n");
    assert_success(clReleaseProgram(built(source, "-Iheaders")));
    cl_program programs[] = {built(source, "-Iheaders"), built(source, "-Iheaders")};
    assert_int_equal(compiler_runs(), 1);
    put_file("headers/value.h", "#define VALUE 4\n");
    assert_int_equal(run_answer(programs[0]), 3);
    assert_int_equal(answer_of(source, "-Iheaders"), 4);

    remove_tree("headers");
    assert_int_equal(result_of(programs[1], "other"), 5);
    assert_success(clReleaseProgram(programs[0]));
    assert_success(clReleaseProgram(programs[1]));
}

static void the_build_finds_every_error(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {OTHER "int f(int); kernel void k(global int *p) { *p = f(1); }", "which is not defined"},
        {OTHER "kernel void k(global int *p) { __asm__(\"exit;\"); }", "inline assembly"},
        {OTHER
         "int f(int x) { return x < 2 ? x : f(x - 1) * f(x - 2) + 1; } kernel void k(global int *p) { *p = f(*p); }",
         "recursively"},
        {OTHER "extern constant int x; kernel void k(global int *p) { *p = x; }", "not defined"},
        {OTHER "kernel void k(global int *p) { int *a = __builtin_alloca(*p); a[p[1]] = 1; *p = a[p[2]]; }",
         "not constant"},
        {OTHER "kernel void k(global float *p) { *p = __builtin_sinf(*p); }", "not defined"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cl_program program = program_from_source(built_in_context(), cases[i][0]);
        assert_int_equal(build_program(program, NULL), CL_BUILD_PROGRAM_FAILURE);
        assert_log_has(program, cases[i][1]);
        assert_success(clReleaseProgram(program));
    }
}

static void kernels_share_variables(void **state)
{
    (void)state;
    cl_program program = built("int count = 1; kernel void other(global int *p) { *p = count += 10; }"
                               "kernel void answer(global int *p) { *p = ++count; }",
                               "-cl-std=CL2.0");
    assert_int_equal(result_of(program, "other"), 11);
    assert_int_equal(run_answer(program), 12);
    assert_success(clReleaseProgram(program));
}

static void arguments_and_queries_come_before_the_first_launch(void **state)
{
    (void)state;
    cl_program program = built(OTHER "typedef struct { char c[3]; } three; typedef struct { int i[8]; } eight;"
                                     "kernel void k(global int *p, char a, three b, int3 c, short d, eight e) {"
                                     "local int t[100]; t[get_local_id(0)] = a + b.c[2] + c.z + d + e.i[7];"
                                     "barrier(CLK_LOCAL_MEM_FENCE); *p = t[0]; }",
                               NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    assert_success(clSetKernelArg(kernel, 1, 1, &(char){1}));
    assert_success(clSetKernelArg(kernel, 2, 3, (char[]){0, 0, 20}));
    assert_success(clSetKernelArg(kernel, 3, sizeof(cl_int3), (int[]){0, 0, 300, 0}));
    assert_success(clSetKernelArg(kernel, 4, sizeof(short), &(short){4000}));
    assert_success(clSetKernelArg(kernel, 5, sizeof(int[8]), (int[8]){[7] = 50000}));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    assert_int_equal(compiler_runs(), 1);
    cl_ulong size = 0;
    assert_success(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof size, &size, NULL));
    assert_int_equal(size, 400);
    int result = 0;
    assert_success(launch(clone, 1, &result));
    assert_int_equal(result, 54321);
    assert_int_equal(compiler_runs(), 2);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseKernel(clone));
    assert_success(clReleaseProgram(program));
}

static void the_binary_needs_no_compiler(void **state)
{
    (void)state;
    cl_program program = built(TWO_KERNELS, NULL);
    struct buffer binary = program_binary(program);
    assert_no_bitcode_or_name(binary.data, binary.size);
    assert_int_equal(run_answer(program), 49);
    assert_int_equal(compiler_runs(), 2);

    assert_true(anycl__variable_set("ANYCL_COMPILER", "none"));
    cl_program copy = program_from_binary(built_in_context(), (struct bytes){binary.data, binary.size}, NULL);
    assert_success(build_program(copy, NULL));
    assert_int_equal(run_answer(copy) + result_of(copy, "other"), 54);
    anycl__buffer_free(&binary);
    assert_success(clReleaseProgram(copy));
    assert_success(clReleaseProgram(program));
}

static void a_launch_fails_while_the_compiler_is_gone(void **state)
{
    (void)state;
    cl_program program = built(TWO_KERNELS, NULL);
    assert_true(anycl__variable_set("ANYCL_LAZY", "0"));
    cl_program whole = built(TWO_KERNELS, NULL);
    assert_true(anycl__variable_set("ANYCL_LAZY", NULL) && anycl__variable_set("ANYCL_COMPILER", "none"));
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    int result = 0;
    assert_int_equal(rename("counting", "away"), 0);
    assert_int_equal(launch(kernel, 1, &result), CL_OUT_OF_RESOURCES);
    assert_int_equal(run_answer(whole), 49);
    assert_int_equal(rename("away", "counting"), 0);
    assert_success(launch(kernel, 1, &result));
    assert_int_equal(result, 49);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(whole));
    assert_success(clReleaseProgram(program));
}

static void run_on_thread(void *program)
{
    assert_int_equal(run_answer(program), 49);
}

static void threads_generate_a_kernel_once(void **state)
{
    (void)state;
    cl_program program = built(TWO_KERNELS, NULL);
    struct os_thread threads[4];
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        assert_true(anycl__thread_start(&threads[i], run_on_thread, program, 0));
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        anycl__thread_join(&threads[i]);
    assert_int_equal(compiler_runs(), 2);
    assert_success(clReleaseProgram(program));
}

static void a_kernel_with_arguments_is_generated_during_a_wait(void **state)
{
    (void)state;
    if (anycl__device_cpu_count() < 2)
        skip();
    /* Each request for code waits until there are two. */
    use_compiler_script(
        "./meeting", "echo >>runs; while [ $(wc -c <runs) = 2 ]; do sleep 0.1; done; exec \"$REAL_COMPILER\" \"$@\"");
    cl_program program = built(TWO_KERNELS, NULL);
    cl_kernel next = clCreateKernel(program, "other", NULL);
    assert_success(clSetKernelArg(next, 0, sizeof(cl_mem), NULL));
    assert_int_equal(run_answer(program), 49);
    assert_int_equal(result_of(program, "other"), 5);
    assert_int_equal(compiler_runs(), 3);
    assert_success(clReleaseKernel(next));
    assert_success(clReleaseProgram(program));
}

static void each_kind_of_launch_gets_its_own_code(void **state)
{
    (void)state;
    enum { MANY = 1 << 14 };
    static const struct {
        size_t offset, global, local;
        unsigned runs;
    } launches[] = {{0, 2, 1, 2}, {0, MANY, 1, 3}, {0, MANY, 4, 4}, {8, 8, 1, 4}, {0, 1, 1, 4}, {0, MANY - 1, 1, 4}};
    cl_program program =
        built(OTHER "kernel void k(global int *p) { local int t[4]; t[get_local_id(0)] = get_group_id(0);"
                    "barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = t[0] + get_num_groups(0); }",
              NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_command_queue queue = make_queue();
    static int results[MANY];
    cl_mem buffer = clCreateBuffer(built_in_context(), CL_MEM_READ_WRITE, sizeof results, NULL, NULL);
    assert_success(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    for (size_t i = 0; i < sizeof launches / sizeof *launches; i++) {
        size_t offset = launches[i].offset, global = launches[i].global, local = launches[i].local;
        assert_success(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, &local, 0, NULL, NULL));
        assert_success(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
        for (size_t item = 0; item < global; item++)
            assert_int_equal(results[offset + item], item / local + global / local);
        assert_int_equal(compiler_runs(), launches[i].runs);
    }
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
}

enum { ROUNDS = 300, HOT_ITEMS = 1 << 12 };

#define LONG_KERNEL                                                                                   \
    OTHER "#define A(s) x = (x ^ x >> 7) * 5 + s;\n#define B(s) A(s) A(s + 1) A(s + 2) A(s + 3)\n"    \
          "#define C(s) B(s) B(s + 4) B(s + 8) B(s + 12)\n"                                           \
          "kernel void k(global uint *p, uint rounds) { uint x = get_global_id(0) + get_local_id(1);" \
          "for (uint i = 0; i < rounds; i++) { C(0) C(16) C(32) C(48) } p[get_global_id(0)] = x; }"

static uint32_t long_result(uint32_t x, unsigned rounds)
{
    for (unsigned i = 0; i < rounds * 64; i++)
        x = (x ^ x >> 7) * 5 + i % 64;
    return x;
}

/* Launches until the compiler has run again, however fast the machine is. Returns the number of launches. */
static unsigned launch_until_compiled(cl_kernel kernel, unsigned most)
{
    uint32_t expected = long_result(HOT_ITEMS - 1, ROUNDS);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){ROUNDS}));
    unsigned runs = compiler_runs(), count = 0;
    for (int result = 0; compiler_runs() == runs && count < most; count++) {
        assert_success(launch(kernel, HOT_ITEMS, &result));
        assert_int_equal((uint32_t)result, expected);
    }
    return count;
}

static void a_hot_kernel_gets_its_other_builds(void **state)
{
    (void)state;
    for (unsigned run = 0; run < 2; run++) {
        cl_program program = built(LONG_KERNEL, NULL);
        cl_kernel kernel = clCreateKernel(program, "k", NULL);
        assert_int_equal(launch_until_compiled(kernel, 1), 1);
        assert_int_equal(compiler_runs(), run ? 3 : 2);
        launch_until_compiled(kernel, run ? 2 : 200);
        assert_int_equal(compiler_runs(), 3);
        assert_int_equal(count_entries(), 4);
        assert_success(clReleaseKernel(kernel));
        assert_success(clReleaseProgram(program));
    }
}

/* Returns the compiler's runs. */
static unsigned launch_small_groups(cl_uint rounds)
{
    size_t local = 8, global = 4 * local * anycl__device_thread_count();
    cl_program program = built(LONG_KERNEL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_command_queue queue = make_queue();
    cl_mem buffer = clCreateBuffer(built_in_context(), CL_MEM_READ_WRITE, global * sizeof(cl_uint), NULL, NULL);
    assert_success(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    assert_success(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    assert_success(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    for (size_t item = 0; item < global; item += global / 4 + 1) {
        cl_uint result = 0;
        assert_success(
            clEnqueueReadBuffer(queue, buffer, CL_TRUE, item * sizeof result, sizeof result, &result, 0, NULL, NULL));
        assert_int_equal(result, long_result((uint32_t)item, rounds));
    }
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
    return compiler_runs();
}

static void proper_code_takes_over_from_a_draft_in_a_long_launch(void **state)
{
    (void)state;
    enum { MANY_ROUNDS = 100000 };
    assert_int_equal(launch_small_groups(MANY_ROUNDS), 3);
    assert_int_equal(launch_small_groups(1), 3);
}

static void any_allocation_or_call_may_fail(void **state)
{
    (void)state;
    assert_int_equal(answer_of(TWO_KERNELS, NULL), 49);
    for (unsigned step = 0, has_failed = true; has_failed; step++) {
        cl_program program = program_from_source(built_in_context(), TWO_KERNELS);
        fail_at(step);
        cl_int status = build_program(program, NULL);
        cl_kernel kernel = status == CL_SUCCESS ? clCreateKernel(program, "answer", &status) : NULL;
        if (kernel)
            status = clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, 0, NULL, NULL);
        has_failed = stop_failing();
        assert_true(status == CL_SUCCESS || (has_failed && (is_shortage(status) || !kernel)));
        if (kernel) {
            assert_int_equal(run_answer(program), 49);
            assert_success(clReleaseKernel(kernel));
        }
        assert_success(clReleaseProgram(program));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        workplace_test(only_what_runs_is_generated_and_the_cache_keeps_it),
        workplace_test(code_is_shared_by_builds_whose_options_leave_it_the_same),
        workplace_test(headers_are_those_of_the_build),
        workplace_test(the_build_finds_every_error),
        workplace_test(kernels_share_variables),
        workplace_test(arguments_and_queries_come_before_the_first_launch),
        workplace_test(the_binary_needs_no_compiler),
        workplace_test(a_launch_fails_while_the_compiler_is_gone),
        workplace_test(threads_generate_a_kernel_once),
        workplace_test(a_kernel_with_arguments_is_generated_during_a_wait),
        workplace_test(each_kind_of_launch_gets_its_own_code),
        workplace_test(a_hot_kernel_gets_its_other_builds),
        workplace_test(proper_code_takes_over_from_a_draft_in_a_long_launch),
        workplace_test(any_allocation_or_call_may_fail),
    };
    anycl__device_set_thread_count(2); /* the kinds of launch depend on it */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
