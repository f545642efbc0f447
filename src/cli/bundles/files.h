/* The files that commands read and write. A failure is reported on the standard error. */
#ifndef ANYCL_CLI_BUNDLES_FILES_H
#define ANYCL_CLI_BUNDLES_FILES_H

#include "bundle/format/protocol.h"

/* The result points into `pool`, and is followed by a NUL. */
bool read_input_file(const char *path, size_t limit, struct pool *pool, struct bytes *contents);

/* Reads a .clb, or a .c that write_bundle_file wrote, and checks all of it. The result points into `pool`. */
bool read_bundle_file(const char *path, struct pool *pool, struct bundle *bundle);

/* Replaces the file at once, so that a failure leaves an earlier one as it was. */
bool write_output_file(const char *path, const void *data, size_t size);

/* Writes C that embeds and registers the bundle if the name is of a C file, and else its bytes.
 * `symbol` names the bytes in C; NULL means anycl_bundle_STEM. */
bool write_bundle_file(const char *path, const struct bundle *bundle, const char *symbol);

/* The file's name without its folder and extension. */
char *file_stem(const char *path, struct pool *pool);

#endif
