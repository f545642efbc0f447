/* What a sealed source must still tell the runtime of its headers. */
#ifndef ANYCL_CLI_SEALING_HEADERS_H
#define ANYCL_CLI_SEALING_HEADERS_H

#include "cli/sealing/search.h"

/* Appends each #include that the source has in `file`, if its program has headers. Each ends with a NUL, and is a line
 * of its own wherever it is put. */
void list_includes(const struct found_source *source, struct bytes file, struct buffer *lines);

/* Whether the source depends on headers in a way that those lines do not show. */
bool hides_includes(const struct found_source *source, struct bytes file);

#endif
