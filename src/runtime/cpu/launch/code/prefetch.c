/* The queue of likely kernels, and the threads that serve it. They start at the first wait that finds it filled. */
#include "runtime/cpu/launch/code/prefetch.h"

#include "os/process.h"
#include "os/thread.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

enum { MOST_HELPERS = 7 };

struct helper {
    struct os_thread thread;
    const struct deferred_kernel *kernel; /* NULL while idle */
};

/* The lock guards the rest, and each kernel's next_expected. */
static struct os_mutex lock;
static struct prefetch {
    uint32_t process;
    struct os_condition changed;
    struct deferred_kernel *first, *last;
    unsigned queued_count, waiter_count, helper_count, idle_count;
    struct helper helpers[MOST_HELPERS];
} state;

/* The child of a fork has neither the helpers nor the waiters, and starts afresh. */
static void lock_state(void)
{
    anycl__mutex_lock(&lock);
    if (state.process != anycl__process_id())
        state = (struct prefetch){.process = anycl__process_id()};
}

static void enqueue(struct deferred_kernel *kernel)
{
    kernel->next_expected = NULL;
    *(state.first ? &state.last->next_expected : &state.first) = kernel;
    state.last = kernel;
    state.queued_count++;
}

static struct deferred_kernel *dequeue(void)
{
    struct deferred_kernel *kernel = state.first;
    state.first = kernel->next_expected;
    state.queued_count--;
    return kernel;
}

static void keep_useful(const struct deferred_program *forgotten)
{
    for (unsigned left = state.queued_count; left > 0; left--) {
        struct deferred_kernel *kernel = dequeue();
        if (kernel->program != forgotten && !kernel->is_wanted)
            enqueue(kernel);
    }
}

static void help(void *argument)
{
    struct helper *helper = argument;
    anycl__thread_set_name("anycl-compile");
    anycl__mutex_lock(&lock);
    for (;;) {
        while (!state.first || !state.waiter_count)
            anycl__condition_wait(&state.changed, &lock);
        struct deferred_kernel *kernel = dequeue();
        helper->kernel = kernel;
        state.idle_count--;
        anycl__mutex_unlock(&lock);
        anycl__deferred_anticipate(kernel);
        anycl__mutex_lock(&lock);
        helper->kernel = NULL;
        state.idle_count++;
        anycl__condition_broadcast(&state.changed);
    }
}

/* An outline from the cache means that an earlier run has generated what the program launches. */
void anycl__prefetch_expect(struct deferred_kernel *kernel)
{
    if (kernel->is_expected || atomic_exchange(&kernel->is_expected, true) || !kernel->program->outline.module.size)
        return;
    lock_state();
    enqueue(kernel);
    anycl__mutex_unlock(&lock);
}

void anycl__prefetch_begin(void)
{
    uint64_t most = smaller(smaller(anycl__device_cpu_count(), anycl__device_thread_count()) - 1, MOST_HELPERS);
    lock_state();
    keep_useful(NULL);
    state.waiter_count++;
    while (state.idle_count < state.queued_count && state.helper_count < most) {
        struct helper *helper = &state.helpers[state.helper_count];
        if (!anycl__thread_start(&helper->thread, help, helper, 0))
            break;
        state.helper_count++;
        state.idle_count++;
    }
    anycl__condition_broadcast(&state.changed);
    anycl__mutex_unlock(&lock);
}

void anycl__prefetch_end(void)
{
    lock_state();
    state.waiter_count--;
    anycl__mutex_unlock(&lock);
}

static bool is_being_helped(const struct deferred_program *program)
{
    for (unsigned i = 0; i < state.helper_count; i++)
        if (state.helpers[i].kernel && state.helpers[i].kernel->program == program)
            return true;
    return false;
}

void anycl__prefetch_forget(const struct deferred_program *program)
{
    if (anycl__process_has_killed_threads())
        return;
    lock_state();
    keep_useful(program);
    while (is_being_helped(program))
        anycl__condition_wait(&state.changed, &lock);
    anycl__mutex_unlock(&lock);
}
