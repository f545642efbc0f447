/* Contexts. Each has the one device, and every other object keeps its context alive. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_CONTEXT_H
#define ANYCL_RUNTIME_CPU_OBJECTS_CONTEXT_H

#include "runtime/core/object.h"
#include "runtime/cpu/objects/storage.h"

struct _cl_context {
    struct context_header header;
    cl_context_properties properties[5]; /* as the application gave them: two pairs at most */
    unsigned property_length;

    /* The device lock guards these. */
    struct context_destructor *destructors;
    struct shared_allocation *shared_allocations;
    void (*free_shared_allocations)(cl_context context); /* set with the first of them */
    struct storage_cache storage_cache;
};

void anycl__context_release(cl_context context, uint64_t reference);

#endif
