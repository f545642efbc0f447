/* Allocates and frees shared virtual memory. */
#include "runtime/cpu/memory/shared_memory.h"

#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

enum { LARGEST_ALIGNMENT = 64 << 10 };

/* Lies just before the application's bytes. The device lock guards the links. */
struct shared_allocation {
    struct shared_allocation *next, **link;
    struct storage storage;
    size_t size;
};

static cl_int check_allocation(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    cl_svm_mem_flags access = flags & MEMORY_KERNEL_ACCESS, sharing = flags & ~access;
    REQUIRE(context,
            (!access || is_power_of_two(access)) &&
                (!sharing || (sharing & ~(cl_svm_mem_flags)CL_MEM_SVM_ATOMICS) == CL_MEM_SVM_FINE_GRAIN_BUFFER),
            CL_INVALID_VALUE, "the flags 0x%llx are unknown or do not go together", (unsigned long long)flags);
    REQUIRE(context, size > 0 && size <= anycl__device_max_allocation(), CL_INVALID_BUFFER_SIZE,
            "an allocation has from 1 to %llu bytes, not %zu", (unsigned long long)anycl__device_max_allocation(),
            size);
    REQUIRE(context, alignment == 0 || (is_power_of_two(alignment) && alignment <= LARGEST_ALIGNMENT), CL_INVALID_VALUE,
            "the alignment %u is not a power of two up to %d", alignment, LARGEST_ALIGNMENT);
    return CL_SUCCESS;
}

static void free_allocation(cl_context context, void *pointer)
{
    if (!pointer)
        return;
    struct shared_allocation *allocation = (struct shared_allocation *)pointer - 1;
    lock_device();
    *allocation->link = allocation->next;
    if (allocation->next)
        allocation->next->link = allocation->link;
    unlock_device();
    anycl__storage_free(&context->storage_cache, allocation->storage);
}

static void free_all(cl_context context)
{
    while (context->shared_allocations)
        free_allocation(context, context->shared_allocations + 1);
}

void *CL_API_CALL anycl__cpu_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (check_allocation(context, flags, size, alignment) != CL_SUCCESS)
        return NULL;
    size_t lead = larger(alignment, ABI_ALIGNMENT);
    struct storage storage;
    char *block = anycl__storage_allocate(&context->storage_cache, lead + size, STORAGE_ZEROED, &storage);
    if (!block)
        return NULL;
    struct shared_allocation *allocation = (struct shared_allocation *)align_pointer(block + 1, lead) - 1;

    lock_device();
    *allocation = (struct shared_allocation){context->shared_allocations, &context->shared_allocations, storage, size};
    if (allocation->next)
        allocation->next->link = &allocation->next;
    context->shared_allocations = allocation;
    context->free_shared_allocations = free_all;
    unlock_device();
    return allocation + 1;
}

void CL_API_CALL anycl__cpu_clSVMFree(cl_context context, void *pointer)
{
    if (is_object(context, OBJECT_CONTEXT))
        free_allocation(context, pointer);
}

size_t anycl__shared_memory_extent(cl_context context, const void *address)
{
    lock_device();
    const struct shared_allocation *allocation = context->shared_allocations;
    while (allocation && (uintptr_t)address - (uintptr_t)(allocation + 1) >= allocation->size)
        allocation = allocation->next;
    size_t extent = allocation ? (uintptr_t)(allocation + 1) + allocation->size - (uintptr_t)address : 0;
    unlock_device();
    return extent;
}
