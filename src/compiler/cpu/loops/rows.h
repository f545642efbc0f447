/* What the files that cover a row with variants share. Positions are i64s, and count from the row's start. */
#ifndef ANYCL_COMPILER_CPU_LOOPS_ROWS_H
#define ANYCL_COMPILER_CPU_LOOPS_ROWS_H

#include "compiler/cpu/regions/build.h"

struct row_runner {
    struct backend *backend;
    const struct kernel_build *build;
    LLVMValueRef function;
    LLVMValueRef *values;        /* the next call's arguments */
    LLVMValueRef row_length;     /* as an i64 */
    LLVMValueRef row_start;      /* the ITEM_INDEX of the row's first work-item */
    LLVMValueRef row_is_regular; /* the narrow global id wraps nowhere in it */
    LLVMValueRef row_bound;      /* see add_row_bound */
    LLVMValueRef peels;          /* see edges.c: a variable, which says whether the next row is to try that */
    bool joins_rows;             /* see run_joined_rows */
};

/* rows.c */
LLVMValueRef build_position(struct backend *backend, LLVMValueRef start); /* a variable */
LLVMValueRef call_variant(struct row_runner *runner, struct variant variant, LLVMValueRef position,
                          LLVMValueRef active_count);
/* Runs a fast variant from `position` on for as long as it fits below `end` and succeeds. */
void repeat_variant(struct row_runner *runner, struct variant variant, LLVMValueRef position, LLVMValueRef end);
/* How many work-items a variant leaves to the next before it tries again. */
unsigned lanes_passed_on(const struct row_runner *runner, const struct region *region, unsigned level);
/* Runs the variants from `level` on until `position` reaches `end`. Where one stops, the next takes over briefly. */
void cover_row(struct row_runner *runner, const struct region *region, unsigned level, LLVMValueRef position,
               LLVMValueRef end);

/* edges.c: for a region that peels its edges. The first comes before the loops over rows. */
void begin_peeling(struct row_runner *runner, const struct region *region);
void cover_peeled_row(struct row_runner *runner, const struct region *region);

#endif
