/* A generated kernel with its launches and their arguments. All of it follows from the seed. */
#ifndef ANYCL_TESTS_GENERATOR_LAUNCH_H
#define ANYCL_TESTS_GENERATOR_LAUNCH_H

#include "tree.h"

#include <stdbool.h>

enum { LAUNCHES = 4, MAX_ITEMS = 600 };

struct launch {
    size_t global_size[3], local_size[3], global_offset[3];
    bool passes_local_size;
    size_t extent[3]; /* gx, gy and gz are below these */
    uint64_t data_seed;
};

struct kernel {
    uint64_t seed;
    uint32_t flags; /* of the grammar */
    unsigned dimensions;
    size_t required_size[3]; /* zeros, or the size in reqd_work_group_size */
    struct node *tree;
    struct launch launches[LAUNCHES];
    size_t launch_count;
};

/* A modern kernel is OpenCL C 3.0, and others are 1.2. A small one has a few statements. */
struct kernel kernel_generate(uint64_t seed, bool is_modern, bool is_small);

/* A launch of at most `limit` work-items, or of one group if the kernel requires a larger one. */
struct launch launch_generate(const struct kernel *kernel, uint64_t *random, size_t limit);

enum parameter_number {
    OUT,
    NARROW,
    TRIPLES,
    LONGS,
    TOTALS,
    BINS,
    CELLS,
    PACKS,
    POOL,
    INTS,
    BYTES,
    FLOATS,
    SCRATCH,
    GIVEN,
    SALT,
    N,
    COUNT,
    WIDTH,
    HEIGHT,
    STRIDE,
    PARAMETERS
};
enum parameter_role { ROLE_RESULT, ROLE_INPUT, ROLE_LOCAL, ROLE_VALUE };

extern const struct parameter {
    const char *type, *name;
    const char *case_type; /* as a case file spells it */
    size_t element_size;
    enum parameter_role role;
} parameters[PARAMETERS];

/* A kernel has only the parameters that its body needs. */
bool parameter_is_used(enum parameter_number number, const char *body);

/* `length` elements, which repeat after `period`. */
struct argument {
    void *data;
    size_t length, period;
};

/* The data is for free(). */
struct argument argument_create(const struct launch *launch, enum parameter_number number);

#endif
