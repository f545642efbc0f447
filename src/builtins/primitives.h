/* What the CPU back end provides to the built-ins. These functions have no bodies: the back end replaces their calls.
 * Everything else that a kernel may call is OpenCL C, from this folder or from libclc. */
#ifndef ANYCL_BUILTINS_PRIMITIVES_H
#define ANYCL_BUILTINS_PRIMITIVES_H

#define PRIMITIVE_QUERY __attribute__((const))

/* `dimension` must be a literal 0, 1 or 2. */
PRIMITIVE_QUERY ulong __anycl_global_id(uint dimension);
PRIMITIVE_QUERY ulong __anycl_local_id(uint dimension);
PRIMITIVE_QUERY ulong __anycl_group_id(uint dimension);
PRIMITIVE_QUERY ulong __anycl_global_size(uint dimension);
PRIMITIVE_QUERY ulong __anycl_local_size(uint dimension);
PRIMITIVE_QUERY ulong __anycl_enqueued_local_size(uint dimension);
PRIMITIVE_QUERY ulong __anycl_group_count(uint dimension);
PRIMITIVE_QUERY ulong __anycl_global_offset(uint dimension);
PRIMITIVE_QUERY uint __anycl_work_dim(void);

__attribute__((convergent)) void __anycl_barrier(void);

/* Room for work-group collectives: ABI_MAX_GROUP_SIZE + 16 values of 8 bytes, shared by the group. */
PRIMITIVE_QUERY local void *__anycl_collective_memory(void);

/* Which memory a generic pointer leads to. If neither, it is global. */
PRIMITIVE_QUERY int __anycl_is_local(ulong address);
PRIMITIVE_QUERY int __anycl_is_private(ulong address);

/* Roughly 1 / sqrt(x), where __anycl_estimate_bits() is not 0. With fewer than 14, a subnormal counts as 0. */
PRIMITIVE_QUERY float __anycl_rsqrt_estimate(float x);
PRIMITIVE_QUERY double __anycl_rsqrt_estimate_double(double x); /* only with 14 bits */

/* x 2^floor(y), and x - floor(x), which is 0 for an infinity. Only where __anycl_has_scaling(). An infinite y makes 0
 * or infinity of a NaN too. */
PRIMITIVE_QUERY float __anycl_scale(float x, float y);
PRIMITIVE_QUERY double __anycl_scale_double(double x, double y);
PRIMITIVE_QUERY float __anycl_fraction(float x);

/* The dot product of the bytes of two words, each of them unsigned or signed. */
PRIMITIVE_QUERY int __anycl_dot_uu(uint a, uint b);
PRIMITIVE_QUERY int __anycl_dot_us(uint a, uint b);
PRIMITIVE_QUERY int __anycl_dot_ss(uint a, uint b);

/* Constants of the target, folded before any optimisation. */
PRIMITIVE_QUERY int __anycl_has_fma(void);      /* llvm.fma is one instruction */
PRIMITIVE_QUERY int __anycl_has_rounding(void); /* so are llvm.floor, ceil, trunc and rint */
PRIMITIVE_QUERY int __anycl_has_scaling(void);
PRIMITIVE_QUERY int __anycl_estimate_bits(void); /* the correct bits of an estimate */

#endif
