/* The line of callbacks. One runs at a time, unless it takes so long that it may be waiting for a later one. A second
 * thread watches for that, and then carries on with the line. */
#include "runtime/cpu/objects/callbacks.h"

#include "os/clock.h"
#include "os/thread.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/lock.h"

/* Times are in nanoseconds. */
enum {
    LONGEST_TURN = 250000000,
    FIRST_PATIENCE = 2000000000, /* of a wait, with one callback */
    LATER_PATIENCE = 10000000    /* a program that waits under its callbacks' lock is likely to do so again */
};

enum { MOST_THREADS = 64 };

/* A callback that is running. */
struct turn {
    const struct callback_owner *owner;
    uint64_t number, start;
    uintptr_t thread;
    struct turn *earlier;
};

/* The device lock guards these. */
static struct {
    struct callback *first, *last;
    uint64_t last_number;
    atomic_bool is_busy; /* a callback is in the line or running */
} line;

static struct caller_pool {
    struct turn *latest_turn;
    unsigned thread_count, idle_count, watcher_count, waiter_count;
    _Atomic uint32_t summons, finished_turns;
} callers;

static struct os_thread threads[MOST_THREADS];

static void sleep_on(_Atomic uint32_t *word, uint64_t nanoseconds)
{
    uint32_t seen = *word;
    unlock_device();
    if (nanoseconds)
        anycl__wait_for(word, seen, nanoseconds);
    else
        anycl__wait(word, seen);
    lock_device();
}

/* How much longer the callback that is running may hold up the line. */
static uint64_t time_to_next_turn(void)
{
    uint64_t taken = callers.latest_turn ? anycl__clock_now() - callers.latest_turn->start : LONGEST_TURN;
    return taken < LONGEST_TURN ? LONGEST_TURN - taken : 0;
}

/* If the callback has forked, its turn is no longer listed in the child. */
static void end_turn(const struct turn *turn)
{
    struct turn **link = &callers.latest_turn;
    while (*link && *link != turn)
        link = &(*link)->earlier;
    if (*link)
        *link = turn->earlier;
    line.is_busy = line.first || callers.latest_turn;
    callers.idle_count++;
    callers.finished_turns++;
    if (callers.waiter_count > 0)
        anycl__wake_all(&callers.finished_turns);
}

static void take_turn(void)
{
    struct callback *callback = line.first;
    line.first = callback->next;
    struct turn turn = {callback->owner, callback->number, anycl__clock_now(), anycl__thread_id(), callers.latest_turn};
    callers.latest_turn = &turn;
    callers.idle_count--;
    anycl__callbacks_recruit();
    unlock_device();
    callback->call(callback->argument);
    lock_device();
    end_turn(&turn);
}

static void caller_main(void *unused)
{
    (void)unused;
    anycl__thread_set_name("anycl-callback");
    lock_device();
    for (;;) {
        uint64_t delay = time_to_next_turn();
        if (line.first && delay == 0) {
            take_turn();
            continue;
        }
        callers.watcher_count += delay > 0;
        sleep_on(&callers.summons, delay);
        callers.watcher_count -= delay > 0;
    }
}

static bool start_caller(void)
{
    if (callers.thread_count == MOST_THREADS ||
        !anycl__thread_start(&threads[callers.thread_count], caller_main, NULL, WORKER_STACK_SIZE))
        return false;
    callers.thread_count++;
    callers.idle_count++;
    return true;
}

bool anycl__callbacks_start(void)
{
    return callers.thread_count > 0 || start_caller();
}

void anycl__callbacks_recruit(void)
{
    if (!line.first)
        return;
    if (callers.idle_count == 0) {
        start_caller();
    } else if (callers.watcher_count == 0 || time_to_next_turn() == 0) {
        callers.summons++;
        anycl__wake_one(&callers.summons);
    }
}

void anycl__callbacks_post(struct callback *callback)
{
    callback->number = ++line.last_number;
    callback->next = NULL;
    *(line.first ? &line.last->next : &line.first) = callback;
    line.last = callback;
    line.is_busy = true;
    anycl__callbacks_recruit();
}

void anycl__callbacks_forget(void)
{
    callers = (struct caller_pool){0};
    line.is_busy = line.first != NULL;
}

/* Returns the number of the owner's oldest callback up to `last` that has not returned, or 0. */
static uint64_t find_awaited(const struct callback_owner *owner, uint64_t last)
{
    uint64_t oldest = 0;
    for (const struct turn *turn = callers.latest_turn; turn; turn = turn->earlier) {
        if (turn->thread == anycl__thread_id())
            return 0;
        if (turn->owner == owner && turn->number <= last)
            oldest = turn->number;
    }
    for (const struct callback *next = line.first; !oldest && next && next->number <= last; next = next->next)
        oldest = next->owner == owner ? next->number : 0;
    return oldest;
}

void anycl__callbacks_wait(struct callback_owner *owner)
{
    if (!line.is_busy)
        return;
    lock_device();
    anycl__callbacks_recruit();
    callers.waiter_count++;
    uint64_t last = line.last_number, deadline = 0;
    for (uint64_t awaited, previous = 0; (awaited = find_awaited(owner, last)); previous = awaited) {
        uint64_t now = anycl__clock_now();
        if (awaited != previous)
            deadline = now + (owner->has_outlasted_wait ? LATER_PATIENCE : FIRST_PATIENCE);
        if (now >= deadline) {
            owner->has_outlasted_wait = true;
            break;
        }
        sleep_on(&callers.finished_turns, deadline - now);
    }
    callers.waiter_count--;
    unlock_device();
}
