/* What the two back ends share whose output a driver optimises: SPIR-V and OpenCL C. */
#ifndef ANYCL_COMPILER_GPU_SPIR_H
#define ANYCL_COMPILER_GPU_SPIR_H

#include "compiler/gpu/back_ends.h"

#define SPIRV_TRIPLE "spirv64-unknown-unknown"

/* How clang numbers address spaces for these targets. */
enum spirv_space { SPIRV_PRIVATE, SPIRV_GLOBAL, SPIRV_CONSTANT, SPIRV_LOCAL, SPIRV_GENERIC };

/* The parameters of clang's image types are those of OpTypeImage. */
enum { IMAGE_DIMENSIONS, IMAGE_DEPTH, IMAGE_LAYERED, IMAGE_ACCESS = 6, IMAGE_PARAMETER_COUNT };

/* No pass may bring a type or an operation that OpenCL C lacks. */
struct tidying {
    enum builtin_target builtins;
    const char *first_passes, *last_passes; /* before and after integers of 128 bits are split */
};

/* Links and inlines, evaluates constructors, and runs the passes. */
bool tidy_for_driver(LLVMModuleRef module, const struct tidying *tidying, struct buffer *log);

/* Calls `compile` for a device with every feature. It then calls it without each combination of the groups of features
 * that the first image depends on, so that a device finds the fullest image that it can take first. A
 * group may include an earlier one. */
bool compile_for_lesser_devices_too(struct gpu_build *build, LLVMContextRef context, const uint32_t *groups,
                                    size_t group_count,
                                    bool (*compile)(struct gpu_build *, uint32_t absent_features, LLVMContextRef));

/* wide_integers.c */

bool is_wide(LLVMTypeRef type);
LLVMValueRef wide_constant_as_pair(LLVMValueRef constant);
bool split_wide_integers(LLVMModuleRef module, LLVMTargetMachineRef machine, struct buffer *log);

#endif
