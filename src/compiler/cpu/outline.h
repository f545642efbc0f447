/* A build from source may end with an outline, which lists the kernels, and generate the code of each when it is
 * needed. Both functions take a module of the front end. */
#ifndef ANYCL_COMPILER_CPU_OUTLINE_H
#define ANYCL_COMPILER_CPU_OUTLINE_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Types.h>

/* Whether the kernels can be generated apart, with no error that the build should have given, and whether that may
 * save time. It removes what no kernel uses. */
bool suits_outline(LLVMModuleRef module, struct buffer *log);

/* Whether the kernels need one copy of some variable. They do not for constants and for local memory. */
bool shares_variables(LLVMModuleRef module);

/* Removes the other kernels, and all that only they use. */
bool keep_one_kernel(LLVMModuleRef module, const char *name, struct buffer *log);

#endif
