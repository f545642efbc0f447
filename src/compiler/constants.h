/* Data from an object file that clang made for link-time optimisation, which is bitcode. */
#ifndef ANYCL_COMPILER_CONSTANTS_H
#define ANYCL_COMPILER_CONSTANTS_H

#include "bundle/containers/buffer.h"

/* Appends the contents of each global variable that is made of bytes alone. Returns false for unreadable bitcode. */
bool read_byte_constants(const void *bitcode, size_t size, struct buffer *contents, struct buffer *log);

#endif
