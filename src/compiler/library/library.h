/* Gives a module the OpenCL built-in functions that it calls. Their bitcode is embedded in the executable. */
#ifndef ANYCL_COMPILER_LIBRARY_LIBRARY_H
#define ANYCL_COMPILER_LIBRARY_LIBRARY_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

enum builtin_target { BUILTINS_CPU, BUILTINS_PTX, BUILTINS_AMDGPU, BUILTINS_SPIRV, BUILTINS_OPENCL_C };

bool is_builtin(const char *name, enum builtin_target target);

/* Visits each built-in whose name starts with the prefix. The names last as long as the process. */
void visit_builtins(const char *prefix, enum builtin_target target, void (*visit)(const char *name, void *state),
                    void *state);

/* Defines, with internal linkage, each built-in that `module` declares, and all that those need. A declaration that
 * the library does not know is left alone. The module keeps its triple and data layout.
 * Calls that -cl-fast-relaxed-math has marked get the cheaper forms that it allows.
 * Functions marked `noinline` are large and rarely run; all others are meant to be inlined. */
bool link_builtins(LLVMModuleRef module, enum builtin_target target, struct buffer *log);

#endif
