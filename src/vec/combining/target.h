/* What the operations of kernels/combining share. */
#ifndef ANYCL_VEC_COMBINING_TARGET_H
#define ANYCL_VEC_COMBINING_TARGET_H

#include "vec/call.h"

enum { GPU_GROUPS_PER_UNIT = 8 };

/* The kernels' TARGET. */
struct target {
    const struct call *call;
    union anycl__value identity;
    size_t total_size;
    cl_mem partials, mistake;
    struct view output;
};

/* These report a failure and return false. */
bool anycl__vec_aim(const struct call *call, struct target *target);
bool anycl__vec_reserve(struct target *target, size_t totals);

/* Combines the partial totals, which are part by part, into the output. */
bool anycl__vec_finish_parts(const struct target *target, size_t parts);

struct launch anycl__vec_begin_with(const struct target *target, const char *kernel_name);

/* The keys if there are any, and then the operands. */
void anycl__vec_pass_keyed_operands(struct launch *launch);

static inline bool is_on_cpu(const struct call *call)
{
    return call->place.ctx->family == FAMILY_CPU;
}

/* How many groups keep a GPU busy. */
static inline size_t enough_groups(const struct call *call)
{
    return (size_t)call->place.ctx->compute_units * GPU_GROUPS_PER_UNIT;
}

/* For a scan or a selection: each chunk is for a group of *group_size. The call has elements. */
struct partition anycl__vec_cut_into_chunks(const struct call *call, size_t *group_size);

#endif
