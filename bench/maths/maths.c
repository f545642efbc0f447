/* Times the built-in maths functions. Prints a line for each: its name, a tab, and CPU nanoseconds per value.
 *
 *   bench-maths LIBRARY SCRATCH-FILE [EXPRESSION...] */
#include "harness/device.h"
#include "harness/failure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A work-item makes STEPS calls, so that memory and the launch cost little beside them. */
enum { ITEMS = 1 << 14, STEPS = 128, GROUP_SIZE = 256, ROUNDS = 30 };

/* x lies between 0 and 1, and y between 1 and 9. Some are for floats alone. */
static const char *const expressions[] = {
    "exp(y)",        "exp2(y)",          "exp10(y)",        "log(y)",     "log2(y)",       "log10(y)",
    "pow(y,x)",      "pow(y,(real)2.2)", "sin(y)",          "cos(y)",     "sin(y)*cos(y)", "tan(y)",
    "asin(x)",       "acos(x)",          "atan(y)",         "atan2(y,x)", "erf(y-5)",      "erfc(y-5)",
    "tanh(y-5)",     "cbrt(y)",          "hypot(x,y)",      "rsqrt(y)",   "fmod(y,x+1)",   "native_exp(y)",
    "native_log(y)", "native_sin(y)",    "native_rsqrt(y)", NULL};

static void write_source(const char *path, const char *type, const char *expression)
{
    FILE *file = fopen(path, "w");
    if (!file)
        fail("cannot write %s", path);
    fprintf(file,
            "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
            "typedef %s real;\n"
            "kernel void sum(global float *out, int steps) {\n"
            "    real x = (get_global_id(0) * 37 %% 256 + 1) / (real)512, sum = 0;\n"
            "    for (int i = 0; i < steps; i++, x += (real)1 / 512) {\n"
            "        real y = 8 * x + 1;\n"
            "        sum += %s;\n"
            "    }\n"
            "    out[get_global_id(0)] = sum;\n"
            "}\n",
            type, expression);
    if (fclose(file) != 0)
        fail("cannot write %s", path);
}

static double time_program(const struct device *device, cl_program program, cl_mem sums)
{
    const cl_int steps = STEPS;
    const size_t global = ITEMS, local = GROUP_SIZE;
    cl_kernel kernel = device_create_kernel(device, program, "sum");
    CALL(device, SetKernelArg, kernel, 0, sizeof(cl_mem), (const void *)&sums);
    CALL(device, SetKernelArg, kernel, 1, sizeof steps, &steps);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds_now();
        CALL(device, EnqueueNDRangeKernel, device->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
        CALL(device, Finish, device->queue);
        least = fmin(least, cpu_seconds_now() - start);
    }
    return least * 1e9 / ITEMS / STEPS;
}

int main(int argc, char **argv)
{
    static struct device device;
    if (argc < 3)
        fail("usage: %s LIBRARY SCRATCH-FILE [EXPRESSION...]", argv[0]);
    device_open(&device, argv[1], TIMER_CPU);
    cl_int error;
    cl_mem sums = device.CreateBuffer(device.context, CL_MEM_READ_WRITE, ITEMS * sizeof(float), NULL, &error);
    require_success(error, "clCreateBuffer");
    for (int is_double = 0; is_double <= 1; is_double++) {
        const char *type = is_double ? "double" : "float";
        for (const char *const *text = argc > 3 ? (const char *const *)argv + 3 : expressions; *text; text++) {
            if (is_double && strstr(*text, "native_"))
                continue;
            write_source(argv[2], type, *text);
            printf("%s %s\t%g\n", type, *text, time_program(&device, device_build_source(&device, argv[2], ""), sums));
        }
    }
    return 0;
}
