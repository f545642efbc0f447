/* What it takes to generate code for a program whose build ended with an outline.
 *
 * The compiler needs the program's module, which is bitcode and so is held in memory alone. If the outline came from
 * the cache, the source is compiled again when some code is missing there, with the headers as they were at the build.
 */
#ifndef ANYCL_RUNTIME_PROGRAMS_SOURCE_OUTLINE_H
#define ANYCL_RUNTIME_PROGRAMS_SOURCE_OUTLINE_H

#include "os/lock.h"
#include "runtime/programs/source/compiler.h"

struct outline {
    struct pinned_compiler compiler;
    struct compiler_request request; /* of the build */
    uint32_t option_flags;           /* all of the options that the back end reads */
    struct hash module_hash;
    struct bytes module; /* empty if the outline came from the cache */

    struct os_mutex lock; /* held while the module is made again */
    struct buffer *_Atomic remade_module;
};

struct code_wish {
    const char *kernel;    /* NULL for all */
    uint32_t flags;        /* enum request_flag */
    uint32_t span_size[3]; /* as in struct compiler_request */
};

/* The reply must live in `pool`, which gets a copy of all else. Fails with CL_OUT_OF_HOST_MEMORY, or with
 * CL_BUILD_PROGRAM_FAILURE if a header or the compiler has changed this very moment. */
cl_int anycl__outline_open(struct outline *outline, struct compiler_request request, const struct compiler_reply *reply,
                           struct pool *pool);
void anycl__outline_close(struct outline *outline);

/* Any thread may call the rest. The image lives in `pool`. Failures are as for anycl__compiler_serve. */
cl_int anycl__outline_generate(struct outline *outline, struct code_wish wish, struct pool *pool,
                               const struct bundle_image **image, struct buffer *problem);

bool anycl__outline_has_code(const struct outline *outline, struct code_wish wish); /* in the cache */

/* The cache remembers which kernels have run for long. */
void anycl__outline_note_hot(const struct outline *outline, struct code_wish wish);
bool anycl__outline_was_hot(const struct outline *outline, struct code_wish wish);

#endif
