/* Times CLBlast's routines on the first device, checks a sample of each result, and prints "NAME<tab>milliseconds".
 * Debian packages the library and its tests, but not its own timing clients. */
#include "harness/device.h"
#include "harness/failure.h"

#include <clblast_c.h>
#include <math.h>
#include <stdio.h>

enum { SIDE = 2048, LENGTH = SIDE * SIDE, PRODUCT_SIDE = 512, SMALL_SIDE = 128, SAMPLES = 64 };

static const double seconds_per_routine = 0.3;

/* Small integers keep every sum exact in any order. */
static float a[LENGTH], b[LENGTH], c[LENGTH];
static cl_mem a_buffer, b_buffer, c_buffer;
static struct device device;

#define ROW_MAJOR CLBlastLayoutRowMajor
#define QUEUE &device.queue, NULL

static CLBlastStatusCode run_gemm(size_t n)
{
    return CLBlastSgemm(ROW_MAJOR, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1, a_buffer, 0, n, b_buffer, 0, n,
                        0, c_buffer, 0, n, QUEUE);
}

static CLBlastStatusCode run_gemv(size_t n)
{
    return CLBlastSgemv(ROW_MAJOR, CLBlastTransposeNo, n, n, 1, a_buffer, 0, n, b_buffer, 0, 1, 0, c_buffer, 0, 1,
                        QUEUE);
}

static CLBlastStatusCode run_axpy(size_t n)
{
    return CLBlastSaxpy(n, 2, a_buffer, 0, 1, c_buffer, 0, 1, QUEUE);
}

static CLBlastStatusCode run_dot(size_t n)
{
    return CLBlastSdot(n, c_buffer, 0, a_buffer, 0, 1, b_buffer, 0, 1, QUEUE);
}

static CLBlastStatusCode run_transpose(size_t n)
{
    return CLBlastSomatcopy(ROW_MAJOR, CLBlastTransposeYes, n, n, 1, a_buffer, 0, n, c_buffer, 0, n, QUEUE);
}

static float sum_products(const float *row, const float *column, size_t stride, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += row[i] * column[i * stride];
    return sum;
}

static float expect_gemm(size_t n, size_t i)
{
    return sum_products(a + i / n * n, b + i % n, n, n);
}

static float expect_gemv(size_t n, size_t i)
{
    return sum_products(a + i * n, b, 1, n);
}

static float expect_axpy(size_t n, size_t i)
{
    (void)n;
    return 2 * a[i];
}

static float expect_dot(size_t n, size_t i)
{
    (void)i;
    return sum_products(a, b, 1, n);
}

static float expect_transpose(size_t n, size_t i)
{
    return a[i % n * n + i / n];
}

static const struct routine {
    const char *name;
    CLBlastStatusCode (*run)(size_t n);
    float (*expect)(size_t n, size_t index);
    size_t n, result_length;
} routines[] = {
    {"sgemm, 512", run_gemm, expect_gemm, PRODUCT_SIDE, PRODUCT_SIDE * PRODUCT_SIDE},
    {"sgemm, 128", run_gemm, expect_gemm, SMALL_SIDE, SMALL_SIDE * SMALL_SIDE},
    {"sgemv, 2048", run_gemv, expect_gemv, SIDE, SIDE},
    {"saxpy, 4M", run_axpy, expect_axpy, LENGTH, LENGTH},
    {"sdot, 4M", run_dot, expect_dot, LENGTH, 1},
    {"somatcopy transposed, 2048", run_transpose, expect_transpose, SIDE, LENGTH},
};

static double time_once(const struct routine *routine)
{
    double start = seconds_now();
    require_success(routine->run(routine->n), routine->name);
    CALL(&device, Finish, device.queue);
    return seconds_now() - start;
}

static bool is_right(const struct routine *routine)
{
    for (size_t i = 0; i < LENGTH; i++)
        c[i] = 0;
    CALL(&device, EnqueueWriteBuffer, device.queue, c_buffer, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL);
    time_once(routine);
    CALL(&device, EnqueueReadBuffer, device.queue, c_buffer, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL);
    for (size_t sample = 0; sample < SAMPLES && sample < routine->result_length; sample++) {
        size_t index = (routine->result_length - 1 + sample * 1000003) % routine->result_length;
        if (c[index] != routine->expect(routine->n, index)) {
            fprintf(stderr, "%s: result %zu is wrong\n", routine->name, index);
            return false;
        }
    }
    return true;
}

static cl_mem create_input(float *values, unsigned state)
{
    for (size_t i = 0; i < LENGTH; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = (float)((state >> 16) % 3) - 1;
    }
    cl_int error = CL_SUCCESS;
    cl_mem buffer = device.CreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, sizeof a, values, &error);
    require_success(error, "clCreateBuffer");
    return buffer;
}

int main(void)
{
    device_open(&device, "libOpenCL.so.1", TIMER_WALL);
    a_buffer = create_input(a, 1);
    b_buffer = create_input(b, 2);
    c_buffer = create_input(c, 3);
    for (const struct routine *routine = routines; routine < routines + sizeof routines / sizeof *routines; routine++) {
        double best = NAN;
        if (is_right(routine))
            for (double end = seconds_now() + seconds_per_routine; seconds_now() < end;)
                best = fmin(best, time_once(routine));
        printf("%s\t%g\n", routine->name, best * 1e3);
    }
    return 0;
}
