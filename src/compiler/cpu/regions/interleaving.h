/* Lays a private array out so that an access with a uniform index is contiguous across a vector. */
#ifndef ANYCL_COMPILER_CPU_REGIONS_INTERLEAVING_H
#define ANYCL_COMPILER_CPU_REGIONS_INTERLEAVING_H

#include "compiler/cpu/backend.h"

/* Where one work-item's private memory is, in a function with an item function's parameters. */
struct area {
    LLVMValueRef memory, capacity, place;
};

struct area area_of(LLVMValueRef function, bool is_context);

/* Of this work-item's block of `size` bytes, which would be at `offset` if it were alone. */
LLVMValueRef build_block_address(struct backend *backend, struct area area, LLVMValueRef offset, uint64_t size);

/* Interleaves the array, together with all that the same pointers may point to, if their uses allow.
 * `offsets` maps each array to a constant, its place in the area. `seen` gains the arrays, whatever the outcome. */
void interleave_array(struct backend *backend, LLVMValueRef array, bool is_context, const struct map *offsets,
                      struct map *seen);

#endif
