/* The descriptors in one object file or linked program, and the programs that they stand for. */
#ifndef ANYCL_CLI_EXPRESSIONS_CATALOG_H
#define ANYCL_CLI_EXPRESSIONS_CATALOG_H

#include "bundle/format/protocol.h"
#include "vec/generator/source.h"

/* Start from {0}. The descriptors point into the file's bytes. */
struct catalog {
    const struct anycl__descriptor **descriptors;
    size_t count;
};

/* Returns NULL, or words that follow the file's name and say what is wrong. */
const char *read_catalog(struct bytes file, struct catalog *catalog);
void free_catalog(struct catalog *catalog);

static inline bool is_operation(const struct anycl__descriptor *descriptor)
{
    return descriptor->kind >= ANYCL__EVAL;
}

struct operation {
    struct anycl__descriptor sealed;    /* the head that sealing gives it, which has the name of its programs */
    const char *sources[VARIANT_COUNT]; /* NULL for a variant that it lacks */
};

/* The sources belong to `pool`. A failure is added to `log`, with the user's file and line. */
bool describe_operation(const struct catalog *catalog, const struct anycl__descriptor *site, struct pool *pool,
                        struct operation *operation, struct buffer *log);

/* Adds "file:line: error: message" and a newline. */
void log_site_error(const struct anycl__descriptor *site, const char *message, struct buffer *log);

#endif
