/* Shares spread more of the work than the pieces of linker/pieces.h do, but each has its own copy of the constants and
 * functions that it uses. The cuts depend on the module alone, so the image is the same on any number of cores. */
#include "compiler/cpu/shares.h"

#include "compiler/cpu/descriptor.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/outline.h"
#include "compiler/cpu/passes.h"
#include "compiler/linker/linker.h"
#include "compiler/support/jobs.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHARE_SIZE = 300, /* in scalar operations: less would not repay a process */
    USUAL_SHARES = 16,
    MOST_COPIED_BYTES = 64 << 10
};

/* With more of the work in one share, pieces keep the cores busier. */
#define LARGEST_PART 0.75
/* Subroutines that come out alike are compiled once only within a share. */
#define MOST_REPEATED 0.3

struct share_job {
    struct backend *backend;
    const struct share *share;
    void (*compile)(struct backend *backend, struct buffer *object);
};

static bool can_copy_variables(const struct backend *backend)
{
    uint64_t size = 0;
    FOR_EACH_GLOBAL (variable, backend->module)
        if (LLVMIsGlobalConstant(variable))
            size += size_of(backend, LLVMGlobalGetValueType(variable));
    return size <= MOST_COPIED_BYTES && !shares_variables(backend->module);
}

void plan_shares(struct backend *backend)
{
    double total = 0, repeated = 0, largest = 0;
    for (const struct kernel *kernel = backend->kernels; kernel < backend->kernels + backend->kernel_count; kernel++) {
        if (kernel->role != ORDINARY_KERNEL)
            return;
        total += kernel->source_size;
        repeated += kernel->repeated_size;
    }
    if (repeated > MOST_REPEATED * total || backend->debugging != NO_DEBUGGING || !can_copy_variables(backend))
        return;
    double wanted = fmax(total / USUAL_SHARES, SHARE_SIZE);
    struct share *shares = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < backend->kernel_count; i++) {
        double size = backend->kernels[i].source_size;
        if (!count || shares[count - 1].size + size / 2 > wanted)
            POOL_APPEND(backend->pool, shares, count, (struct share){.first = i});
        shares[count - 1].count++;
        largest = fmax(largest, shares[count - 1].size += size);
    }
    backend->shares = shares;
    backend->share_count = count > 1 && largest <= LARGEST_PART * total ? count : 0;
}

static bool compile_share(const void *argument, struct job_result *result)
{
    const struct share_job *job = argument;
    struct backend *backend = job->backend;
    for (unsigned i = 0; i < backend->kernel_count; i++)
        if (i < job->share->first || i >= job->share->first + job->share->count)
            LLVMSetLinkage(backend->kernels[i].item->function, LLVMInternalLinkage);
    backend->kernels += job->share->first;
    backend->kernel_count = job->share->count;
    backend->share_count = 0;
    backend->report = backend->report ? &result->report : NULL;
    anycl__buffer_free(backend->log);
    optimize_module(backend, "globaldce");
    job->compile(backend, &result->output);
    anycl__buffer_append_text(&result->log, buffer_contents(backend->log));
    return !backend->failed;
}

static int by_falling_size(const void *first, const void *second)
{
    const struct share *a = ((const struct share_job *)first)->share, *b = ((const struct share_job *)second)->share;
    return a->size != b->size ? (a->size < b->size ? 1 : -1) : (a > b) - (a < b);
}

void generate_in_shares(struct backend *backend, void (*compile)(struct backend *backend, struct buffer *object),
                        struct buffer *image)
{
    size_t count = backend->share_count;
    struct share_job *work = pool_allocate(backend->pool, count, sizeof *work);
    struct job *jobs = pool_allocate(backend->pool, count, sizeof *jobs);
    struct job_result **results = pool_allocate(backend->pool, count, sizeof *results);
    struct bytes *objects = pool_allocate(backend->pool, count, sizeof *objects);
    for (size_t i = 0; i < count; i++)
        work[i] = (struct share_job){backend, &backend->shares[i], compile};
    qsort(work, count, sizeof *work, by_falling_size);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (struct job){.run = compile_share, .argument = &work[i]};
        results[work[i].share - backend->shares] = &jobs[i].result;
    }
    run_jobs(jobs, count);
    for (size_t i = 0; i < count && !backend->failed; i++) {
        objects[i] = (struct bytes){results[i]->output.data, results[i]->output.size};
        anycl__buffer_append_text(backend->log, buffer_contents(&results[i]->log));
        if (backend->report)
            anycl__buffer_append_text(backend->report, buffer_contents(&results[i]->report));
        backend->failed = !results[i]->succeeded;
    }
    backend->failed = backend->failed || !link_image(objects, count, MODULE_SYMBOL, image, backend->log);
    for (size_t i = 0; i < count; i++)
        job_result_free(results[i]);
}
