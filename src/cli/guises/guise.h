/* `--as`: the devices that the built-in one can pose as. runtime/core/guise.h has the runtime's half. */
#ifndef ANYCL_CLI_GUISES_GUISE_H
#define ANYCL_CLI_GUISES_GUISE_H

#include "bundle/containers/pool.h"

#define GUISE_NAMES "nvidia, amd, intel, apple or cpu, or a file from `anycl devices --json`"

struct guise {
    const char *name;
    const char *answers, *macros; /* the values of the runtime's variables, or NULL */
    const char *targets;          /* those that such a device takes, as for -t */
};

/* The result points into `pool`. Reports a failure. */
bool find_guise(const char *name, struct pool *pool, struct guise *guise);

/* Sets this process's environment so that its children see no device but the built-in one, in that guise. */
void use_guise(const struct guise *guise);

#endif
