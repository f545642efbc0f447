/* The tables by which the runtime finds an image's kernels: see bundle/kernel_abi.h. */
#ifndef ANYCL_COMPILER_CPU_DESCRIPTOR_H
#define ANYCL_COMPILER_CPU_DESCRIPTOR_H

/* The name of the struct abi_module. */
#define MODULE_SYMBOL "anycl.module"

#endif
