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

/* What a group of loads reads, in each of `width` lanes. */
struct records {
    LLVMValueRef leader;
    int64_t begin; /* from the leader's address */
    unsigned unit, length, used_count;
    unsigned width;
};

static inline struct records records_of(const struct access_group *group, unsigned width)
{
    return (struct records){group->leader,        group->begin,          group->unit,
                            record_length(group), accessed_count(group), width};
}

/* Returns false if there is no window, or none that would beat a gather. */
bool find_window(const struct backend *backend, const struct shapes *shapes, struct records records,
                 struct window *window);

#endif
