/* A context and a queue on the built-in device, and short forms of the calls that every test makes. */
#ifndef ANYCL_TESTS_RUNTIME_CPU_FIXTURE_H
#define ANYCL_TESTS_RUNTIME_CPU_FIXTURE_H

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "support/test.h"

#include <anycl/anycl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* For calls that create an object, which must report through `&error`. */
#define assert_refused(call, code)     \
    do {                               \
        cl_int error = CL_SUCCESS;     \
        assert_null(call);             \
        assert_int_equal(error, code); \
    } while (0)

/* The last arguments of an enqueue call that neither waits nor is waited for. */
#define NO_EVENTS 0, NULL, NULL

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

/* A group's setup and teardown. Closing fails if anything that was made in the context has leaked. */
int open_device(void **state);
int close_device(void **state);

cl_command_queue make_queue(cl_command_queue_properties properties);
cl_event make_user_event(void);
cl_int status_of(cl_event event);

/* Zeroed, unless there is data. */
cl_mem make_buffer(size_t size, const void *data);

/* Reads a whole buffer into memory for the caller to free. */
void *read_buffer(cl_mem buffer);

/* Bytes without a short period, for the caller to free. */
unsigned char *make_noise(size_t size);

/* A kernel of device.cl, whose first argument is set to `buffer` unless that is NULL. */
cl_kernel make_kernel(const char *name, cl_mem buffer);

/* A local size of 0 leaves the choice to the device. */
cl_int launch(cl_kernel kernel, size_t global, size_t local);

/* Waits for another thread to bring something about, and returns false if it has not after a minute. */
bool eventually(bool (*holds)(void *), void *argument);
/* Returns once a kernel is running that goes on until flags[1] is set. Both flags start as 0. */
cl_kernel start_endless_kernel(atomic_int flags[2]);

#endif
