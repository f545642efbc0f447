/* How a transform of some length is done, and the tables for it.
 *
 * A length is a product of stages, each short enough for a cache or for local memory. They follow Stockham's scheme,
 * which needs no reordering: with N = R * M, a stage of R points after stages of S points in all takes the elements
 * j + r * M for each j < M, multiplies each by the (S * R)-th root of unity to the power r * (j % S), transforms them,
 * and puts them at j / S * S * R + j % S + r * S. The last stage thus writes the places that it reads.
 *
 * A length with a large prime factor becomes a convolution of a longer one, by Bluestein's algorithm.
 *
 * A context keeps the plans that it used last. One stays valid while a few others are looked up. */
#ifndef ANYCL_VEC_FFT_PLAN_H
#define ANYCL_VEC_FFT_PLAN_H

#include "vec/call.h"
#include "vec/generator/fft.h"

enum { MOST_STAGES = 8 };

/* What a plan is for. */
struct problem {
    size_t length;
    size_t element_size;
    size_t lanes;    /* of a CPU's vector */
    bool is_strided; /* the neighbours of an element belong to other transforms */
    bool is_batched; /* there are enough transforms to fill a CPU's vectors */
    bool is_tangled; /* it is only the table for anycl_untangle */
};

struct stage {
    size_t points;
    bool has_radix_16;              /* it takes the GPU's kernel for powers of two */
    cl_mem passes, roots, twiddles; /* see kernels/fft/stage.cl; the first stage has no twiddles */
};

struct fft_plan {
    struct handle handle;
    struct fft_plan *next;
    struct problem problem;
    struct stage stages[MOST_STAGES];
    size_t stage_count;
    size_t padded;  /* the length of the convolution, or 0 */
    cl_mem factors; /* the chirp, or the roots that untangle */
    cl_mem filter;  /* the conjugate chirp, wrapped around, and then its transform */
    bool has_transformed_filter;
};

/* Reports a failure and returns NULL. */
struct fft_plan *anycl__vec_plan(const struct call *call, struct problem problem);

/* Sets the stages' points, or else `padded`. */
void anycl__vec_choose_stages(const struct call *call, struct fft_plan *plan);

/* The power of two that gives how many lanes a GPU's group takes. */
size_t anycl__vec_gpu_lane_bits(const struct call *call, const struct problem *problem, size_t points);

/* Reports a failure and returns false. */
bool anycl__vec_make_tables(const struct call *call, struct fft_plan *plan);

#endif
