/* The one spare compiler, and the thread that dismisses it. */
#include "runtime/programs/source/spare.h"

#include "os/clock.h"
#include "os/environment.h"
#include "os/lock.h"
#include "os/thread.h"

#include <stdlib.h>

#define PATIENCE (2 * NANOSECONDS_PER_SECOND)

/* Builds only ever try the lock, so none waits for a thread that a fork has left behind. */
static struct os_mutex lock;
static _Atomic uint32_t change_count;
static struct spare {
    uint32_t owner; /* the process that has built a source */
    bool has_keeper;
    struct os_thread keeper;
    struct os_process *process;
    struct hash compiler_key;
    uint64_t deadline;
} spare;

/* The end of its input ends it, unless a fork of the host holds that open. */
static void dismiss(struct os_process *process)
{
    struct os_process_result result;
    anycl__process_finish(process, &(struct os_command){.time_limit_milliseconds = 100}, &result);
    anycl__process_result_free(&result);
}

static void keep(void *argument)
{
    (void)argument;
    anycl__thread_set_name("anycl-spare");
    for (;;) {
        anycl__mutex_lock(&lock);
        uint32_t seen = change_count;
        uint64_t now = anycl__clock_now(), time_left = spare.deadline > now ? spare.deadline - now : 0;
        struct os_process *overdue = time_left ? NULL : spare.process;
        if (overdue)
            spare.process = NULL;
        anycl__mutex_unlock(&lock);
        if (overdue)
            dismiss(overdue);
        if (time_left)
            anycl__wait_for(&change_count, seen, time_left);
        else
            anycl__wait(&change_count, seen);
    }
}

/* An orphan would stay for good in a container whose first process reaps nothing. */
static void dismiss_at_exit(void)
{
    if (!anycl__mutex_try_lock(&lock))
        return;
    if (spare.process && spare.owner == anycl__process_id())
        dismiss(spare.process);
    spare.process = NULL;
    anycl__mutex_unlock(&lock);
}

static void start_next(const struct pinned_compiler *compiler)
{
    if (!spare.has_keeper) {
        anycl__pin_module();
        spare.has_keeper = atexit(dismiss_at_exit) == 0 && anycl__thread_start(&spare.keeper, keep, NULL, 0);
    }
    const char *arguments[] = {compiler->path, COMPILER_SUBCOMMAND, COMPILER_SPARE_OPTION, NULL};
    spare.process = spare.has_keeper ? anycl__process_start(arguments) : NULL;
    spare.compiler_key = compiler->key;
    spare.deadline = anycl__clock_now() + PATIENCE;
    change_count++;
}

struct os_process *anycl__spare_take(const struct pinned_compiler *compiler)
{
    if (anycl__means_none(anycl__variable("ANYCL_LAZY")) || !anycl__mutex_try_lock(&lock))
        return NULL;
    struct spare before = spare;
    if (spare.owner == anycl__process_id()) {
        start_next(compiler);
    } else {
        spare = (struct spare){.owner = anycl__process_id()};
        before.process = NULL;
    }
    anycl__mutex_unlock(&lock);
    anycl__wake_one(&change_count);
    if (!before.process ||
        (anycl__hash_equal(before.compiler_key, compiler->key) && anycl__process_is_as_new(before.process)))
        return before.process;
    dismiss(before.process);
    return NULL;
}
