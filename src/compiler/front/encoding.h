/* The text of a file, as clang is to see it. */
#ifndef ANYCL_COMPILER_FRONT_ENCODING_H
#define ANYCL_COMPILER_FRONT_ENCODING_H

#include "bundle/containers/buffer.h"

/* Appends it as tidy text (see bundle/source/text.h), converted if it has the mark of UTF-16 or UTF-32. What cannot be
 * read gives an #error, since a header that is never reached is no mistake. */
void read_source_text(struct bytes file, struct buffer *text);

#endif
