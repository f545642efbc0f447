/* Copies the part of a function that can be reached from one block into a new function of the same type. */
#ifndef ANYCL_COMPILER_CPU_COPY_H
#define ANYCL_COMPILER_CPU_COPY_H

#include "compiler/cpu/backend.h"

struct copy {
    struct backend *backend;
    LLVMValueRef function;
    struct map values; /* from the original's values and blocks */
};

/* The copy has an entry block of its own, with no terminator yet and with the builder in it. Apart from allocas, the
 * copied blocks may use no instruction from outside them. */
struct copy begin_copy(struct backend *backend, LLVMBasicBlockRef start);

/* Adds the blocks to a copy that the caller has begun. A phi that it has mapped to a constant or a parameter is left
 * out. */
void copy_blocks(struct copy *copy, const LLVMBasicBlockRef *blocks, size_t count);

/* Constants stand for themselves, and an alloca is copied when first asked for. */
LLVMValueRef copied_value(struct copy *copy, LLVMValueRef value);

/* NULL if the block was not reached. */
LLVMBasicBlockRef copied_block(const struct copy *copy, LLVMBasicBlockRef block);

LLVMValueRef copy_function(struct backend *backend, LLVMValueRef function);

#endif
