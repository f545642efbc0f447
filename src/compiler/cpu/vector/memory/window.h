/* Loads whose lanes keep within a few vectors' worth of memory: a small table, or a window that slides with the ids.
 * Those vectors are loaded whole, and each lane picks its element from them. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_WINDOW_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_WINDOW_H

#include "compiler/cpu/regions/build.h"
#include "compiler/cpu/vector/memory/groups.h"
#include "compiler/cpu/vector/memory/pattern.h"

enum { MOST_WINDOW_VECTORS = 16, MOST_BYTE_VECTORS = 8 };

struct window {
    struct indexed_address address;
    unsigned vector_count; /* of the plan's widest vectors */
    bool slides;           /* it starts at the first lane's record, and only a test shows that it holds the others */
    int64_t first_index;   /* otherwise, that of the record at which it starts */
};

/* Such memory must not be read beyond what the lanes need. LLVM concludes that a load which is wider than a variable
 * does not touch it, and would move the load past the variable's stores. The sizes of buffers it never learns. */
bool may_be_program_variable(const struct backend *backend, LLVMValueRef pointer);

/* The bytes that the records are known to be a multiple of apart, or in a sliding window likely to be. */
int64_t record_spacing(const struct indexing *indexing, bool slides);

/* How many times a lane picks from the window. Narrow fields may be cut from the words that the record touches. */
unsigned count_picks(const struct record *record);

/* Whether a table of such records is looked up with AVX2's shuffle of bytes. */
bool shuffles_bytes(const struct backend *backend, const struct record *record);

/* For a load. Returns false if there is no window, or none that would beat a gather. */
bool find_window(const struct backend *backend, const struct shapes *shapes, const struct indexing *indexing,
                 const struct record *record, unsigned width, struct window *window);

/* For a load that has neither. Indices that come from data are often close too, as when a picture's pixels look up a
 * table, and a test for that costs a tenth of a gather. Such a window lies around the first lane's record. */
bool find_neighborhood(const struct backend *backend, const struct shapes *shapes, const struct indexing *indexing,
                       const struct record *record, struct window *window);

#endif
