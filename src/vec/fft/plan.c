/* The plans that a context keeps. */
#include "vec/fft/plan.h"

#include <stdlib.h>

enum { KEPT_PLANS = 24 };

static void release_buffer(cl_mem memory)
{
    if (memory)
        clReleaseMemObject(memory);
}

static void unlink_plan(struct fft_plan *plan)
{
    struct fft_plan **link = &plan->handle.ctx->plans;
    while (*link != plan)
        link = &(*link)->next;
    *link = plan->next;
}

static struct fft_plan *put_first(struct fft_plan *plan)
{
    plan->next = plan->handle.ctx->plans;
    return plan->handle.ctx->plans = plan;
}

static void destroy_plan(struct handle *handle)
{
    struct fft_plan *plan = (struct fft_plan *)handle;
    unlink_plan(plan);
    for (const struct stage *stage = plan->stages; stage < plan->stages + plan->stage_count; stage++) {
        release_buffer(stage->passes);
        release_buffer(stage->roots);
        release_buffer(stage->twiddles);
    }
    release_buffer(plan->factors);
    release_buffer(plan->filter);
    free(plan);
}

static bool are_same(struct problem a, struct problem b)
{
    return a.length == b.length && a.element_size == b.element_size && a.lanes == b.lanes &&
           a.is_strided == b.is_strided && a.is_batched == b.is_batched && a.is_tangled == b.is_tangled;
}

struct fft_plan *anycl__vec_plan(const struct call *call, struct problem problem)
{
    size_t count = 0;
    for (struct fft_plan *known = call->place.ctx->plans; known; known = known->next) {
        if (are_same(known->problem, problem)) {
            unlink_plan(known);
            return put_first(known);
        }
        if (++count == KEPT_PLANS) {
            anycl__vec_release(&known->handle);
            break;
        }
    }
    struct fft_plan *plan = anycl__vec_allocate(&call->place, 1, sizeof *plan);
    if (!plan)
        return NULL;
    anycl__vec_adopt(call->place.ctx, &plan->handle, destroy_plan);
    put_first(plan)->problem = problem;
    if (!problem.is_tangled)
        anycl__vec_choose_stages(call, plan);
    if (anycl__vec_make_tables(call, plan))
        return plan;
    anycl__vec_release(&plan->handle);
    return NULL;
}
