/* A workload made ready on a device. It lasts as long as the process. */
#ifndef ANYCL_BENCH_EXECUTION_H
#define ANYCL_BENCH_EXECUTION_H

#include "device.h"
#include "workload.h"

struct execution {
    const struct device *device;
    const struct workload *workload;
    cl_mem memory[MAX_ARRAYS];
    cl_kernel kernels[MAX_LAUNCHES]; /* one for each launch, with its arguments set */
};

/* Creates the arrays on the device. */
void execution_create(struct execution *execution, const struct device *device, const struct workload *workload);

/* Takes the kernels from `program`. A copy of the execution may take them from another, and shares the arrays. */
void execution_bind(struct execution *execution, cl_program program);

void execution_write_inputs(const struct execution *execution);

/* Runs once from the inputs, and says under `label` which results are wrong. */
bool execution_verify(const struct execution *execution, const char *label);

/* Runs all launches once. Returns the seconds by the device's timer. */
double execution_run(const struct execution *execution);

/* It may sort the numbers. NAN, which stands for a wrong result, spreads. */
double median(double *numbers, size_t count);

/* The shortest of as many runs as fit in about `seconds`, and of two at least. */
double execution_best_run(const struct execution *execution, double seconds);

/* The same for their median, of three at least. */
double execution_median_run(const struct execution *execution, double seconds);

#endif
