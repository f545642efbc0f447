/* What `anycl build` takes from an object file, an archive or a linked program. */
#ifndef ANYCL_CLI_EXPRESSIONS_CONTENTS_H
#define ANYCL_CLI_EXPRESSIONS_CONTENTS_H

#include "cli/expressions/catalog.h"

struct wanted_program {
    const char *name, *source;
    const struct anycl__descriptor *site; /* the first operation that needs it */
    int variant;                          /* enum program_variant */
};

/* Start from {0}, with a pool. The caller frees `programs`. */
struct program_list {
    struct pool *pool;
    struct wanted_program *programs;
    size_t count;
};

/* Adds the programs that the list lacks. They point into `file`. Failures are added to `log`, a line each. */
bool list_programs(const char *path, struct bytes file, struct program_list *list, struct buffer *log);

#endif
