/* Complex transforms along one axis, and the pointwise steps around them. */
#ifndef ANYCL_VEC_FFT_AXIS_H
#define ANYCL_VEC_FFT_AXIS_H

#include "vec/fft/plan.h"

/* Each step that may be in progress while another runs has working memory of its own. */
#define SCRATCH_STAGES SCRATCH_FIRST
#define SCRATCH_PADDED SCRATCH_SECOND
#define SCRATCH_ROWS SCRATCH_KEYS
#define SCRATCH_SPECTRUM SCRATCH_VALUES

/* A place in a buffer, in elements. */
struct region {
    cl_mem memory;
    size_t offset;
};

struct job {
    const struct call *call;
    size_t element_size; /* of a complex number */
    size_t total;        /* about how many the whole operation has */
    bool is_inverse;
};

/* `runs` blocks of `length` points, each of `inner` numbers that belong to different transforms. */
struct axis {
    size_t runs, length, inner;
};

/* All these report a failure and return false. The two regions are the same, or apart. */
bool anycl__vec_transform_axis(const struct job *job, struct region output, struct region input, struct axis axis);

/* The `mode` of anycl_convert. */
enum conversion { FROM_REALS, TO_REALS, RESIZE_SPECTRUM };

/* The parameters of kernels/fft/pointwise.cl. `axis` describes the output. */
struct pointwise {
    const char *kernel_name;
    struct region output, input;
    struct axis axis;
    size_t input_length;
    cl_mem table;
    enum conversion conversion;
    bool divides; /* by the output's length, for an inverse */
};
bool anycl__vec_run_pointwise(const struct job *job, struct pointwise step);

bool anycl__vec_borrow(const struct job *job, enum scratch_slot slot, size_t count, struct region *region);

/* How many runs to take through all their steps at a time, so that they stay in the caches between them. */
size_t anycl__vec_wave(const struct job *job, size_t run_size);

static inline struct region advanced(struct region region, size_t elements)
{
    return (struct region){region.memory, region.offset + elements};
}

#endif
