/* Runs one [test] of a case file and checks its buffers. */
#ifndef ANYCL_TESTS_CASES_LAUNCH_H
#define ANYCL_TESTS_CASES_LAUNCH_H

#include "case_file.h"

#include <CL/cl.h>

struct opened_device {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

/* Prints a line that starts with "FAIL" for each thing that is wrong, and then returns false. */
bool launch_test(const struct opened_device *opened, cl_program program, const struct case_file *file,
                 const struct case_test *test);

#endif
