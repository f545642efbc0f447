/* Allocates and frees shared virtual memory. */
#include "runtime/cpu/memory/shared_memory.h"

#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

enum { LARGEST_ALIGNMENT = 64 << 10 };

/* Lies just before the application's bytes. A context's allocations form a treap: a search tree by address, and a heap
 * by a hash of the address, which keeps it shallow. The device lock guards the links. */
struct shared_allocation {
    struct shared_allocation *lower, *higher;
    struct storage storage;
    struct shared_block block;
};
_Static_assert(sizeof(struct shared_allocation) <= ABI_ALIGNMENT, "it fits in the least lead");

static uint64_t priority(const struct shared_allocation *allocation)
{
    uint64_t bits = (uintptr_t)allocation * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static struct shared_allocation **link_towards(struct shared_allocation *allocation, const void *address)
{
    return (uintptr_t)address < (uintptr_t)allocation ? &allocation->lower : &allocation->higher;
}

/* The link to the allocation that holds the address, or else an empty one. */
static struct shared_allocation **find_link(cl_context context, const void *address)
{
    struct shared_allocation **link = &context->shared_allocations;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->block.start >= (*link)->block.size)
        link = link_towards(*link, address);
    return link;
}

/* Splits the tree that `added` displaces into its two sides. */
static void insert_allocation(struct shared_allocation **link, struct shared_allocation *added)
{
    while (*link && priority(*link) > priority(added))
        link = link_towards(*link, added);
    struct shared_allocation *rest = *link, **lower = &added->lower, **higher = &added->higher;
    *link = added;
    while (rest) {
        struct shared_allocation **next = link_towards(rest, added), ***side = next == &rest->higher ? &lower : &higher;
        **side = rest;
        *side = next;
        rest = *next;
    }
    *lower = *higher = NULL;
}

/* Merges its two sides in its place. */
static void remove_allocation(struct shared_allocation **link)
{
    struct shared_allocation *lower = (*link)->lower, *higher = (*link)->higher;
    while (lower && higher) {
        if (priority(lower) > priority(higher)) {
            *link = lower;
            link = &lower->higher;
            lower = *link;
        } else {
            *link = higher;
            link = &higher->lower;
            higher = *link;
        }
    }
    *link = lower ? lower : higher;
}

static cl_int check_flags(cl_context context, cl_svm_mem_flags flags)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    cl_svm_mem_flags access = flags & MEMORY_KERNEL_ACCESS, sharing = flags & ~access;
    REQUIRE(context,
            (!access || is_power_of_two(access)) &&
                (!sharing || (sharing & ~(cl_svm_mem_flags)CL_MEM_SVM_ATOMICS) == CL_MEM_SVM_FINE_GRAIN_BUFFER),
            CL_INVALID_VALUE, "the flags 0x%llx are unknown or do not go together", (unsigned long long)flags);
    return CL_SUCCESS;
}

static cl_int check_size(cl_context context, size_t size, cl_uint alignment)
{
    REQUIRE(context, size > 0 && size <= anycl__device_max_allocation(), CL_INVALID_BUFFER_SIZE,
            "an allocation has from 1 to %llu bytes, not %zu", (unsigned long long)anycl__device_max_allocation(),
            size);
    REQUIRE(context, alignment == 0 || (is_power_of_two(alignment) && alignment <= LARGEST_ALIGNMENT), CL_INVALID_VALUE,
            "the alignment %u is not a power of two up to %d", alignment, LARGEST_ALIGNMENT);
    return CL_SUCCESS;
}

static void free_allocation(cl_context context, void *pointer)
{
    lock_device();
    struct shared_allocation **link = find_link(context, pointer);
    struct shared_allocation *allocation = *link && (*link)->block.start == pointer ? *link : NULL;
    if (allocation)
        remove_allocation(link);
    unlock_device();
    if (allocation)
        anycl__storage_free(&context->storage_cache, allocation->storage);
}

static void free_all(cl_context context)
{
    while (context->shared_allocations)
        free_allocation(context, context->shared_allocations + 1);
}

cl_int anycl__shared_memory_allocate(cl_context context, cl_uint alignment, struct shared_block *block)
{
    TRY(check_size(context, block->size, alignment));
    size_t lead = larger(alignment, ABI_ALIGNMENT);
    struct storage storage;
    char *bytes = anycl__storage_allocate(&context->storage_cache, lead + block->size, STORAGE_ZEROED, &storage);
    REQUIRE_MEMORY(context, bytes);
    block->start = align_pointer(bytes + 1, lead);
    struct shared_allocation *allocation = (struct shared_allocation *)block->start - 1;
    *allocation = (struct shared_allocation){.storage = storage, .block = *block};

    lock_device();
    insert_allocation(&context->shared_allocations, allocation);
    context->free_shared_allocations = free_all;
    unlock_device();
    return CL_SUCCESS;
}

void *CL_API_CALL anycl__cpu_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct shared_block block = {.size = size};
    if (check_flags(context, flags) == CL_SUCCESS)
        anycl__shared_memory_allocate(context, alignment, &block);
    return block.start;
}

void CL_API_CALL anycl__cpu_clSVMFree(cl_context context, void *pointer)
{
    if (is_object(context, OBJECT_CONTEXT))
        free_allocation(context, pointer);
}

struct shared_block anycl__shared_memory_find(cl_context context, const void *address)
{
    lock_device();
    const struct shared_allocation *allocation = *find_link(context, address);
    struct shared_block block = allocation ? allocation->block : (struct shared_block){0};
    unlock_device();
    return block;
}

size_t anycl__shared_memory_extent(cl_context context, const void *address)
{
    struct shared_block block = anycl__shared_memory_find(context, address);
    return block.start ? (uintptr_t)block.start + block.size - (uintptr_t)address : 0;
}

static void visit_tree(const struct shared_allocation *root, block_visitor *visit, void *state)
{
    for (; root; root = root->higher) {
        visit_tree(root->lower, visit, state);
        visit(&root->block, state);
    }
}

void anycl__shared_memory_visit(cl_context context, block_visitor *visit, void *state)
{
    lock_device();
    visit_tree(context->shared_allocations, visit, state);
    unlock_device();
}
