/* Reads of scalar variables that were never set. */
#ifndef ANYCL_COMPILER_CPU_CHECK_SCALARS_H
#define ANYCL_COMPILER_CPU_CHECK_SCALARS_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Types.h>

/* Changes clang's bitcode before the front end puts variables into registers, after which no read is left to check. */
bool flag_scalar_reads(struct buffer *bitcode, LLVMContextRef context);

#endif
