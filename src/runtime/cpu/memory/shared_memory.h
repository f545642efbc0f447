/* Shared virtual memory. Kernels run in the application's address space, so all of its memory is shared already. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_SHARED_MEMORY_H
#define ANYCL_RUNTIME_CPU_MEMORY_SHARED_MEMORY_H

#include "runtime/core/object.h"

struct shared_block {
    void *start;
    size_t size;
    /* These are 0 for a block from clSVMAlloc. */
    cl_unified_shared_memory_type_intel type;
    cl_mem_alloc_flags_intel flags;
    cl_device_id device;
};

/* Checks the block's size and the alignment, and sets its start. clSVMFree frees it. */
cl_int anycl__shared_memory_allocate(cl_context context, cl_uint alignment, struct shared_block *block);

/* The block that holds the address, or {0}. Hold no lock. */
struct shared_block anycl__shared_memory_find(cl_context context, const void *address);

/* Calls `visit` on each of the context's blocks, under the device lock. Hold no lock. */
typedef void block_visitor(const struct shared_block *block, void *state);
void anycl__shared_memory_visit(cl_context context, block_visitor *visit, void *state);

/* The bytes from the address to the end of its block, or 0 if it is in none. Hold no lock. */
size_t anycl__shared_memory_extent(cl_context context, const void *address);

#endif
