/* The small passes of the CPU back end, a file for each. */
#ifndef ANYCL_COMPILER_CPU_PASSES_H
#define ANYCL_COMPILER_CPU_PASSES_H

#include "compiler/cpu/backend.h"

/* retarget.c: moves the module from the neutral triple to the target, and marks its functions for inlining. */
void retarget_module(struct backend *backend);

/* constructors.c: a function that runs the program's constructors, or destructors, or NULL if it has none. */
LLVMValueRef gather_constructors(struct backend *backend);
LLVMValueRef gather_destructors(struct backend *backend);

/* division.c: after widening, leaves no division that can trap. */
void guard_divisions(struct backend *backend, LLVMValueRef function);

/* extremes.c: spells out saturating conversions, minima and maxima. */
void lower_extremes(struct backend *backend, LLVMValueRef function);

/* estimates.c: turns the calls of __anycl_rsqrt_estimate, which may have been widened, into instructions. */
void lower_estimates(struct backend *backend, LLVMValueRef function);
bool is_estimate(LLVMValueRef value);
LLVMValueRef build_wide_estimate(struct backend *backend, LLVMValueRef call, LLVMValueRef vector);
unsigned estimate_bits(const struct cpu_target *target);

/* inner_loops.c: widens the loops within one work-item. */
void vectorize_inner_loops(struct backend *backend, LLVMValueRef function);

/* print.c: turns a call of printf into one of the launch's print function. */
void lower_printf(struct backend *backend, LLVMValueRef call, LLVMValueRef launch);

/* local.c: places the local variables that the function uses from `memory` on, and returns their size. */
uint64_t place_local_variables(struct backend *backend, LLVMValueRef function, LLVMValueRef memory);
/* One thread runs a whole group, so volatile and atomic operations on local memory can be plain ones. The latter stay
 * until after widening, which must know that lanes may collide. */
void ignore_local_volatility(LLVMValueRef function);
void simplify_local_atomics(struct backend *backend, LLVMValueRef function);
bool is_unshared(LLVMValueRef access); /* it is to local memory, or to the thread's own copy of a tally */
/* What an atomicrmw leaves in memory, or NULL for an operation that OpenCL C lacks. */
LLVMValueRef build_atomic_operation(struct backend *backend, LLVMAtomicRMWBinOp operation, LLVMValueRef old,
                                    LLVMValueRef operand);

/* block_copies.c: turns memcpy, memmove and memset into loops. */
void expand_block_copies(struct backend *backend, LLVMValueRef function);

/* arithmetic.c: fuses what may be fused and then drops the fast-math flags, so that all builds round alike. */
void settle_arithmetic(struct backend *backend, LLVMValueRef function);

/* alignment.c: lets vectors lie wherever their elements can. */
void relax_alignment(struct backend *backend, LLVMValueRef function);

/* normalize.c: gives the control flow the form that the analyses need. */
void normalize_control_flow(struct backend *backend, LLVMValueRef function);

#endif
