/* Making, querying and releasing memory objects, and the calls that make buffers. */
#include "runtime/cpu/memory/memory.h"

#include "runtime/cpu/memory/shared_memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

struct memory_destructor {
    memory_callback function;
    void *user_data;
    struct memory_destructor *next;
};

static bool has_at_most_one(cl_mem_flags flags, cl_mem_flags choices)
{
    return !(flags & choices) || is_power_of_two(flags & choices);
}

cl_int anycl__memory_check_flags(cl_context context, cl_mem_flags flags)
{
    REQUIRE(context, !(flags & ~(cl_mem_flags)(MEMORY_KERNEL_ACCESS | MEMORY_HOST_ACCESS | MEMORY_HOST_POINTER)),
            CL_INVALID_VALUE, "the memory flags 0x%llx have unknown bits", (unsigned long long)flags);
    REQUIRE(context, has_at_most_one(flags, MEMORY_KERNEL_ACCESS) && has_at_most_one(flags, MEMORY_HOST_ACCESS),
            CL_INVALID_VALUE, "the memory flags 0x%llx give two kinds of access", (unsigned long long)flags);
    REQUIRE(context, !(flags & CL_MEM_USE_HOST_PTR) || has_at_most_one(flags, MEMORY_HOST_POINTER), CL_INVALID_VALUE,
            "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

static cl_int inherit_flags(cl_mem parent, cl_mem_flags *flags)
{
    REQUIRE(parent->context, !(*flags & MEMORY_HOST_POINTER), CL_INVALID_VALUE,
            "an object that shares another's data takes no host pointer flag");
    cl_mem_flags kernel = *flags & MEMORY_KERNEL_ACCESS, kernel_limit = parent->flags & MEMORY_KERNEL_ACCESS;
    cl_mem_flags host = *flags & MEMORY_HOST_ACCESS, host_limit = parent->flags & MEMORY_HOST_ACCESS;
    REQUIRE(parent->context, !kernel || !kernel_limit || kernel == kernel_limit || kernel_limit == CL_MEM_READ_WRITE,
            CL_INVALID_VALUE, "the flags give kernels an access that the parent object denies");
    REQUIRE(parent->context, !host || !host_limit || host == host_limit || host == CL_MEM_HOST_NO_ACCESS,
            CL_INVALID_VALUE, "the flags give the host an access that the parent object denies");
    *flags = (kernel ? kernel : kernel_limit) | (host ? host : host_limit) | (parent->flags & MEMORY_HOST_POINTER);
    return CL_SUCCESS;
}

cl_int anycl__memory_check_request(struct memory_request *request)
{
    cl_context context = request->context;
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE(context, !request->properties || request->properties[0] == 0, CL_INVALID_PROPERTY,
            "the device knows no memory properties");
    TRY(anycl__memory_check_flags(context, request->flags));
    bool needs_pointer = request->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (request->parent)
        TRY(inherit_flags(request->parent, &request->flags));
    REQUIRE(context, needs_pointer == (request->host_pointer != NULL), CL_INVALID_HOST_PTR,
            "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with them");
    if (request->flags == 0)
        request->flags = CL_MEM_READ_WRITE;
    return CL_SUCCESS;
}

static char *find_data(const struct memory_request *request, struct storage *storage)
{
    if (request->parent)
        return request->parent->data + request->offset;
    if (request->flags & CL_MEM_USE_HOST_PTR)
        return request->host_pointer;
    enum storage_contents contents = request->flags & CL_MEM_COPY_HOST_PTR ? STORAGE_TO_BE_FILLED : STORAGE_ZEROED;
    return anycl__storage_allocate(&request->context->storage_cache, request->size, contents, storage);
}

cl_int anycl__memory_create(const struct memory_request *request, cl_mem *created)
{
    cl_context context = request->context;
    cl_mem memory = calloc(1, sizeof *memory);
    REQUIRE_MEMORY(context, memory);
    char *data = find_data(request, &memory->storage);
    if (!data)
        free(memory);
    REQUIRE(context, data, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system has no %zu bytes to spare", request->size);

    object_start(&memory->object, OBJECT_MEMORY, APPLICATION_REFERENCE);
    object_retain(&context->header.object, DEVICE_REFERENCE);
    if (request->parent)
        object_retain(&request->parent->object, DEVICE_REFERENCE);
    memory->context = context;
    memory->type = request->type;
    memory->flags = request->flags;
    memory->has_property_list = request->properties != NULL;
    memory->data = data;
    memory->size = request->size;
    memory->parent = request->parent;
    memory->offset = request->offset;
    *created = memory;
    return CL_SUCCESS;
}

static void destroy(void *argument)
{
    cl_mem memory = argument;
    while (memory->destructors) {
        struct memory_destructor *destructor = memory->destructors;
        memory->destructors = destructor->next;
        destructor->function(memory, destructor->user_data);
        free(destructor);
    }
    while (memory->mappings) {
        struct mapping *mapping = memory->mappings;
        memory->mappings = mapping->next;
        free(mapping);
    }
    anycl__storage_free(&memory->context->storage_cache, memory->storage);
    if (memory->parent)
        anycl__memory_release(memory->parent, DEVICE_REFERENCE);
    anycl__context_release(memory->context, DEVICE_REFERENCE);
    free(memory);
}

void anycl__memory_release(cl_mem memory, uint64_t reference)
{
    if (object_release(&memory->object, reference))
        destroy(memory);
}

static bool may_call_back(cl_mem memory)
{
    while (memory && !memory->destructors)
        memory = memory->parent;
    return memory != NULL;
}

/* If the system refuses a thread, calling back from this one is better than never doing so. */
void anycl__memory_let_go(cl_mem memory, const struct callback_owner *owner)
{
    if (!object_release(&memory->object, DEVICE_REFERENCE))
        return;
    lock_device();
    bool is_deferred = may_call_back(memory) && anycl__callbacks_start();
    if (is_deferred) {
        memory->destruction = (struct callback){.call = destroy, .argument = memory, .owner = owner};
        anycl__callbacks_post(&memory->destruction);
    }
    unlock_device();
    if (!is_deferred)
        destroy(memory);
}

cl_int anycl__memory_check_host_access(cl_mem memory, unsigned access)
{
    cl_mem_flags forbidding = (access & HOST_READS ? CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS : 0) |
                              (access & HOST_WRITES ? CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS : 0);
    REQUIRE(memory->context, !(memory->flags & forbidding), CL_INVALID_OPERATION,
            "the object's CL_MEM_HOST_* flag forbids this access");
    return CL_SUCCESS;
}

static cl_int create_buffer(struct memory_request *request, cl_mem *created)
{
    TRY(anycl__memory_check_request(request));
    /* The smallest limit that a device may have needs no look at the system. */
    REQUIRE(request->context,
            request->size > 0 &&
                (request->size <= DEVICE_LEAST_MAX_ALLOCATION || request->size <= anycl__device_max_allocation()),
            CL_INVALID_BUFFER_SIZE, "a buffer has from 1 to %llu bytes, not %zu",
            (unsigned long long)anycl__device_max_allocation(), request->size);
    if (request->flags & CL_MEM_USE_HOST_PTR) {
        size_t extent = anycl__shared_memory_extent(request->context, request->host_pointer);
        REQUIRE(request->context, extent == 0 || request->size <= extent, CL_INVALID_BUFFER_SIZE,
                "the buffer has %zu bytes, and the shared memory under it only %zu", request->size, extent);
    }
    TRY(anycl__memory_create(request, created));
    if (request->flags & CL_MEM_COPY_HOST_PTR)
        memcpy((*created)->data, request->host_pointer, request->size);
    return CL_SUCCESS;
}

cl_mem CL_API_CALL anycl__cpu_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                                           cl_mem_flags flags, size_t size, void *host_pointer,
                                                           cl_int *error)
{
    struct memory_request request = {context,     properties, flags, host_pointer, .type = CL_MEM_OBJECT_BUFFER,
                                     .size = size};
    cl_mem buffer = NULL;
    cl_int status = create_buffer(&request, &buffer);
    return reply_object(buffer, status, error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_pointer,
                                             cl_int *error)
{
    return anycl__cpu_clCreateBufferWithProperties(context, NULL, flags, size, host_pointer, error);
}

static cl_int create_sub_buffer(cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region, cl_mem *created)
{
    REQUIRE(NULL, is_buffer(parent) && !parent->parent, CL_INVALID_MEM_OBJECT, "the parent must be a whole buffer");
    cl_context context = parent->context;
    REQUIRE(context, region, CL_INVALID_VALUE, "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    struct memory_request request = {context,
                                     .flags = flags,
                                     .parent = parent,
                                     .type = CL_MEM_OBJECT_BUFFER,
                                     .offset = region->origin,
                                     .size = region->size};
    TRY(anycl__memory_check_request(&request));
    REQUIRE(context, region->size > 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
    REQUIRE(context, fits_within(region->origin, region->size, parent->size), CL_INVALID_VALUE,
            "%zu bytes at offset %zu do not fit in a buffer of %zu", region->size, region->origin, parent->size);
    REQUIRE(context, region->origin % ABI_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the offset %zu is not a multiple of %d", region->origin, ABI_ALIGNMENT);
    return anycl__memory_create(&request, created);
}

cl_mem CL_API_CALL anycl__cpu_clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                                const void *region, cl_int *error)
{
    cl_mem buffer = NULL;
    cl_int status = create_sub_buffer(parent, flags, type == CL_BUFFER_CREATE_TYPE_REGION ? region : NULL, &buffer);
    return reply_object(buffer, status, error);
}

cl_int CL_API_CALL anycl__cpu_clRetainMemObject(cl_mem memory)
{
    REQUIRE_OBJECT(memory, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
    object_retain(&memory->object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseMemObject(cl_mem memory)
{
    REQUIRE_OWNED(memory, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
    anycl__memory_release(memory, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clSetMemObjectDestructorCallback(cl_mem memory, memory_callback function, void *user_data)
{
    REQUIRE_OBJECT(memory, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
    REQUIRE(memory->context, function, CL_INVALID_VALUE, "the callback is NULL");
    struct memory_destructor *destructor = malloc(sizeof *destructor);
    REQUIRE_MEMORY(memory->context, destructor);
    lock_device();
    *destructor = (struct memory_destructor){function, user_data, memory->destructors};
    memory->destructors = destructor;
    unlock_device();
    return CL_SUCCESS;
}

static cl_uint count_mappings(cl_mem memory)
{
    lock_device();
    cl_uint count = memory->map_count;
    unlock_device();
    return count;
}

cl_int CL_API_CALL anycl__cpu_clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t capacity, void *value,
                                                 size_t *size)
{
    REQUIRE_OBJECT(memory, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
    struct info_reply reply = {capacity, value, size};
    void *host_pointer = memory->flags & CL_MEM_USE_HOST_PTR ? memory->data : NULL;
    switch (name) {
    case CL_MEM_TYPE:
        return REPLY_VALUE(reply, cl_mem_object_type, memory->type);
    case CL_MEM_FLAGS:
        return REPLY_VALUE(reply, cl_mem_flags, memory->flags);
    case CL_MEM_SIZE:
        return REPLY_VALUE(reply, size_t, memory->size);
    case CL_MEM_HOST_PTR:
        return REPLY_VALUE(reply, void *, host_pointer);
    case CL_MEM_MAP_COUNT:
        return REPLY_VALUE(reply, cl_uint, count_mappings(memory));
    case CL_MEM_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&memory->object));
    case CL_MEM_CONTEXT:
        return REPLY_VALUE(reply, cl_context, memory->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return REPLY_VALUE(reply, cl_mem, memory->parent);
    case CL_MEM_OFFSET:
        return REPLY_VALUE(reply, size_t, memory->offset);
    case CL_MEM_USES_SVM_POINTER:
        return REPLY_VALUE(reply, cl_bool,
                           host_pointer && anycl__shared_memory_extent(memory->context, host_pointer) > 0);
    case CL_MEM_PROPERTIES:
        return reply_bytes(reply, &(cl_mem_properties){0}, memory->has_property_list ? sizeof(cl_mem_properties) : 0);
    }
    return anycl__refuse_query(name);
}
