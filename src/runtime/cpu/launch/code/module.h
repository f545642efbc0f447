/* A CPU image that is mapped and ready to run. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_MODULE_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_MODULE_H

#include "bundle/format/bundle.h"
#include "bundle/kernel_abi.h"
#include "os/debugger.h"
#include "runtime/cpu/launch/code/elf.h"
#include "runtime/cpu/launch/code/tuning.h"

/* A kernel with its alternatives, checked, and what its launches have shown. All kernel objects made from it share it.
 */
struct loaded_kernel {
    struct abi_kernel builds[MAX_BUILDS]; /* the image's own may be longer, as the ABI grows */
    unsigned build_count;
    /* The largest of any build. */
    uint32_t lane_count;
    uint64_t private_memory_fixed, private_memory_per_item;
    unsigned scalar_build;      /* the one to start with where vectors would be nearly empty */
    unsigned spanning_build;    /* or 0: see ABI_KERNEL_SPANS */
    struct loaded_kernel *twin; /* or NULL: see ABI_KERNEL_FOR_LONE_ITEMS */
    struct tuning tunings[TUNING_CLASS_COUNT], narrow_tunings[TUNING_CLASS_COUNT];
};

struct module {
    struct elf_image image;
    const struct abi_module *contents;
    struct loaded_kernel *kernels;
    uint32_t kernel_count;
    const struct abi_kernel *destructor; /* NULL unless it is due */
    struct os_symbol_file *symbols;      /* or NULL */
};

/* Maps an image, whose bytes are not needed afterwards, and runs its constructor. Returns CL_SUCCESS, or else
 * CL_INVALID_BINARY, CL_OUT_OF_HOST_MEMORY or CL_OUT_OF_RESOURCES with *reason set to words that follow "the image". */
cl_int anycl__module_load(const void *image, size_t size, struct module *module, const char **reason);

/* The same, but none of the image's code runs, now or on unloading. */
cl_int anycl__module_check(const void *image, size_t size, struct module *module, const char **reason);

/* Runs the destructor and unmaps the image. A module that is {0} is left alone, and so it is afterwards. */
void anycl__module_unload(struct module *module);

/* For a kernel that has room, and has not been launched. It starts as {0}. */
void anycl__kernel_add_build(struct loaded_kernel *kernel, const struct abi_kernel *build);

/* NULL if the image has no such kernel. */
const struct abi_kernel *anycl__module_find_kernel(const struct module *module, const char *name);

/* The most work-items whose private memory fits, and at least 1. */
uint64_t anycl__largest_group(const struct loaded_kernel *code);

/* The bytes that an argument takes in the block. */
static inline size_t argument_size(const struct bundle_argument *argument)
{
    return argument->kind == ARGUMENT_VALUE ? argument->size : sizeof(uint64_t);
}

static inline bool kernel_has_flag(const struct loaded_kernel *kernel, enum abi_kernel_flag flag)
{
    return kernel->builds[0].flags & flag;
}

/* Whether a work-item may wait for one of an earlier group. That takes a loop. */
static inline bool kernel_may_wait(const struct loaded_kernel *kernel)
{
    return kernel_has_flag(kernel, ABI_KERNEL_OPEN_COST) && !kernel_has_flag(kernel, ABI_KERNEL_ANY_ORDER);
}

/* For what anycl__module_find_kernel has returned. */
static inline struct loaded_kernel *loaded_kernel_of(const struct abi_kernel *code)
{
    return (struct loaded_kernel *)code;
}

#endif
