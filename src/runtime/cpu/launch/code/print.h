/* printf in kernels. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_PRINT_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_PRINT_H

#include "bundle/containers/buffer.h"
#include "bundle/kernel_abi.h"

struct print_call {
    const char *format;
    const struct abi_print_argument *arguments;
    uint32_t count;
    const char *values;
};

/* Returns false, with the text so far, at a conversion that is malformed or lacks a suitable argument. */
bool anycl__print_format(const struct print_call *call, struct buffer *text);

/* Writes one call's text to standard output in one piece, so that the lines of work-items do not mix, and at once, so
 * that no crash loses it. */
int32_t ABI_CALL anycl__print(const struct abi_launch *launch, const char *format,
                              const struct abi_print_argument *arguments, uint32_t count, const void *values);

#endif
