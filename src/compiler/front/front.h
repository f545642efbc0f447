/* The front end: a program's source in, clang's module for one triple out. */
#ifndef ANYCL_COMPILER_FRONT_FRONT_H
#define ANYCL_COMPILER_FRONT_FRONT_H

#include "bundle/format/bundle.h"
#include "bundle/source/options.h"

#include <llvm-c/Types.h>

/* A program's text, headers and options: see source.h. */
struct source;

/* Among absent features: integer dot products, bit operations and float atomics, which no image needs of a device. */
enum { ARITHMETIC_EXTENSIONS = 1 << 30 };

/* The front end states the language, the user's options and the CPU device's features less those that are absent. */
struct front_target {
    const char *triple;
    const char *cpu;          /* or NULL */
    uint32_t absent_features; /* enum device_feature */
    bool is_gpu;
    /* NULL, or more arguments for `clang -cc1`, ending with NULL. They come after the front end's own and before the
     * user's, so "-cl-ext=-cl_khr_depth_images", "-D", "-U" and "-target-feature" all take effect. */
    const char *const *arguments;
};

/* The neutral target from which every CPU image is made. */
extern const struct front_target front_cpu_target;

/* Returns a module in `context` as clang makes it for -O2 before any pass has run, or NULL. Messages go to `log`.
 * Kernels have a kernel calling convention and the kernel_arg_* metadata, and built-ins are declared under the
 * names that libclc has for the triple, in C++ too. Only kernels have external linkage.
 * Without FEATURE_DOUBLE or FEATURE_HALF, kernels that need it are left out. */
LLVMModuleRef front_compile(struct source *source, const struct front_target *target, LLVMContextRef context,
                            struct buffer *log);

/* front_compile in two steps, between which modules may be stored and linked. */
bool front_run_clang(struct source *source, const struct front_target *target, struct buffer *bitcode,
                     struct buffer *log);
LLVMModuleRef front_read_module(const struct buffer *bitcode, LLVMContextRef context, struct buffer *log);

/* Hides all but the kernels, and drops the functions that nothing uses. Reading a module does this too. */
void front_finish_module(LLVMModuleRef module);

/* Sets what an image of this target assumes of devices' macros. The result points into `pool`. */
void find_assumptions(const struct source *source, const struct front_target *target, struct pool *pool,
                      struct bundle_image *image);

/* Whether the code depends on a macro of one of these features being defined. */
bool assumes_feature(const struct bundle_image *image, uint32_t features);

bool is_kernel(LLVMValueRef function);

/* Whether every kernel is within the limit on its size. */
bool check_kernel_sizes(LLVMModuleRef module, struct buffer *log);

bool uses_sub_groups(LLVMModuleRef module);

/* FEATURE_DOUBLE, FEATURE_HALF and FEATURE_SUB_GROUPS, if a kernel can reach such a value or built-in through any
 * function or variable. */
uint32_t find_optional_features(LLVMValueRef kernel);

/* Removes the kernels that have one of these types, and whatever is then unused. */
bool remove_kernels_with(LLVMModuleRef module, uint32_t types, struct buffer *log);

/* Sets the image's kernels from a module of front_compile, in the module's order. The result points into `pool`. */
void read_signatures(LLVMModuleRef module, bool with_argument_info, struct pool *pool, struct bundle_image *image);

/* The size that the kernel requires of its sub-groups, or else `usual`. */
unsigned sub_group_size_of(LLVMValueRef kernel, unsigned usual);

#endif
