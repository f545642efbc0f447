/* Locks on one word each. The mutex is the three-state one of Drepper's "Futexes Are Tricky". */
#include "os/lock.h"

#include "os/process.h"
#include "os/thread.h"

/* A mutex that is held has its state in the low bits, and above them the generation of the process that took it. */
enum { UNLOCKED, LOCKED, CONTENDED, GENERATION_STEP = 4 };
enum { SPINS_BEFORE_SLEEP = 64 };

/* While its function runs, a once holds ONCE_RUNNING plus the id of the process. */
enum { ONCE_NEW, ONCE_DONE, ONCE_RUNNING };

/* It changes only in the child of a fork, while that has one thread. */
static uint32_t generation;

static void begin_generation(void)
{
    generation += GENERATION_STEP;
}

static void watch_forks(void)
{
    anycl__at_fork(NULL, NULL, begin_generation);
}

void anycl__free_mutexes_after_fork(void)
{
    static struct os_once once;
    anycl__once(&once, watch_forks);
}

static bool is_held(uint32_t state)
{
    return state == generation + LOCKED || state == generation + CONTENDED;
}

bool anycl__mutex_try_lock(struct os_mutex *mutex)
{
    uint32_t expected = UNLOCKED;
    return atomic_compare_exchange_strong_explicit(&mutex->state, &expected, generation + LOCKED, memory_order_acquire,
                                                   memory_order_relaxed);
}

void anycl__mutex_lock(struct os_mutex *mutex)
{
    if (anycl__mutex_try_lock(mutex))
        return;
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        anycl__pause();
        if (atomic_load_explicit(&mutex->state, memory_order_relaxed) == UNLOCKED && anycl__mutex_try_lock(mutex))
            return;
    }
    while (is_held(atomic_exchange_explicit(&mutex->state, generation + CONTENDED, memory_order_acquire)))
        anycl__wait(&mutex->state, generation + CONTENDED);
}

void anycl__mutex_unlock(struct os_mutex *mutex)
{
    if (atomic_exchange_explicit(&mutex->state, UNLOCKED, memory_order_release) == generation + CONTENDED)
        anycl__wake_one(&mutex->state);
}

void anycl__condition_wait(struct os_condition *condition, struct os_mutex *mutex)
{
    atomic_fetch_add(&condition->waiter_count, 1);
    uint32_t sequence = atomic_load(&condition->sequence);
    anycl__mutex_unlock(mutex);
    anycl__wait(&condition->sequence, sequence);
    atomic_fetch_sub(&condition->waiter_count, 1);
    anycl__mutex_lock(mutex);
}

void anycl__condition_broadcast(struct os_condition *condition)
{
    if (atomic_load(&condition->waiter_count) == 0)
        return;
    atomic_fetch_add(&condition->sequence, 1);
    anycl__wake_all(&condition->sequence);
}

void anycl__once_with(struct os_once *once, void (*function)(void *), void *argument)
{
    uint32_t state;
    while ((state = atomic_load_explicit(&once->state, memory_order_acquire)) != ONCE_DONE) {
        uint32_t running_here = ONCE_RUNNING + anycl__process_id();
        if (state == running_here) {
            anycl__wait(&once->state, state);
        } else if (atomic_compare_exchange_strong(&once->state, &state, running_here)) {
            function(argument);
            atomic_store_explicit(&once->state, ONCE_DONE, memory_order_release);
            anycl__wake_all(&once->state);
        }
    }
}

static void call_without_argument(void *function)
{
    (*(void (**)(void))function)();
}

void anycl__once(struct os_once *once, void (*function)(void))
{
    anycl__once_with(once, call_without_argument, (void *)&function);
}

bool anycl__once_is_done(const struct os_once *once)
{
    return atomic_load_explicit(&once->state, memory_order_acquire) == ONCE_DONE;
}
