/* Keeps NVIDIA's built-in functions from a source that is compiled for CPUs. clang offers them for that target's
 * triple and cannot be told not to, so the source gets other names in their place. */
#ifndef ANYCL_COMPILER_FRONT_DISGUISE_H
#define ANYCL_COMPILER_FRONT_DISGUISE_H

#include "compiler/front/source.h"

/* Returns false if the source names no such function. Otherwise `copy` is the source with those names changed. It
 * shares all else with the source. The caller frees its `text`, and `pool` owns the rest. */
bool disguise_nvidia_builtins(const struct source *source, struct pool *pool, struct source *copy);

/* Gives clang's messages, from `start` on, the names that the author wrote. */
void restore_nvidia_builtins(struct buffer *log, size_t start);

#endif
