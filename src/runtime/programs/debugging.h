/* What -g, ANYCL_DEBUG and ANYCL_PERF ask of a build from source for the built-in device. */
#ifndef ANYCL_RUNTIME_PROGRAMS_DEBUGGING_H
#define ANYCL_RUNTIME_PROGRAMS_DEBUGGING_H

#include "bundle/format/protocol.h"
#include "bundle/source/options.h"

bool anycl__is_profiled(void);

/* Some of enum request_flag, or 0. */
uint32_t anycl__debug_flags(const struct build_options *options);

/* Adds those flags to a request. Its source is written to a file only if a debugger is attached, or a variable is set.
 * It fails only as the pool does. */
void anycl__ask_for_debugging(const struct build_options *options, struct pool *pool, struct compiler_request *request);

/* A part of the cache folder, for the caller to free(). With the cache off it is NULL, unless ANYCL_PERF is set. */
char *anycl__debug_folder(const char *part);

/* Writes the file unless it has those bytes already, since another process may be running them. */
bool anycl__keep_file(const char *path, struct bytes bytes);

#endif
