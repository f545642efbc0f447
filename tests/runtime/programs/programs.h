/* Short ways to make, build, question and run programs. */
#ifndef ANYCL_TESTS_RUNTIME_PROGRAMS_PROGRAMS_H
#define ANYCL_TESTS_RUNTIME_PROGRAMS_PROGRAMS_H

#include "anycl/anycl.h"
#include "bundle/containers/buffer.h"
#include "support/test.h"

static inline bool is_shortage(cl_int status)
{
    return status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES;
}

/* A context on the built-in device. It is made once, and lives as long as the process. */
cl_context built_in_context(void);

cl_program program_from_source(cl_context context, const char *source);
cl_program program_from_binary(cl_context context, struct bytes binary, cl_int *error);
cl_int build_program(cl_program program, const char *options);

/* These are for the program's first device. The log is valid until the next call. */
const char *build_log(cl_program program);
cl_program_binary_type binary_type(cl_program program);
struct buffer program_binary(cl_program program);

void assert_log_has(cl_program program, const char *text);

/* Runs `kernel void answer(global int *result)` of a built program on the built-in device. */
int run_answer(cl_program program);

/* Builds source that has such a kernel, runs it, and releases the program. */
int answer_of(const char *source, const char *options);

#endif
