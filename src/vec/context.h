/* A context and its first failure. Nothing is locked: one thread at a time uses a context. */
#ifndef ANYCL_VEC_CONTEXT_H
#define ANYCL_VEC_CONTEXT_H

#include "vec/generator/source.h"

enum { SITE_BUCKETS = 256 };

/* The algorithms' working memory, which is kept from call to call because fresh pages are slow. */
enum scratch_slot {
    SCRATCH_TOTALS,
    SCRATCH_KEYS,
    SCRATCH_VALUES,
    SCRATCH_FIRST,
    SCRATCH_SECOND,
    SCRATCH_MISTAKE,
    SCRATCH_COUNT
};

/* The first member of a vector or a matrix, by which its context can free it. */
struct handle {
    anycl_ctx *ctx;
    struct handle *next, **link; /* *link points to this one */
    void (*destroy)(struct handle *handle);
};

struct anycl_ctx {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* NULL if the context could not be opened */
    char device_name[256];
    enum device_family family;
    bool has_doubles, has_wide_vectors;
    cl_uint compute_units;
    cl_ulong largest_buffer, cache_size;

    struct handle *handles;
    struct anycl__vector *mapped;
    struct fft_plan *plans; /* the last to be used comes first; they are among the handles too */
    struct vec_program *programs;
    struct known_site *sites[SITE_BUCKETS];
    struct scratch_buffer {
        cl_mem memory;
        size_t size;
    } scratch[SCRATCH_COUNT];
    char error[2 * MESSAGE_SIZE]; /* "" until a failure */
};

/* Who is calling. */
struct place {
    anycl_ctx *ctx;
    const char *file;
    int line;
};

/* Whether there is a context, and one without a failure. */
static inline bool is_working(const anycl_ctx *ctx)
{
    return ctx && !ctx->error[0];
}

/* Keeps the message if it is the first. Returns false. */
bool anycl__vec_fail(const struct place *place, const char *format, ...) PRINTS(2, 3);

/* Whether an OpenCL call succeeded. `action` follows the word "cannot". */
bool anycl__vec_check(const struct place *place, cl_int status, const char *action);

/* These report their failure and return NULL. The host's memory is zeroed. A buffer of 0 bytes is allowed. */
void *anycl__vec_allocate(const struct place *place, size_t count, size_t item_size);
cl_mem anycl__vec_create_buffer(const struct place *place, size_t count, size_t item_size, const void *contents);
cl_mem anycl__vec_scratch(const struct place *place, enum scratch_slot slot, size_t size);

void anycl__vec_adopt(anycl_ctx *ctx, struct handle *handle, void (*destroy)(struct handle *handle));
void anycl__vec_release(struct handle *handle);

#endif
