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

/* A matrix has one layer. */
struct shape {
    size_t layers, rows, columns;
};

struct anycl__vector {
    struct handle handle;
    struct view view;
    int type;
    bool has_shape;
    struct shape shape; /* one row if it has none */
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

/* SIZE_MAX if there are more. */
size_t anycl__vec_count_elements(struct shape shape);

/* For messages. */
struct shape_name {
    char text[80];
};
struct shape_name anycl__vec_shape_name(struct shape shape);

void anycl__vec_release_storage(struct storage *storage);

/* Queues the zeroing of the first `size` bytes. */
cl_int anycl__vec_clear(cl_command_queue queue, cl_mem memory, size_t element_size, size_t size);

/* Whether two views have a byte in common, and whether they have all. */
bool anycl__vec_overlap(const struct view *a, const struct view *b);
bool anycl__vec_coincide(const struct view *a, const struct view *b);

/* Whether any vector of its buffer is, or one that overlaps it. */
bool anycl__vec_is_mapped(const anycl_ctx *ctx, const struct view *view);

#endif
