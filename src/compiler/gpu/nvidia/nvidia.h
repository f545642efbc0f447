/* The passes of the NVIDIA back end, in the order in which nvidia.c runs them. */
#ifndef ANYCL_COMPILER_GPU_NVIDIA_NVIDIA_H
#define ANYCL_COMPILER_GPU_NVIDIA_NVIDIA_H

#include "compiler/gpu/back_ends.h"

/* Sets options of LLVM's, which hold for the whole process. */
void raise_unrolling_limits(void);

/* A private array gets registers only if every index is a constant. This asks for the unrolling that brings that. */
void unroll_loops_over_private_arrays(LLVMModuleRef module);

/* Whether it is inline assembly that starts with that text. */
bool is_assembly(LLVMValueRef instruction, const char *start);

/* Asks for the unrolling that gives a tree or a network of shuffles constant distances. */
void unroll_loops_over_lanes(LLVMModuleRef module);

/* Where each turn loads a vector that starts one element later, as in a filter, unrolled turns share their loads. */
void unroll_sliding_windows(LLVMModuleRef module);

/* Lets neighbouring elements be loaded and stored together. */
void align_private_arrays(LLVMModuleRef module);

/* Replaces the clearing of small arrays that stay in memory with a record of what has been written. */
bool clear_arrays_lazily(LLVMModuleRef module, LLVMTargetMachineRef machine, struct buffer *log);

/* Turns large copies and clearings into calls of new functions, which remain to be inlined. */
void widen_block_copies(LLVMModuleRef module);

/* Asks once in each block which lanes are active, where each shuffle would ask for itself. */
void share_active_masks(LLVMModuleRef module);

/* Gives many loads back to the branches from which LLVM merged them. LLVM's optimiser would undo this. */
void split_merged_loads(LLVMModuleRef module);

/* Moves the addition of a value that is loaded under a condition to where the branches join. */
void unguard_sums(LLVMModuleRef module);

/* Gives kernels a second copy of their code, with wider accesses, for when their buffers are aligned. */
bool copy_for_aligned_buffers(LLVMModuleRef module, struct buffer *log);

/* Makes division of floats as quick as its stated accuracy allows. */
void relax_divisions(LLVMModuleRef module, bool flush_denormals);

/* Gives saturating conversions to the one instruction that does them, where LLVM would add three tests. */
void lower_conversions(LLVMModuleRef module);

/* Turns ordered atomics and fences, which PTX has had only since sm_70, into relaxed ones between memory barriers. */
void lower_memory_orders(LLVMModuleRef module);

/* Reads constant tables from global memory where the address is not known. Constant memory serves one address a
 * cycle to a whole warp, and holds 64 KB. */
void move_tables_to_global_memory(LLVMModuleRef module);

/* The same place as a pointer to constant memory, but in a copy in global memory. NULL where the pointer may lead to
 * anything but a variable of the program's. */
LLVMValueRef point_to_global_copy(LLVMValueRef pointer, LLVMBuilderRef builder);

/* Turns each printf into a call of the driver's vprintf. */
void lower_ptx_printf(LLVMModuleRef module);

/* Appends the PTX that NVIDIA's OpenCL driver expects, given what LLVM made for the kernels of `image`. It lacks the
 * first two lines, which state a level. */
void finish_ptx(const char *text, const struct bundle_image *image, bool with_argument_info, struct buffer *ptx);

struct ptx_level {
    uint32_t version;   /* major * 100 + minor */
    unsigned processor; /* the NN of sm_NN */
};

/* The first family in which a work-item that waits cannot hold up the others of its warp. That holds only for PTX
 * that names this family or a later one, whatever GPU it runs on. */
enum { VOLTA = 70 };

struct ptx_level oldest_ptx_level(const char *text, const struct bundle_image *image);
struct ptx_level raise_to_volta(struct ptx_level level);

/* Whether a loop reads the result of an atomic operation, as it does to take a lock. */
bool may_wait_for_other_items(LLVMModuleRef module);

/* Makes each parameter something that patches.c can find in the image. */
void lower_parameters(LLVMModuleRef module, bool is_for_cubin);

#endif
