/* The GPU back ends: one program's source in, images for one entry of -t out. docs/gpus.md describes the images. */
#ifndef ANYCL_COMPILER_GPU_GPU_H
#define ANYCL_COMPILER_GPU_GPU_H

#include "compiler/front/front.h"

struct gpu_build {
    struct source *source;
    const struct build_options *options; /* the source's */
    const char *target;                  /* a name that is_gpu_target() accepts */
    uint32_t absent_features;            /* enum device_feature: make no image that needs one of these */
    struct pool *pool;                   /* owns all that the images point to */
    struct buffer *log;

    uint32_t hidden_features;   /* gpu.c: those whose macros the source is not to see */
    bool has_narrow_arithmetic; /* nvidia/: see GPU_NARROW_ARITHMETIC */

    /* The result, best first within a target, with kernels and checksums. Start from none; free() the array. */
    struct bundle_image *images;
    size_t image_count;
};

/* Whether the name is "ptx", "spirv", "opencl-c", "amdgpu", "sm_NN" or an AMD processor that the back end knows. */
bool is_gpu_target(const char *name);

/* Makes one image for "sm_NN" (the cubin alone) and "gfxNNN", and one for each family for "amdgpu". The portable
 * targets get more where the first needs what many GPUs lack. On failure the log says why, and there are no images.
 * LLVM's GPU back ends end the process on some valid input, so call this in a process of its own. */
bool gpu_compile(struct gpu_build *build);

/* For the back ends. An image of machine code has one size, and in SPIR-V and OpenCL C the driver chooses. */
bool check_sub_group_sizes(const struct gpu_build *build, LLVMModuleRef module);

#endif
