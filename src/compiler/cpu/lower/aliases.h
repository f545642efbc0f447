/* Which accesses cannot touch the same memory. */
#ifndef ANYCL_COMPILER_CPU_LOWER_ALIASES_H
#define ANYCL_COMPILER_CPU_LOWER_ALIASES_H

#include "compiler/cpu/backend.h"

/* The arguments, a bit for each, that an item function writes through and never reads through. There are none if it
 * might tell another thread of what it has written. */
uint64_t find_outputs(LLVMValueRef function);

/* Whether running a work-item twice does the same as running it once, if the launch's buffers are distinct. */
bool is_repeatable(LLVMValueRef function);

/* The bit of the argument that the access is through, or 0. */
uint64_t argument_bit(LLVMValueRef access);

/* Tells LLVM what is known. With `replaces`, it forgets what it knew from `restrict`. */
void mark_aliases(struct backend *backend, LLVMValueRef function, bool has_distinct_buffers, bool replaces);

/* For two plain accesses of a function that has been marked. */
bool are_separate(LLVMValueRef a, LLVMValueRef b);

#endif
