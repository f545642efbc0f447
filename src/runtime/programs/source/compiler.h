/* The `anycl` command as the runtime's compiler: a child process, behind the cache. */
#ifndef ANYCL_RUNTIME_PROGRAMS_SOURCE_COMPILER_H
#define ANYCL_RUNTIME_PROGRAMS_SOURCE_COMPILER_H

#include "bundle/format/protocol.h"

#include <CL/cl.h>

bool anycl__compiler_is_present(void);

/* Whether there is a compiler, and it carries that program or would find it on PATH. */
bool anycl__compiler_has_tool(const char *name);

/* Serves a request, whose versions and plan it fills in. The reply points into `pool`, and may well tell of a failure.
 * Returns CL_SUCCESS if there is one. Otherwise it returns CL_OUT_OF_HOST_MEMORY, or adds to `problem` why there is
 * none and returns CL_COMPILER_NOT_AVAILABLE or CL_BUILD_PROGRAM_FAILURE. */
cl_int anycl__compiler_serve(struct compiler_request request, struct pool *pool, struct compiler_reply *reply,
                             struct buffer *problem);

/* The compiler of a build, for requests that come later, when the environment may have changed. */
struct pinned_compiler {
    const char *path, *plan;
    struct hash key; /* stands for it in the cache */
};

/* The result points into `pool`. */
cl_int anycl__compiler_pin(struct pinned_compiler *pinned, struct pool *pool);

/* As anycl__compiler_serve, but without the cache. */
cl_int anycl__compiler_run(const struct pinned_compiler *compiler, struct compiler_request request, struct pool *pool,
                           struct compiler_reply *reply, struct buffer *problem);

#endif
