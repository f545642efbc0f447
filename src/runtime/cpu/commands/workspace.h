/* Local and private memory for a thread that runs groups, kept from one launch to the next. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_WORKSPACE_H
#define ANYCL_RUNTIME_CPU_COMMANDS_WORKSPACE_H

#include <stdatomic.h>
#include <stddef.h>

/* Holds at most one idle block. It starts as {0}, and threads may share it. */
struct workspace {
    struct workspace_block *_Atomic idle;
};

/* For the application's threads. Each of the device's workers has its own. */
extern struct workspace anycl__common_workspace;

/* Returns at least `size` bytes aligned to ABI_ALIGNMENT, or NULL. */
void *anycl__workspace_borrow(struct workspace *workspace, size_t size);
void anycl__workspace_return(struct workspace *workspace, void *memory);

#endif
