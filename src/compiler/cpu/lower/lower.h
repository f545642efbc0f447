/* What this folder offers besides its passes. */
#ifndef ANYCL_COMPILER_CPU_LOWER_LOWER_H
#define ANYCL_COMPILER_CPU_LOWER_LOWER_H

#include "compiler/cpu/passes.h"

#define USER_FUNCTION_MARK MARK_PREFIX "user"
#define PRINTER_MARK MARK_PREFIX "printer"   /* it stands for one call of printf */
#define NOINLINE_MARK MARK_PREFIX "noinline" /* the author asked for that */
#define ALWAYS_INLINE_MARK MARK_PREFIX "always-inline"

/* subroutines.c: whether the function's parameters and result are small enough to pass as values. */
bool can_be_subroutine(LLVMValueRef function);

/* subroutines.c: the callee if it is a built-in subroutine that all kernels share, or NULL. */
LLVMValueRef called_shared(LLVMValueRef value);

/* constructors.c: a function that runs the program's constructors, or destructors, or NULL if it has none. */
LLVMValueRef gather_constructors(struct backend *backend);
LLVMValueRef gather_destructors(struct backend *backend);

/* estimates.c: the form of a call of an estimate for a vector, and how many of its bits are right. */
unsigned estimate_bits(const struct cpu_target *target);

/* print.c: turns a call of printf into one of the launch's print function. */
void lower_printf(struct backend *backend, LLVMValueRef call, LLVMValueRef launch);

bool mentions_local_variable(LLVMValueRef value); /* local.c */

/* local.c: whether the access is to local memory, or to the thread's own copy of a buffer. One thread runs a whole
 * group, so such atomic operations become plain ones after widening, which must know that lanes may collide. */
bool is_unshared(LLVMValueRef access);

/* local.c: what an atomicrmw leaves in memory, or NULL for an operation that OpenCL C lacks. */
LLVMValueRef build_atomic_operation(struct backend *backend, LLVMAtomicRMWBinOp operation, LLVMValueRef old,
                                    LLVMValueRef operand);

/* local.c: replaces an atomic update with a load and a store, if OpenCL C has its operation. */
void make_update_plain(struct backend *backend, LLVMValueRef atomic);

/* kernels.c: offers `change` a copy of each ordinary kernel, and keeps those for which it returns true. Such a twin
 * follows its kernel in the list, or else replaces it. */
typedef bool twin_maker(struct backend *backend, struct kernel *twin);
void add_twins(struct backend *backend, twin_maker *change, bool replaces);

/* normalize.c: gives the control flow the form that the analyses need. */
void normalize_control_flow(struct backend *backend, LLVMValueRef function);

#endif
