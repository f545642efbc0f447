/* How each group of accesses is to be made. The cost model, the emitter and the report all read this one plan. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_PLAN_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_PLAN_H

#include "compiler/cpu/vector/memory/groups.h"
#include "compiler/cpu/vector/memory/pattern.h"
#include "compiler/cpu/vector/memory/window.h"

enum access_method {
    /* For an address that is linear, with the plan's stride: */
    ACCESS_UNIFORM,    /* one scalar access */
    ACCESS_CONTIGUOUS, /* one vector access for each field, forwards or backwards */
    ACCESS_SHUFFLED,   /* whole vectors, and shuffles */
    ACCESS_TRANSPOSED, /* records without gaps: up to 16 bytes for each lane, and a transposition */
    ACCESS_STRIDED,    /* the same with gaps, or an access for each lane */
    /* For any other: */
    ACCESS_PATTERN, /* two loads, and the shuffle that the pattern gives */
    ACCESS_TABLE,   /* the whole table, and permutations */
    ACCESS_WINDOW,  /* a few vectors from the first lane's element on, and permutations, after a test of its own */
    ACCESS_ANYWHERE /* a gather or a scatter */
};

/* What must be found at run time for the usual method to serve. */
enum access_test {
    TEST_NONE,
    TEST_GUARDS,    /* the guards of an address that is likely linear hold */
    TEST_BUTTERFLY, /* the index is i ^ d, and i starts at a multiple of the width */
    TEST_PATTERN    /* the indices keep to the pattern */
};

/* Each `length` lanes, a power of two, access elements that are `stride` bytes apart: neighbours, or the same one. */
struct lane_runs {
    unsigned length;
    int64_t stride;
};

struct access_plan {
    const struct access_group *group;
    struct record record; /* as it is moved */
    bool is_packed;       /* the record's bytes or shorts move as a few words, which shifts take apart */
    enum access_test test;
    enum access_method usual, otherwise; /* they are the same under TEST_NONE */
    int64_t stride; /* of a linear address, or of one that is likely to be or is tested for it; else 0 */
    struct butterfly butterfly;
    struct lane_pattern pattern;
    bool is_certain; /* of ACCESS_PATTERN: its test cannot fail */
    struct window window;
    /* Before it gathers or scatters, it tests for one of these: */
    struct lane_runs runs; /* if they have a length */
    bool tries_neighborhood;
    bool tries_agreement; /* the active lanes have one record, or the same one of their private arrays */
};

/* Maps each plain access of whole scalars to the plan of its group, for vectors of `width` lanes. */
struct map plan_accesses(const struct backend *backend, const struct shapes *shapes, unsigned width, struct pool *pool);

/* Whether the lanes' records are not known to be neighbours. */
bool is_scattered(const struct access_plan *plan);

static inline bool is_private(LLVMValueRef pointer)
{
    return address_space_of(pointer) == SPACE_SCRATCH || address_space_of(pointer) == SPACE_CONTEXT;
}

#endif
