/* Prints a bundle's programs, kernels and images on the standard output. */
#ifndef ANYCL_CLI_BUNDLES_LISTING_H
#define ANYCL_CLI_BUNDLES_LISTING_H

#include "bundle/format/bundle.h"

void print_bundle_text(const struct bundle *bundle);
void print_bundle_json(const struct bundle *bundle);

/* Warns of each macro of devices that the program's code depends on. */
void warn_of_macros(const struct bundle_program *program, const char *label, bool is_private);

#endif
