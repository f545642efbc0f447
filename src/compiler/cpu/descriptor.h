/* The tables by which the runtime finds an image's kernels: see bundle/kernel_abi.h. */
#ifndef ANYCL_COMPILER_CPU_DESCRIPTOR_H
#define ANYCL_COMPILER_CPU_DESCRIPTOR_H

#include "compiler/cpu/regions/build.h"

#define MODULE_SYMBOL "anycl.module"

struct module_contents {
    LLVMValueRef *kernels; /* these three come from describe_kernel */
    LLVMValueRef constructor, destructor;
    unsigned kernel_count;
    uint64_t global_variable_size;
};

/* A constant struct abi_kernel for the first build, with the others as its alternatives. */
LLVMValueRef describe_kernel(struct backend *backend, const struct kernel_build *builds, unsigned count,
                             bool may_flush_denormals);

void describe_module(struct backend *backend, const struct module_contents *contents);

#endif
