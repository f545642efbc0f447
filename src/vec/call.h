/* One use of an operation, and the launching of its kernels. */
#ifndef ANYCL_VEC_CALL_H
#define ANYCL_VEC_CALL_H

#include "vec/program.h"
#include "vec/vector.h"

/* By the time that an operation gets one, its handles are present, unmapped and of one context. */
struct call {
    struct place place;
    const struct anycl__descriptor *site;
    const struct vec_program *program;
    struct known_site *known;
    const uint16_t *uses;
    int traits;
    const union anycl__value *operands;
    size_t operand_count;
    void *result;
    /* For an expression, once it has been measured. */
    size_t count;
    struct shape grid; /* one row, unless it has a use for more */
    bool has_grid;
};

static inline bool is_vector(const struct call *call, size_t operand)
{
    return call->site->types[operand] & ANYCL__VECTOR;
}

/* A vector's elements, or a matrix's values. */
static inline const struct view *view_of(const struct call *call, size_t operand)
{
    const void *handle = call->operands[operand].handle;
    return is_vector(call, operand) ? &((const struct anycl__vector *)handle)->view
                                    : &((const anycl_csr *)handle)->values;
}

/* For messages: an operand as it was written, or its number if the program is sealed. */
struct operand_name {
    char text[80];
};
struct operand_name anycl__vec_name(const struct call *call, size_t operand);

/* These report a failure and return false. */
bool anycl__vec_require_equal_lengths(const struct call *call, size_t first, size_t second);
bool anycl__vec_require_apart(const struct call *call, size_t written, size_t other);

/* The arguments are passed in order, and the first failure is reported by anycl__vec_launch. */
struct launch {
    const struct call *call;
    cl_kernel kernel;
    cl_uint passed;
    cl_int status;
    size_t first_group;
};

struct launch anycl__vec_begin(const struct call *call, const char *kernel_name);
void anycl__vec_pass(struct launch *launch, const void *value, size_t size);
void anycl__vec_pass_long(struct launch *launch, size_t value);
void anycl__vec_pass_buffer(struct launch *launch, cl_mem memory);
void anycl__vec_pass_view(struct launch *launch, const struct view *view); /* its buffer and its offset */
bool anycl__vec_launch(const struct launch *launch, size_t groups, size_t group_size);
bool anycl__vec_launch_items(const struct launch *launch, size_t items);
bool anycl__vec_launch_plane(const struct launch *launch, size_t columns, size_t lines); /* for plane.cl */

/* Waits, and reports a failure. */
bool anycl__vec_fetch(const struct call *call, cl_mem memory, size_t size, void *bytes);

static inline size_t divide_up(size_t count, size_t unit)
{
    return count / unit + (count % unit != 0);
}

static inline size_t at_most(size_t number, size_t limit)
{
    return number < limit ? number : limit;
}

static inline size_t at_least(size_t number, size_t limit)
{
    return number > limit ? number : limit;
}

/* The least that is at least `number`, or `limit`, which is one too. */
static inline size_t power_of_two(size_t number, size_t limit)
{
    while (limit / 2 >= number && limit > 1)
        limit /= 2;
    return limit;
}

/* A range in equal chunks, of which the last may be short. */
struct partition {
    size_t chunk, chunks;
};

/* At most `most` chunks, each a multiple of `unit` elements. `count` is not 0. */
static inline struct partition partition(size_t count, size_t unit, size_t most)
{
    size_t chunk = divide_up(divide_up(count, most), unit) * unit;
    return (struct partition){chunk, divide_up(count, chunk)};
}

/* Checks the handles, clears the result and finds the program. Returns false if there is nothing more to do. */
bool anycl__vec_enter(struct call *call, const struct anycl__descriptor *site, const struct anycl__function *functions,
                      vec_generator *generate);

void anycl__vec_evaluate(const struct call *call);
void anycl__vec_reduce(const struct call *call);
void anycl__vec_scan(const struct call *call);
void anycl__vec_sort(const struct call *call);
void anycl__vec_multiply(const struct call *call);
void anycl__vec_reduce_along(const struct call *call);
void anycl__vec_reduce_by_key(const struct call *call);
void anycl__vec_scan_segments(const struct call *call);
void anycl__vec_select(const struct call *call);

/* By the lowest `bits` of the keys, with the call's kernels. `values` may be NULL. */
bool anycl__vec_sort_views(const struct call *call, const struct view *keys, const struct view *values, int bits);

/* For expressions. The first checks the operands' lengths, shapes and overlaps, and finds COUNT and the grid. */
bool anycl__vec_measure(struct call *call);
bool anycl__vec_is_free_of_races(const struct call *call);
void anycl__vec_pass_operands(struct launch *launch);

/* The shape by which an operand is indexed: its own, or else that of the grid. */
struct shape anycl__vec_shape_of(const struct call *call, size_t operand);

#endif
