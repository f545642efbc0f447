/* Memory objects: what buffers and images have in common. There is one copy of the data, which kernels, commands and
 * mappings all use in place. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_MEMORY_H
#define ANYCL_RUNTIME_CPU_MEMORY_MEMORY_H

#include "bundle/kernel_abi.h"
#include "runtime/core/object.h"
#include "runtime/cpu/objects/callbacks.h"
#include "runtime/cpu/objects/storage.h"

#define MEMORY_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define MEMORY_HOST_ACCESS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define MEMORY_HOST_POINTER (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    bool has_property_list; /* the application gave one, which can only be empty */
    char *data;
    size_t size;
    struct storage storage; /* none if the data is the application's or a parent's */
    cl_mem parent;          /* retained */
    size_t offset;          /* of a sub-buffer in its parent */
    struct abi_image image;

    /* The device lock guards these. */
    struct mapping *mappings;
    cl_uint map_count;
    struct memory_destructor *destructors;
    struct callback destruction;
};

/* A pointer that a map call has handed out. */
struct mapping {
    void *pointer;
    struct mapping *next;
};

/* What the calls that create a memory object have in common. */
struct memory_request {
    cl_context context;
    const cl_mem_properties *properties;
    cl_mem_flags flags;
    void *host_pointer;
    cl_mem parent;
    cl_mem_object_type type;
    size_t offset, size;
};

enum host_access { HOST_READS = 1 << 0, HOST_WRITES = 1 << 1 };

static inline bool is_buffer(cl_mem memory)
{
    return is_object(memory, OBJECT_MEMORY) && memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool is_image(cl_mem memory)
{
    return is_object(memory, OBJECT_MEMORY) && memory->type != CL_MEM_OBJECT_BUFFER;
}

cl_int anycl__memory_check_flags(cl_context context, cl_mem_flags flags);

/* Checks the context, properties, flags and host pointer, and adds the flags that a parent passes down. */
cl_int anycl__memory_check_request(struct memory_request *request);

/* Makes the object of a checked request. The caller copies the data of CL_MEM_COPY_HOST_PTR. */
cl_int anycl__memory_create(const struct memory_request *request, cl_mem *created);

void anycl__memory_release(cl_mem memory, uint64_t reference);

/* Drops the reference that a command has held. Destructor callbacks run on the device's thread, for `owner`. */
void anycl__memory_let_go(cl_mem memory, const struct callback_owner *owner);

/* `access` is of enum host_access. */
cl_int anycl__memory_check_host_access(cl_mem memory, unsigned access);

#endif
