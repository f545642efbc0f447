/* -include, for `anycl build`. */
#ifndef ANYCL_CLI_BUNDLES_FORCED_HEADERS_H
#define ANYCL_CLI_BUNDLES_FORCED_HEADERS_H

#include "compiler/front/input.h"

/* The input's text, after an #include of each header. The result points into `pool`, or is the text itself. */
struct bytes with_forced_headers(const struct build_input *input, const char *const *headers, size_t count,
                                 struct pool *pool);

#endif
