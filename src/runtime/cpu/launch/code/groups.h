/* What a thread needs around it while it runs a kernel's groups: working memory, and the floating-point mode. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_GROUPS_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_GROUPS_H

#include "bundle/kernel_abi.h"
#include "os/float_mode.h"
#include "runtime/cpu/commands/workspace.h"

struct group_needs {
    uint64_t local_memory_size, private_memory_size;
    uint32_t flags; /* enum abi_kernel_flag */
    uint64_t spare_size;
};

struct group_runner {
    struct abi_worker worker;
    struct workspace *workspace;
    char *memory, *spare; /* the latter is the caller's to use, and aligned to ABI_ALIGNMENT */
    struct os_float_mode callers_mode;
};

/* Returns false if memory has run out, and then needs no anycl__groups_end. */
bool anycl__groups_begin(struct group_runner *runner, struct workspace *workspace, const struct group_needs *needs);
void anycl__groups_end(struct group_runner *runner);

#endif
