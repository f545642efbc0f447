/* Vectors and sparse matrices, as the operations see them. */
#ifndef ANYCL_VEC_VECTOR_H
#define ANYCL_VEC_VECTOR_H

#include "vec/context.h"

/* A buffer, shared by a vector, its slices and the matrices made from them. */
struct storage {
    cl_mem memory;
    size_t users;
    /* Wrapped buffers may be parts of one buffer, or lie over the host's memory. */
    cl_mem root;      /* NULL for the host's memory */
    uintptr_t origin; /* in the root, in bytes */
};

struct view {
    struct storage *storage;
    size_t offset, count; /* in elements */
    size_t element_size;
};

struct anycl__vector {
    struct handle handle;
    struct view view;
    int type;
    void *mapped;
    struct anycl__vector *next_mapped;
};

struct anycl_csr {
    struct handle handle;
    struct view values;
    int type;
    size_t rows, columns;
    cl_mem row_offsets, column_indices; /* of cl_uint */
};

void anycl__vec_release_storage(struct storage *storage);

/* Whether two views have a byte in common, and whether they have all. */
bool anycl__vec_overlap(const struct view *a, const struct view *b);
bool anycl__vec_coincide(const struct view *a, const struct view *b);

/* Whether any vector of its buffer is, or one that overlaps it. */
bool anycl__vec_is_mapped(const anycl_ctx *ctx, const struct view *view);

#endif
