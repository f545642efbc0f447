/* Code changes between chunks, when the thread holds no group that another could be waiting for. */
#include "runtime/cpu/launch/code/draft.h"

#include "os/clock.h"
#include "runtime/cpu/launch/code/groups.h"

#define LONGEST_DRAFT_TIME (20 * NANOSECONDS_PER_MILLISECOND)

enum progress { FINISHED, OVERDUE, OUT_OF_MEMORY };

static enum progress run_until(const struct draft_launch *work, const struct abi_kernel *build, uint64_t deadline,
                               struct participant *participant)
{
    struct group_needs needs = {work->local_memory_size, abi_private_memory_size(build, work->launch->local_size),
                                build->flags, 0};
    struct group_runner runner;
    if (!anycl__groups_begin(&runner, participant->workspace, &needs))
        return OUT_OF_MEMORY;
    enum progress progress = FINISHED;
    for (struct chunk chunk; progress == FINISHED && anycl__share_next(&participant->share, &chunk);) {
        build->run(work->launch, &runner.worker, chunk.first, chunk.count);
        progress = anycl__clock_now() < deadline ? FINISHED : OVERDUE;
    }
    anycl__groups_end(&runner);
    return progress;
}

cl_int anycl__draft_run(const struct draft_launch *work, struct participant *participant)
{
    const struct loaded_kernel *draft = work->draft->first;
    uint64_t start = anycl__clock_now();
    enum progress progress = run_until(work, draft->builds, start + LONGEST_DRAFT_TIME, participant);
    *work->time += anycl__clock_now() - start;
    if (progress == OVERDUE)
        progress = run_until(work, anycl__deferred_replace_draft(work->draft)->builds, UINT64_MAX, participant);
    return progress == OUT_OF_MEMORY ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}
