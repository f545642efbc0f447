/* A cache of one block of working memory. */
#include "runtime/cpu/commands/workspace.h"

#include "bundle/kernel_abi.h"
#include "os/memory.h"
#include "runtime/cpu/objects/arithmetic.h"

enum {
    BLOCK_GRANULE = 16 << 10,
    LARGEST_KEPT_BLOCK = 64 << 20 /* one greedy kernel should not cost the process its memory for good */
};

struct workspace_block {
    _Alignas(ABI_ALIGNMENT) size_t size; /* of the memory that follows */
};

struct workspace anycl__common_workspace;

void *anycl__workspace_borrow(struct workspace *workspace, size_t size)
{
    struct workspace_block *block = atomic_exchange(&workspace->idle, NULL);
    if (block && block->size >= size)
        return block + 1;

    anycl__aligned_free(block);
    size = align_up(size, BLOCK_GRANULE);
    block = anycl__aligned_allocate(sizeof *block + size, ABI_ALIGNMENT);
    if (!block)
        return NULL;
    block->size = size;
    return block + 1;
}

void anycl__workspace_return(struct workspace *workspace, void *memory)
{
    struct workspace_block *block = (struct workspace_block *)memory - 1;
    if (block->size <= LARGEST_KEPT_BLOCK)
        block = atomic_exchange(&workspace->idle, block);
    anycl__aligned_free(block);
}
