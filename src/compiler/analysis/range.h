/* Bounds on an integer that follow from how it is computed. */
#ifndef ANYCL_COMPILER_ANALYSIS_RANGE_H
#define ANYCL_COMPILER_ANALYSIS_RANGE_H

#include "compiler/analysis/ir.h"

/* Both ends belong to it. */
struct range {
    uint64_t least, greatest;
};

/* Of the value as an unsigned number, wherever it is not poison. It has at most 64 bits. */
struct range range_of(LLVMValueRef value);

/* Whether the low 32 bits of an operation's result follow from those of its two operands. */
bool keeps_low_bits(LLVMValueRef value);

#endif
