/* Allocates, frees and describes unified shared memory. */
#include "runtime/cpu/memory/unified_memory.h"

#include "runtime/cpu/memory/shared_memory.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

enum { PLACEMENTS = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL };

static cl_int read_properties(cl_context context, const cl_mem_properties_intel *properties, struct shared_block *block)
{
    if (!properties || !properties[0])
        return CL_SUCCESS;
    REQUIRE(context, properties[0] == CL_MEM_ALLOC_FLAGS_INTEL && !properties[2], CL_INVALID_PROPERTY,
            "the only property of an allocation is CL_MEM_ALLOC_FLAGS_INTEL, given once");
    cl_mem_alloc_flags_intel known =
        CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (block->type == CL_MEM_TYPE_SHARED_INTEL ? PLACEMENTS : 0);
    block->flags = properties[1];
    REQUIRE(context, !(block->flags & ~known) && (block->flags & PLACEMENTS) != PLACEMENTS, CL_INVALID_PROPERTY,
            "the flags 0x%llx are unknown, or do not suit this kind of allocation", (unsigned long long)block->flags);
    return CL_SUCCESS;
}

static cl_int allocate(cl_context context, const cl_mem_properties_intel *properties, cl_uint alignment,
                       struct shared_block *block)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    if (block->device || block->type == CL_MEM_TYPE_DEVICE_INTEL)
        REQUIRE_DEVICE(context, block->device);
    TRY(read_properties(context, properties, block));
    return anycl__shared_memory_allocate(context, alignment, block);
}

static void *hand_out(cl_context context, const cl_mem_properties_intel *properties, cl_uint alignment,
                      struct shared_block block, cl_int *error)
{
    cl_int status = allocate(context, properties, alignment, &block);
    return reply_object(block.start, status, error);
}

void *CL_API_CALL anycl__cpu_clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                                                 size_t size, cl_uint alignment, cl_int *error)
{
    struct shared_block block = {.size = size, .type = CL_MEM_TYPE_HOST_INTEL};
    return hand_out(context, properties, alignment, block, error);
}

void *CL_API_CALL anycl__cpu_clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                                                   const cl_mem_properties_intel *properties, size_t size,
                                                   cl_uint alignment, cl_int *error)
{
    struct shared_block block = {.size = size, .type = CL_MEM_TYPE_DEVICE_INTEL, .device = device};
    return hand_out(context, properties, alignment, block, error);
}

void *CL_API_CALL anycl__cpu_clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                                                   const cl_mem_properties_intel *properties, size_t size,
                                                   cl_uint alignment, cl_int *error)
{
    struct shared_block block = {.size = size, .type = CL_MEM_TYPE_SHARED_INTEL, .device = device};
    return hand_out(context, properties, alignment, block, error);
}

static struct shared_block find_unified(cl_context context, const void *pointer)
{
    struct shared_block block = anycl__shared_memory_find(context, pointer);
    return block.type ? block : (struct shared_block){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
}

cl_int anycl__check_unified_allocation(cl_context context, const void *pointer)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE(context, !pointer || find_unified(context, pointer).start == pointer, CL_INVALID_VALUE,
            "the pointer is not the start of an allocation of unified shared memory in this context");
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clMemFreeINTEL(cl_context context, void *pointer)
{
    TRY(anycl__check_unified_allocation(context, pointer));
    anycl__cpu_clSVMFree(context, pointer);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetMemAllocInfoINTEL(cl_context context, const void *pointer, cl_mem_info_intel name,
                                                     size_t capacity, void *value, size_t *size)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    struct info_reply reply = {capacity, value, size};
    struct shared_block block = find_unified(context, pointer);
    switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return REPLY_VALUE(reply, cl_unified_shared_memory_type_intel, block.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return REPLY_VALUE(reply, void *, block.start);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return REPLY_VALUE(reply, size_t, block.size);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return REPLY_VALUE(reply, cl_device_id, block.device);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return REPLY_VALUE(reply, cl_mem_alloc_flags_intel, block.flags);
    }
    return anycl__refuse_query(name);
}
