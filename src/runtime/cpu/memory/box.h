/* Boxes of bytes. Buffers, rectangles, images and shared memory all come down to one. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_BOX_H
#define ANYCL_RUNTIME_CPU_MEMORY_BOX_H

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

struct box {
    size_t row_size; /* in bytes */
    size_t row_count, slice_count;
};

/* Where a box lies. */
struct place {
    char *start;
    size_t row_pitch, slice_pitch;
    cl_mem owner; /* NULL for the application's memory */
};

static inline struct box linear_box(size_t size)
{
    return (struct box){size, 1, 1};
}

static inline struct place host_place(const void *start)
{
    return (struct place){.start = (char *)start};
}

static inline char *row_start(struct box box, const struct place *place, uint64_t row)
{
    return place->start + row % box.row_count * place->row_pitch + row / box.row_count * place->slice_pitch;
}

/* Whether the box shares a byte with itself in the other place. Rows and slices must not overlap within one place. */
bool anycl__places_overlap(struct box box, const struct place *first, const struct place *second);

/* Copies at once, on the calling thread. */
void anycl__copy_box(struct box box, const struct place *target, const struct place *source);

#endif
