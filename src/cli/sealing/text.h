/* The text in a linked program, and guesses at what it is. */
#ifndef ANYCL_CLI_SEALING_TEXT_H
#define ANYCL_CLI_SEALING_TEXT_H

#include "bundle/containers/buffer.h"

/* A part of the file. */
struct span {
    size_t offset, size;
};

static inline size_t end_of(struct span span)
{
    return span.offset + span.size;
}

static inline struct bytes bytes_of(struct bytes file, struct span span)
{
    return (struct bytes){(const char *)file.data + span.offset, span.size};
}

/* The bytes from that offset on that could be text. There may be none. */
struct span text_at(struct bytes file, size_t offset);

/* The first such run at or after the offset, which is empty at the end of the file. */
struct span next_text(struct bytes file, size_t offset);

/* Whether it could be a part of a program's source. */
bool looks_like_code(struct bytes text);

/* Where it declares a kernel, or NULL. */
const char *find_kernel_declaration(struct bytes text);

#endif
