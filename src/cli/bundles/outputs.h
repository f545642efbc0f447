/* Checks the names of the files that a command is about to write. Each check returns 0, or else reports a usage error
 * and returns its exit status. */
#ifndef ANYCL_CLI_BUNDLES_OUTPUTS_H
#define ANYCL_CLI_BUNDLES_OUTPUTS_H

#include <stdbool.h>

/* For write_bundle_file. Only a bundle, or a file named .clb, may be replaced. */
int check_bundle_names(const char *command, const char *path, const char *symbol);

/* Only a make rule may be replaced. */
int check_depfile_name(const char *path, const char *output);

/* For an image from `bundle_path`. No source or bundle may be replaced. */
int check_image_name(const char *path, const char *bundle_path);

/* Only JSON may be replaced. */
int check_trace_name(const char *path);

/* For a file that is written after a long run. If that looks bound to fail, it says why. */
bool can_write_later(const char *path);

/* Whether the name ends in .c, .cc, .cpp or .cxx. */
bool names_c_file(const char *path);

#endif
