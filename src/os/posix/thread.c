/* Threads and fork handlers, on pthreads. */
#include "os/thread.h"

#include "os/fault.h"
#include "os/lock.h"
#include "os/posix/posix.h"
#include "os/system.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

enum { MAX_FORK_HANDLERS = 32, STACK_GRANULE = 1 << 16 };

struct fork_handlers {
    void (*prepare)(void), (*parent)(void), (*child)(void);
};

/* An entry is written under the mutex before the count includes it, and then never changes. */
static struct fork_handlers fork_handlers[MAX_FORK_HANDLERS];
static _Atomic unsigned fork_handler_count;
static struct os_mutex fork_handler_mutex;

static _Thread_local bool skips_fork_handlers;
static _Thread_local unsigned prepared_count;

static void *run_thread(void *argument)
{
    const struct os_thread *thread = argument;
    thread->function(thread->argument);
    return NULL;
}

/* A new thread inherits its creator's mask. Blocking a fault's signal would hide it from the host's handler. */
static bool create_with_signals_blocked(struct os_thread *thread, const pthread_attr_t *attributes)
{
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);

    pthread_t handle;
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    bool created = pthread_create(&handle, attributes, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (created)
        thread->handle = (uintptr_t)handle;
    return created;
}

bool anycl__thread_start(struct os_thread *thread, void (*function)(void *), void *argument, size_t stack_size)
{
    pthread_attr_t attributes;
    if (anycl__fault(OS_THREAD) || pthread_attr_init(&attributes) != 0)
        return false;
    thread->function = function;
    thread->argument = argument;
    size_t size =
        stack_size ? (stack_size + 2 * STACK_GRANULE - 1) / STACK_GRANULE * STACK_GRANULE : OS_DEFAULT_STACK_SIZE;
    bool started =
        pthread_attr_setstacksize(&attributes, size) == 0 && create_with_signals_blocked(thread, &attributes);
    pthread_attr_destroy(&attributes);
    return started;
}

void anycl__thread_join(struct os_thread *thread)
{
    pthread_join((pthread_t)thread->handle, NULL);
}

void anycl__thread_take_seat(unsigned seat)
{
    (void)seat;
}

uintptr_t anycl__thread_id(void)
{
    return (uintptr_t)pthread_self();
}

size_t anycl__stack_left(void)
{
    static _Thread_local uintptr_t low, high;
    if (!high && !anycl__stack_bounds(&low, &high))
        low = high = 1;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > low && here < high ? here - low : 0;
}

void anycl__yield(void)
{
    sched_yield();
}

void anycl__skip_fork_handlers(bool skip)
{
    skips_fork_handlers = skip;
}

static void prepare_fork(void)
{
    prepared_count = skips_fork_handlers ? 0 : atomic_load(&fork_handler_count);
    for (unsigned i = prepared_count; i-- > 0;)
        if (fork_handlers[i].prepare)
            fork_handlers[i].prepare();
}

static void resume_parent(void)
{
    for (unsigned i = 0; i < prepared_count; i++)
        if (fork_handlers[i].parent)
            fork_handlers[i].parent();
}

static void resume_child(void)
{
    fork_handler_mutex = (struct os_mutex){0};
    for (unsigned i = 0; i < prepared_count; i++)
        if (fork_handlers[i].child)
            fork_handlers[i].child();
}

bool anycl__at_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    anycl__mutex_lock(&fork_handler_mutex);
    unsigned count = atomic_load(&fork_handler_count);
    bool added = count < MAX_FORK_HANDLERS && (count || pthread_atfork(prepare_fork, resume_parent, resume_child) == 0);
    if (added) {
        fork_handlers[count] = (struct fork_handlers){prepare, parent, child};
        atomic_store(&fork_handler_count, count + 1);
    }
    anycl__mutex_unlock(&fork_handler_mutex);
    return added;
}
