/* A lock for many readers or one writer, who never waits for it. */
#include "runtime/cpu/commands/alone.h"

#include "os/thread.h"

#include <stdatomic.h>

enum { ALONE = 1, USER = 2 };

/* ALONE, and a USER for each thread that uses atomic operations or waits to. */
static _Atomic uint32_t state;

void anycl__atomics_begin(void)
{
    for (uint32_t seen = atomic_fetch_add(&state, USER) + USER; seen & ALONE; seen = atomic_load(&state))
        anycl__wait(&state, seen);
}

void anycl__atomics_end(void)
{
    atomic_fetch_sub(&state, USER);
}

bool anycl__alone_begin(void)
{
    return atomic_compare_exchange_strong(&state, &(uint32_t){0}, ALONE);
}

void anycl__alone_end(void)
{
    if (atomic_fetch_sub(&state, ALONE) != ALONE)
        anycl__wake_all(&state);
}

void anycl__alone_become_user(void)
{
    atomic_fetch_add(&state, USER);
    if (atomic_fetch_sub(&state, ALONE) != ALONE + USER)
        anycl__wake_all(&state);
}

/* The thread that forked may be one of the users, so they all stay counted. */
void anycl__alone_forget_threads(void)
{
    atomic_fetch_and(&state, ~(uint32_t)ALONE);
}
