/* Workers, the deputy, and the application's thread while it waits. */
#include "runtime/cpu/commands/workers.h"

#include "os/clock.h"
#include "os/thread.h"
#include "runtime/cpu/commands/crews.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

/* Times are in nanoseconds. */
enum {
    SPIN_TIME = 300000,       /* several times what sleeping and waking would cost */
    GREEDY_SPIN_TIME = 20000, /* after this, a spinning thread offers its CPU to others */
    POLLS_PER_CLOCK_READING = 32,
    SHORTEST_PATIENCE = 125000, /* of the deputy, for the application's thread to come */
    LONGEST_PATIENCE = 2000000
};

/* Waking a thread takes the waker a tenth of the time that the sleeper needs to get going, so each wakes several. */
enum { FIRST_RECRUITS = 2, FURTHER_RECRUITS = 8 };

struct worker {
    struct os_thread thread;
    unsigned seat;
    _Atomic uint32_t asleep;
    struct workspace workspace;
    struct worker *next_asleep;
};

enum deputy_state { DEPUTY_ABSENT, DEPUTY_BUSY, DEPUTY_WATCHING, DEPUTY_ASLEEP };

/* Changed under the device lock. */
static struct pool_state {
    _Atomic unsigned awake_count; /* of workers */
    unsigned worker_count;
    struct worker *asleep;

    bool seat_taken;          /* seat 0 */
    bool application_is_away; /* it has let the deputy's patience run out, and has not waited since */
    unsigned sleeper_count;   /* of application threads that wait without working */
    unsigned visit_count;     /* of application threads to the seat */

    _Atomic uint32_t deputy_state;
    struct os_thread deputy;
    atomic_bool inherited; /* from the parent of a fork, with no thread started since */
} pool;

/* Spins until is_over(argument) holds, or returns false after a while. */
static bool spin_until(bool (*is_over)(void *), void *argument)
{
    if (pool.awake_count >= anycl__device_cpu_count())
        return false;
    for (uint64_t start = 0;;) {
        for (unsigned i = 0; i < POLLS_PER_CLOCK_READING; i++) {
            if (is_over(argument))
                return true;
            anycl__pause();
        }
        uint64_t now = anycl__clock_now();
        start = start ? start : now;
        if (now - start > SPIN_TIME)
            return false;
        if (now - start > GREEDY_SPIN_TIME)
            anycl__yield();
    }
}

static void join_open_crews(unsigned seat, struct workspace *workspace)
{
    for (struct ticket ticket; anycl__ticket_take(&ticket);)
        anycl__ticket_use(ticket, seat, workspace);
}

/* Workers */

static bool has_open_crew(void *unused)
{
    (void)unused;
    return anycl__crews_have_open();
}

static void sleep_until_recruited(struct worker *worker)
{
    lock_device();
    if (!anycl__crews_have_open()) {
        worker->asleep = true;
        worker->next_asleep = pool.asleep;
        pool.asleep = worker;
        pool.awake_count--;
    }
    unlock_device();
    while (worker->asleep)
        anycl__wait(&worker->asleep, true);
}

static void worker_main(void *argument)
{
    struct worker *worker = argument;
    anycl__thread_set_name("anycl-worker");
    anycl__thread_take_seat(worker->seat);
    for (;;) {
        join_open_crews(worker->seat, &worker->workspace);
        if (!spin_until(has_open_crew, NULL))
            sleep_until_recruited(worker);
    }
}

static bool start_worker(void)
{
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return false;
    worker->seat = pool.worker_count + 1;
    if (!anycl__thread_start(&worker->thread, worker_main, worker, WORKER_STACK_SIZE)) {
        free(worker);
        return false;
    }
    pool.worker_count++;
    return true;
}

static bool is_short_of_workers(void)
{
    return pool.awake_count < smaller(anycl__crews_demand(), anycl__device_thread_count() - 1);
}

/* The deputy */

static bool seat_is_kept(void)
{
    return !pool.application_is_away && pool.sleeper_count == 0;
}

static bool seat_is_wanted(void)
{
    return !pool.seat_taken && anycl__crews_have_open();
}

/* The deputy never spins with nothing in flight, since the application's thread will want the CPU then. */
static bool has_open_crew_or_none(void *unused)
{
    return has_open_crew(unused) || anycl__crews_demand() == 0;
}

static void stand_in(void)
{
    pool.seat_taken = true;
    unlock_device();
    do
        join_open_crews(0, &anycl__common_workspace);
    while (spin_until(has_open_crew_or_none, NULL) && anycl__crews_have_open());
    lock_device();
    pool.seat_taken = false;
}

static void rest(enum deputy_state state, uint64_t patience)
{
    pool.deputy_state = state;
    unlock_device();
    if (state == DEPUTY_WATCHING)
        anycl__wait_for(&pool.deputy_state, state, patience);
    else
        anycl__wait(&pool.deputy_state, state);
    lock_device();
    pool.deputy_state = DEPUTY_BUSY;
}

/* While crews come and go, the deputy looks in at intervals, which costs a launch nothing. The intervals grow for as
 * long as the application's thread keeps coming. */
static void deputy_main(void *unused)
{
    (void)unused;
    anycl__thread_set_name("anycl-deputy");
    uint64_t patience = SHORTEST_PATIENCE;
    unsigned visits_seen = 0;
    bool was_wanted = false;
    lock_device();
    for (;;) {
        bool visited = pool.visit_count != visits_seen;
        visits_seen = pool.visit_count;
        if (visited)
            patience = smaller(2 * patience, LONGEST_PATIENCE);
        if (seat_is_wanted() && was_wanted && !visited) {
            pool.application_is_away = true;
            patience = SHORTEST_PATIENCE;
        }
        while (seat_is_wanted() && !seat_is_kept())
            stand_in();
        was_wanted = seat_is_wanted();
        rest(visited || was_wanted ? DEPUTY_WATCHING : DEPUTY_ASLEEP, patience);
    }
}

bool anycl__workers_start(void)
{
    if (pool.deputy_state == DEPUTY_ABSENT && anycl__thread_start(&pool.deputy, deputy_main, NULL, WORKER_STACK_SIZE)) {
        pool.deputy_state = DEPUTY_BUSY;
        pool.inherited = false;
    }
    return pool.deputy_state != DEPUTY_ABSENT;
}

static void alert_deputy(void)
{
    if (!seat_is_wanted() || !anycl__workers_start())
        return;
    bool is_needed_now = !seat_is_kept() && anycl__crews_demand() > pool.awake_count;
    if (pool.deputy_state == DEPUTY_ASLEEP || (pool.deputy_state == DEPUTY_WATCHING && is_needed_now)) {
        pool.deputy_state = DEPUTY_BUSY;
        anycl__wake_one(&pool.deputy_state);
    }
}

/* Starts up to `most` workers, or takes them off the list of sleepers. Returns how many of those are yet to be woken.
 */
static unsigned enlist(struct worker *sleepers[], unsigned most)
{
    unsigned count = 0;
    for (unsigned i = 0; i < most && is_short_of_workers() && anycl__crews_have_open(); i++) {
        struct worker *worker = pool.asleep;
        if (!worker && !start_worker())
            break;
        pool.awake_count++;
        if (worker) {
            pool.asleep = worker->next_asleep;
            worker->asleep = false;
            sleepers[count++] = worker;
        }
    }
    return count;
}

static void wake(struct worker *sleepers[], unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        anycl__wake_one(&sleepers[i]->asleep);
}

void anycl__workers_recruit(void)
{
    struct worker *sleepers[FIRST_RECRUITS];
    wake(sleepers, enlist(sleepers, FIRST_RECRUITS));
    alert_deputy();
}

void anycl__workers_recruit_more(void)
{
    if (!is_short_of_workers())
        return;
    struct worker *sleepers[FURTHER_RECRUITS];
    lock_device();
    unsigned count = enlist(sleepers, FURTHER_RECRUITS);
    unlock_device();
    wake(sleepers, count);
}

void anycl__workers_forget(void)
{
    pool = (struct pool_state){.inherited = true};
}

void anycl__workers_revive(void)
{
    if (!pool.inherited)
        return;
    lock_device();
    anycl__crews_advance();
    anycl__workers_recruit();
    anycl__callbacks_recruit();
    unlock_device();
}

/* The application's thread */

static bool is_awaited(const struct command *command, cl_event event, enum wait_scope scope)
{
    if (command->event.queue != event->queue)
        return false;
    const struct command *goal = (const struct command *)event;
    return command == goal || (command->sequence < goal->sequence && (goal->follows_all || scope == WAIT_FOR_QUEUE));
}

static bool has_ended_or_open_crew(void *event)
{
    return event_has_ended(event) || anycl__crews_have_open();
}

/* Returns when the event has ended, or when the thread is of no more use. */
static void work_towards(cl_event event, enum wait_scope scope)
{
    for (bool useful = true; useful && !event_has_ended(event);) {
        const struct command *open = anycl__crews_open_command();
        if (open && (open->calls_application || !is_awaited(open, event, scope)))
            return;
        struct ticket ticket;
        bool joined = open && anycl__ticket_take(&ticket);
        unlock_device();
        if (joined)
            anycl__ticket_use(ticket, 0, &anycl__common_workspace);
        useful = spin_until(has_ended_or_open_crew, event) || anycl__crews_have_open();
        lock_device();
    }
}

/* In the child of a fork the deputy may have failed to start, and then only trying again can help. */
static void sleep_until_ended(cl_event event)
{
    event->has_sleeper = true;
    pool.sleeper_count++;
    for (cl_int status; (status = event_status(event)) > CL_COMPLETE;) {
        anycl__workers_recruit();
        bool is_stalled = anycl__crews_have_open() && pool.deputy_state == DEPUTY_ABSENT;
        unlock_device();
        if (is_stalled)
            anycl__wait_for(&event->status, (uint32_t)status, LONGEST_PATIENCE);
        else
            anycl__wait(&event->status, (uint32_t)status);
        lock_device();
    }
    pool.sleeper_count--;
}

void anycl__workers_wait_for(cl_event event, enum wait_scope scope)
{
    if (event_has_ended(event))
        return;
    bool can_work = event->queue && anycl__stack_left() >= KERNEL_STACK_SIZE;
    lock_device();
    anycl__crews_advance();
    if (can_work && !pool.seat_taken) {
        pool.seat_taken = true;
        pool.visit_count++;
        work_towards(event, scope);
        pool.seat_taken = false;
    }
    if (!event_has_ended(event))
        sleep_until_ended(event);
    pool.application_is_away = !can_work;
    alert_deputy();
    unlock_device();
}
