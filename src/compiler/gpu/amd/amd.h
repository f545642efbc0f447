/* What the parts of the AMD back end share. */
#ifndef ANYCL_COMPILER_GPU_AMD_AMD_H
#define ANYCL_COMPILER_GPU_AMD_AMD_H

#include "compiler/gpu/back_ends.h"
#include "compiler/support/jobs.h"

/* Links and inlines the built-ins into a closed program for the AMD triple. */
bool prepare_for_amd(struct gpu_build *build, LLVMModuleRef module, LLVMTargetMachineRef machine);

/* For a closed program that has yet to get its built-ins. */
bool keep_locks_in_their_loops(LLVMModuleRef module, struct buffer *log);

struct sieve {
    struct gpu_build *build;
    LLVMModuleRef module;
    /* Called in a process of its own, in which the module has only some of its kernels. */
    bool (*compile)(const struct sieve *sieve, struct buffer *output);
};

/* Appends what the sieve makes of all the kernels that it can compile, and leaves those in the image. The log warns of
 * each of the others. It fails if there is none. */
bool compile_sound_kernels(const struct sieve *sieve, struct bundle_image *image, struct buffer *output);

#endif
