/* A bundle as a C file that registers it while it is loaded. */
#ifndef ANYCL_CLI_BUNDLES_EMBEDDING_H
#define ANYCL_CLI_BUNDLES_EMBEDDING_H

#include "bundle/containers/buffer.h"

/* Appends the file, which exports SYMBOL[] and SYMBOL_size. */
void embed_bundle(struct bytes bundle, const char *symbol, struct buffer *text);

bool is_embedding(const char *text);

/* Appends the bytes that such a file holds, or returns false if `text` is no such file. */
bool recover_bundle(const char *text, struct buffer *bundle);

#endif
