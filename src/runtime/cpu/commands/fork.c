/* What happens around fork.
 *
 * The child has none of the device's threads. So that it finds no command half done, fork first lets those that have
 * started run to their end. It does not wait long: a command that outlasts its patience fails in the child alone. */
#include "runtime/cpu/commands/fork.h"

#include "os/clock.h"
#include "os/thread.h"
#include "runtime/cpu/commands/alone.h"
#include "runtime/cpu/commands/crews.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/commands/workers.h"
#include "runtime/cpu/objects/lock.h"

#define FORK_PATIENCE NANOSECONDS_PER_SECOND
#define FORK_POLL_INTERVAL (NANOSECONDS_PER_MILLISECOND / 10)

static void before_fork(void)
{
    uint64_t deadline = anycl__clock_now() + FORK_PATIENCE;
    lock_device();
    anycl__crews_pause();
    while (anycl__queues_have_started_commands() && anycl__clock_now() < deadline) {
        unlock_device();
        anycl__sleep(FORK_POLL_INTERVAL);
        lock_device();
    }
}

static void after_fork_in_parent(void)
{
    anycl__crews_resume();
    unlock_device();
}

/* What is still queued runs once the child uses the device: a child that only calls exec starts no thread. */
static void after_fork_in_child(void)
{
    anycl__device_lock = (struct os_mutex){0};
    anycl__workers_forget();
    anycl__crews_forget();
    anycl__alone_forget_threads();
    anycl__callbacks_forget();
    anycl__queues_abandon_started_commands();
}

bool anycl__device_settle_in(void)
{
    static struct os_once pinned;
    static bool watching_fork;
    anycl__once(&pinned, anycl__pin_module);

    lock_device();
    if (!watching_fork)
        watching_fork = anycl__at_fork(before_fork, after_fork_in_parent, after_fork_in_child);
    bool settled = watching_fork;
    unlock_device();
    return settled;
}
