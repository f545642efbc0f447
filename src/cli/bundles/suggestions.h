/* Advice on parameters, for `anycl build` and `anycl record`. */
#ifndef ANYCL_CLI_BUNDLES_SUGGESTIONS_H
#define ANYCL_CLI_BUNDLES_SUGGESTIONS_H

#include "bundle/format/bundle.h"

/* Returns 0 if the comma list of NAME:TYPE is valid, and otherwise the exit status after saying what is wrong. */
int check_parameters(const char *command, const char *declarations);

/* Warns of each of those that no program has a use for. */
void warn_of_unused_parameters(const char *declarations, const struct bundle *bundle);

/* Says which macros to make parameters, if programs of the bundle differ from this one in nothing but their values.
 * `names` came with its fingerprint. Only the first call for such a family says anything: `seen` lists those. */
void suggest_parameters(const struct bundle_program *program, const char *names, const struct bundle *bundle,
                        struct hash_index *seen);

#endif
