/* Addresses as sums, so that neighbouring accesses can be recognised however they were written. */
#ifndef ANYCL_COMPILER_ANALYSIS_ADDRESS_H
#define ANYCL_COMPILER_ANALYSIS_ADDRESS_H

#include "compiler/analysis/ir.h"

/* An operand of a getelementptr adds `offset` bytes and, unless `index` is NULL, `scale` times that value. */
struct gep_step {
    LLVMValueRef index;
    int64_t scale, offset;
};

/* `operand` counts from 1. */
struct gep_step gep_step(LLVMValueRef gep, unsigned operand);

/* Whether a getelementptr is poison unless it stays within a group's local memory. */
bool is_within_local_memory(LLVMValueRef gep);

/* Whether an instruction is a sum that cannot overflow in the given sense, as a disjoint `or` is in both. */
bool is_exact_sum(LLVMValueRef value, bool is_signed);

/* Whether `pointer` is always `distance` bytes after `origin`. */
bool constant_distance(LLVMValueRef origin, LLVMValueRef pointer, int64_t *distance);

/* base + scale * index + offset, with the index as it was before any extension. */
struct indexed_address {
    LLVMValueRef base, index;
    int64_t scale, offset;
    bool is_signed;
};

bool split_address(LLVMValueRef pointer, struct indexed_address *address);

/* Like constant_distance, provided that the origin's 32-bit index does not wrap around when `step` is added. */
bool usual_distance(LLVMValueRef origin, LLVMValueRef pointer, int64_t *distance, int64_t *step);

#endif
