/* Locks on one word each. The mutex is the three-state one of Drepper's "Futexes Are Tricky". */
#include "os/lock.h"

#include "os/process.h"
#include "os/thread.h"

enum { UNLOCKED, LOCKED, CONTENDED };
enum { SPINS_BEFORE_SLEEP = 64 };

/* While its function runs, a once holds ONCE_RUNNING plus the id of the process. */
enum { ONCE_NEW, ONCE_DONE, ONCE_RUNNING };

bool anycl__mutex_try_lock(struct os_mutex *mutex)
{
    uint32_t expected = UNLOCKED;
    return atomic_compare_exchange_strong_explicit(&mutex->state, &expected, LOCKED, memory_order_acquire,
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
    while (atomic_exchange_explicit(&mutex->state, CONTENDED, memory_order_acquire) != UNLOCKED)
        anycl__wait(&mutex->state, CONTENDED);
}

void anycl__mutex_unlock(struct os_mutex *mutex)
{
    if (atomic_exchange_explicit(&mutex->state, UNLOCKED, memory_order_release) == CONTENDED)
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
