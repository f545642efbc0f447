/* Builds and runs kernels on the built-in device. Any error fails the current test. */
#ifndef ANYCL_TESTS_BUILTINS_DEVICE_H
#define ANYCL_TESTS_BUILTINS_DEVICE_H

#include "support/test.h"

#include <CL/cl.h>

extern cl_context context;
extern cl_command_queue queue;

/* A buffer that starts as these bytes and is copied back to them, or with `is_value` the bytes themselves. */
struct argument {
    void *data;
    size_t size;
    int is_value;
};

#define BUFFER(array) {array, sizeof(array), 0}

/* Unused sizes are 0. A local size of 0 leaves the choice to the device. */
struct range {
    size_t global[3], local[3];
};

/* A group's set-up and tear-down for cmocka. */
int open_device(void **state);
int close_device(void **state);

/* The caller releases the program. */
cl_program build_source(const char *source, const char *options);

/* `arguments` ends with one whose data is NULL. */
void run_kernel(cl_program program, const char *name, struct range range, const struct argument *arguments);

/* The same numbers on every run. */
uint64_t random_bits(void);
double random_between(double low, double high);

#endif
