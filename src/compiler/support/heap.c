/* LLVM makes and frees millions of small objects, and glibc spends a tenth of a build on merging their blocks and
 * splitting them again. So `delete` keeps a small block for the next `new` of that size. The operators are hidden, and
 * serve only an LLVM that is linked in, which has one thread. */
#include "compiler/support/memory.h"

#include <malloc.h>
#include <stdlib.h>

#ifndef ANYCL_SANITIZED

enum { GRAIN = 8, LARGEST_KEPT = 1024 };

struct kept_block {
    struct kept_block *next;
};

static struct kept_block *kept[LARGEST_KEPT / GRAIN + 1]; /* by their size in grains */

#define OPERATOR __attribute__((visibility("hidden")))
OPERATOR void *new_object(size_t size) __asm__("_Znwm");
OPERATOR void delete_object(void *object) __asm__("_ZdlPv");
OPERATOR void delete_sized_object(void *object, size_t size) __asm__("_ZdlPvm");

void *new_object(size_t size)
{
    /* These are the sizes that glibc's blocks have. */
    size_t grains = size <= 3 * GRAIN ? 3 : (size - 1) / GRAIN + 1;
    struct kept_block *block = size < LARGEST_KEPT - GRAIN ? kept[grains | 1] : NULL;
    if (block) {
        kept[grains | 1] = block->next;
        return block;
    }
    block = malloc(size ? size : 1);
    if (!block)
        out_of_memory();
    return block;
}

void delete_object(void *object)
{
    size_t size = malloc_usable_size(object);
    if (!object || size > LARGEST_KEPT) {
        free(object);
        return;
    }
    struct kept_block *block = object;
    block->next = kept[size / GRAIN];
    kept[size / GRAIN] = block;
}

void delete_sized_object(void *object, size_t size)
{
    (void)size;
    delete_object(object);
}

#endif
