/* Builds under `anycl check`. Their code runs only beside the checker, so it must never become a program's binary. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_CHECKED_BUILD_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_CHECKED_BUILD_H

#include "runtime/programs/program.h"

/* Under that command, changes the request and leaves the product a copy of it as it was. */
cl_int anycl__ask_for_checks(struct compiler_request *request, struct product *product);

/* Appends the binary that a run without the command would have given. */
cl_int anycl__write_unchecked_binary(const struct product *product, struct buffer *binary);

#endif
