/* --private, for the commands that write bundles. */
#ifndef ANYCL_CLI_BUNDLES_PRIVACY_H
#define ANYCL_CLI_BUNDLES_PRIVACY_H

#include "bundle/format/bundle.h"

/* Marks each program. Reports a failure, which is that one of them holds its source. */
bool make_private(struct bundle_program *programs, size_t count);

#endif
