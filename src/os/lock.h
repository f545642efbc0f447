/* Mutexes, condition variables and one-time initialisation, on the wait and wake of os/thread.h.
 * Each starts as {0}, needs no destruction, and may be set to {0} again in the child of a fork. */
#ifndef ANYCL_OS_LOCK_H
#define ANYCL_OS_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Not recursive. */
struct os_mutex {
    _Atomic uint32_t state;
};

struct os_condition {
    _Atomic uint32_t sequence, waiter_count;
};

struct os_once {
    _Atomic uint32_t state;
};

void anycl__mutex_lock(struct os_mutex *mutex);
bool anycl__mutex_try_lock(struct os_mutex *mutex);
void anycl__mutex_unlock(struct os_mutex *mutex);

/* From now on, anycl__mutex_lock in the child of a fork does not wait for a thread of the parent. What such a mutex
 * guards must be sound at every moment. */
void anycl__free_mutexes_after_fork(void);

/* May return early, so call it in a loop. */
void anycl__condition_wait(struct os_condition *condition, struct os_mutex *mutex);

/* Makes no system call when nobody waits. */
void anycl__condition_broadcast(struct os_condition *condition);

/* Runs `function` once, and returns when it has run. If the process forks meanwhile, the child runs it afresh. */
void anycl__once(struct os_once *once, void (*function)(void));
void anycl__once_with(struct os_once *once, void (*function)(void *), void *argument);

bool anycl__once_is_done(const struct os_once *once);

#endif
