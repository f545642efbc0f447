/* What the parts of the AMD back end share. */
#ifndef ANYCL_COMPILER_GPU_AMD_AMD_H
#define ANYCL_COMPILER_GPU_AMD_AMD_H

#include "compiler/gpu/back_ends.h"

/* Links and inlines the built-ins into a closed program for the AMD triple. */
bool prepare_for_amd(struct gpu_build *build, LLVMModuleRef module, LLVMTargetMachineRef machine);

#endif
