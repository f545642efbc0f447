/* The CPU back end: one program's LLVM module in, one loadable image out (see bundle/kernel_abi.h). */
#ifndef ANYCL_COMPILER_CPU_CPU_H
#define ANYCL_COMPILER_CPU_CPU_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

/* The last two are as in enum request_flag. */
enum wanted_builds { ALL_BUILDS, FIRST_BUILDS, OMITTED_BUILDS };

struct cpu_options {
    const char *target; /* "x86-64-v1" to "x86-64-v4", or "aarch64" */
    /* NULL, or the target whose vector widths and costs to use while emitting code for `target`, so that tests can
     * run any plan on any CPU. "scalar" gives the reference build, in which nothing is vectorised. */
    const char *plan;
    bool flush_denormals; /* -cl-denorms-are-zero */
    bool keeps_debug_information;
    uint32_t checks; /* of REQUEST_CHECKS */
    enum wanted_builds wanted_builds;
    bool is_for_lone_items, is_for_several_items, is_for_few_items; /* as in enum request_flag */
    const uint32_t *span_size;                                      /* NULL, or as in struct compiler_request */
    struct buffer *report; /* NULL, or where to describe the vector code; source lines come from line tables */
};

/* Compiles `program`, which is clang's unoptimised output for the neutral triple with no built-ins linked, and is
 * left unchanged. Appends the ELF to `image`, or says in `log` why it cannot and returns false. Its working copy is
 * left for the context to free. */
bool cpu_compile(LLVMModuleRef program, const struct cpu_options *options, struct buffer *image, struct buffer *log);

#endif
