/* Loads whose lanes keep within a few vectors' worth of memory: a small table, or a window that slides with the ids.
 * Those vectors are loaded whole, and each lane picks its element from them. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_WINDOW_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_WINDOW_H

#include "compiler/cpu/regions/build.h"
#include "compiler/cpu/vector/memory/groups.h"

enum { MOST_WINDOW_VECTORS = 16 };

struct window {
    struct indexed_address address;
    unsigned vector_count; /* of the plan's widest vectors */
    bool slides;           /* it starts at the first lane's record, and only a test shows that it holds the others */
    int64_t first_index;   /* otherwise, that of the record at which it starts */
};

/* Returns false if there is no window, or none that would beat a gather. */
bool find_window(const struct backend *backend, const struct shapes *shapes, LLVMValueRef leader,
                 const struct record *record, unsigned width, struct window *window);

#endif
