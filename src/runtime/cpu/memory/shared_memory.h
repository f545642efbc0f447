/* Shared virtual memory. Kernels run in the application's address space, so all of its memory is shared already. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_SHARED_MEMORY_H
#define ANYCL_RUNTIME_CPU_MEMORY_SHARED_MEMORY_H

#include "runtime/core/object.h"

/* The bytes from the address to the end of its block from clSVMAlloc, or 0 if it is in none. Hold no lock. */
size_t anycl__shared_memory_extent(cl_context context, const void *address);

#endif
