/* Kernel objects. As the specification says, only one thread at a time may set a kernel's arguments or enqueue it, and
 * an argument does not keep its memory object alive: a launch does. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_KERNEL_H
#define ANYCL_RUNTIME_CPU_LAUNCH_KERNEL_H

#include "bundle/format/bundle.h"
#include "runtime/core/object.h"
#include "runtime/cpu/launch/code/module.h"

struct argument_state {
    bool is_set;
    bool is_shared_pointer; /* to shared virtual memory, whose extent is not known */
    cl_mem memory;          /* or NULL */
    uint64_t local_size;    /* of a local pointer */
};

struct _cl_kernel {
    struct object object;
    cl_context context;
    cl_program program;                 /* attached */
    const struct abi_kernel *interface; /* the layout of the arguments */
    struct loaded_kernel *code;         /* one of these two is NULL */
    struct deferred_kernel *deferred;
    const struct bundle_kernel *signature;
    bool has_indirect_access; /* clSetKernelExecInfo has said so, once */
    char *block;              /* the arguments as a launch passes them, but for the offsets of local pointers */
    struct argument_state arguments[];
};

void anycl__kernel_release(cl_kernel kernel, uint64_t reference);

/* The code for any launch, which may take a compiler. */
cl_int anycl__kernel_code(cl_kernel kernel, struct loaded_kernel **code);

/* In work-items. It asks for no code: no kernel is deferred that has much private memory. */
static inline size_t largest_kernel_group(cl_kernel kernel)
{
    return kernel->deferred ? ABI_MAX_GROUP_SIZE : anycl__largest_group(kernel->code);
}

/* Its own variables and its local arguments, without the padding between them. */
uint64_t anycl__kernel_local_memory_size(cl_kernel kernel, const struct loaded_kernel *code);

#endif
