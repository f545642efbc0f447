/* What is known of a device that a guise stands for. */
#ifndef ANYCL_CLI_GUISES_MODEL_H
#define ANYCL_CLI_GUISES_MODEL_H

#include "bundle/containers/pool.h"
#include "cli/guises/queries.h"

struct model {
    const char *answers[QUERY_COUNT]; /* as in the table of queries */
    const char *target;               /* the best that it takes, or NULL if that is not known */
    bool is_built_in, is_described;   /* the first release's files have no more than a device's names */
};

/* Reads the default device of a file from `anycl devices --json`, or with "FILE:N" its device number N. The result
 * points into `pool`. Reports a failure. */
bool read_model(const char *name, struct pool *pool, struct model *model);

/* Whether the name is that of a file, perhaps with such a number. */
bool names_model_file(const char *name, struct pool *pool);

const char **answer_to(struct model *model, cl_uint query);

#endif
