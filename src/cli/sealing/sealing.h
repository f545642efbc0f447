/* Removing the text of vector expressions, and the source of bundled programs, from a linked program. */
#ifndef ANYCL_CLI_SEALING_SEALING_H
#define ANYCL_CLI_SEALING_SEALING_H

#include "bundle/format/bundle.h"

enum seal_outcome { SEAL_REFUSED, SEAL_UNCHANGED, SEAL_CHANGED };

struct seal_request {
    const char *path; /* for messages */
    unsigned char *data;
    size_t size;
    const struct bundle *bundles; /* those that are shipped beside the program; its own are found in it */
    size_t bundle_count;
};

/* Changes the data only if all its expressions can be sealed. Refusals and warnings are added to `log`, a line each. */
enum seal_outcome seal_program(const struct seal_request *request, struct buffer *log);

#endif
