/* What the back ends offer to gpu.c, and the steps that they share. */
#ifndef ANYCL_COMPILER_GPU_BACK_ENDS_H
#define ANYCL_COMPILER_GPU_BACK_ENDS_H

#include "compiler/editing/editing.h"
#include "compiler/gpu/gpu.h"
#include "compiler/library/library.h"
#include "compiler/support/llvm.h"
#include "os/ascii.h"

bool compile_for_nvidia(struct gpu_build *build, LLVMContextRef context);
bool compile_for_spirv(struct gpu_build *build, LLVMContextRef context);
bool deliver_given_module(struct gpu_build *build, LLVMContextRef context);
bool compile_for_opencl_c(struct gpu_build *build, LLVMContextRef context);
bool compile_for_amd(struct gpu_build *build, LLVMContextRef context);

bool is_amd_processor(const char *name);

/* Runs the front end and sets the kernels of `image`. Returns NULL on failure. */
LLVMModuleRef read_program(struct gpu_build *build, const struct front_target *target, LLVMContextRef context,
                           struct bundle_image *image);

/* Adds to the build's result a copy of `image` that holds a copy of `code`. */
void deliver_image(struct gpu_build *build, const struct bundle_image *image, const struct buffer *code);

/* Leaves the kernels as all that is visible from outside, and removes what they cannot reach. Destructors of
 * program-scope objects go too, since no driver would run them. */
bool close_program(LLVMModuleRef module, struct buffer *log);

/* Links the built-ins and tells them the build options. Fails if the program uses something that is still missing. */
bool add_builtins(struct gpu_build *build, LLVMModuleRef module, enum builtin_target target);

/* Inlines every function that is not marked `noinline`, unless that would make a kernel huge. `promotion` is the pass
 * that puts variables in registers. */
bool inline_functions(LLVMModuleRef module, const char *promotion, struct buffer *log);

/* -O3 without the last step, which turns tables of pointers into tables of offsets that no GPU back end can read. */
#define OPTIMIZING_PASSES "lto-pre-link<O3>"

/* Takes that mark from every function defined so far. */
void ignore_noinline(LLVMModuleRef module);

/* No driver runs constructors, so this fails if the optimiser has not worked out the effect of each. */
bool check_constructors(LLVMModuleRef module, struct buffer *log);

/* Replaces the implicit clearing of small arrays with a record of what has been written. Returns whether there was any,
 * and that record is then in variables for mem2reg. */
bool track_written_elements(LLVMModuleRef module);

/* Gives neutral names to all but the kernels and what they import. */
void hide_names(LLVMModuleRef module);

/* A scalar counts as a vector of one lane. */
static inline LLVMTypeRef lane_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static inline unsigned lane_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

/* Such as "restrict const", as drivers read them. */
const char *qualifier_names(const struct bundle_argument *argument);

/* What a local buffer is aligned to at least, since kernels often view one through a pointer to a vector. */
enum { LOCAL_ALIGNMENT = 16 };

/* How OpenCL C encodes a sampler. */
enum { SAMPLER_NORMALIZED = 0x1, SAMPLER_ADDRESS_MASK = 0xE, SAMPLER_LINEAR = 0x20, SAMPLER_VALUES = 0x40 };

#endif
