/* The line of ready commands, and the jobs in flight. */
#include "runtime/cpu/jobs.h"

#include "os/memory.h"
#include "runtime/cpu/lock.h"
#include "runtime/cpu/workers.h"

/* Jobs are reused and never freed, so a thread may try for a ticket of one that has long ended. It either gets none,
 * or one of the job's next use. Only a ticket lets it read the other fields. */
struct job {
    _Alignas(CACHE_LINE_SIZE) _Atomic int64_t tickets; /* failed tries take it below zero */
    _Atomic unsigned unreturned;                       /* tickets that are on offer or in use */
    struct command *command;
    struct partition partition;
    struct job *next_idle;
};

/* So that there is always a job, however short memory is. */
static struct job first_job;

/* Spinning threads read this, so it has a cache line to itself. It is the job that opened last, and may have closed. */
static struct {
    _Alignas(CACHE_LINE_SIZE) struct job *_Atomic job;
} newest = {&first_job};

/* Changed under the device lock. */
static struct {
    struct command_list ready;
    atomic_bool has_ready;
    _Atomic unsigned demand;
    struct job *idle;
    unsigned pause_count;
} line = {.idle = &first_job};

bool anycl__jobs_have_open(void)
{
    return newest.job->tickets > 0;
}

unsigned anycl__jobs_demand(void)
{
    return atomic_load_explicit(&line.demand, memory_order_relaxed);
}

const struct command *anycl__jobs_open_command(void)
{
    return anycl__jobs_have_open() ? newest.job->command : NULL;
}

/* Whoever closes a job reads has_ready afterwards, and whoever adds a command looks at the tickets afterwards, so at
 * least one of them opens the next job. */
void anycl__jobs_add(struct command *command)
{
    command_list_append(&line.ready, command);
    line.has_ready = true;
}

/* If this fails, a job is in flight, and the line moves when it ends. */
static struct job *take_idle_job(void)
{
    struct job *job = line.idle;
    if (job) {
        line.idle = job->next_idle;
        return job;
    }
    job = anycl__aligned_allocate(sizeof *job, CACHE_LINE_SIZE);
    if (job)
        *job = (struct job){0};
    return job;
}

static void open_job(struct job *job)
{
    struct command *command = command_list_take(&line.ready);
    atomic_store_explicit(&line.has_ready, line.ready.first != NULL, memory_order_relaxed);
    command->started = true;
    command->job = job;

    job->command = command;
    anycl__partition_prepare(&job->partition, &command->plan);
    unsigned width = job->partition.plan.width;
    atomic_store_explicit(&line.demand, anycl__jobs_demand() + width, memory_order_relaxed);
    atomic_store_explicit(&job->unreturned, width, memory_order_relaxed);
    if (newest.job != job)
        newest.job = job;
    job->tickets = width;
}

void anycl__jobs_advance(void)
{
    if (!line.ready.first || line.pause_count > 0 || anycl__jobs_have_open())
        return;
    struct job *job = take_idle_job();
    if (!job)
        return;
    open_job(job);
    anycl__workers_recruit();
}

void anycl__jobs_retire(struct job *job)
{
    atomic_store_explicit(&line.demand, anycl__jobs_demand() - job->partition.plan.width, memory_order_relaxed);
    job->next_idle = line.idle;
    line.idle = job;
}

void anycl__jobs_pause(void)
{
    line.pause_count++;
}

void anycl__jobs_resume(void)
{
    line.pause_count--;
    anycl__jobs_advance();
}

bool anycl__jobs_are_paused(void)
{
    return line.pause_count > 0;
}

void anycl__jobs_forget(void)
{
    if (anycl__jobs_demand() > 0) {
        first_job = (struct job){0};
        newest.job = line.idle = &first_job;
    }
    line.demand = 0;
    line.pause_count = 0;
}

bool anycl__ticket_take(struct ticket *ticket)
{
    struct job *job = newest.job;
    if (atomic_load_explicit(&job->tickets, memory_order_relaxed) <= 0)
        return false;
    int64_t number = atomic_fetch_sub(&job->tickets, 1);
    *ticket = (struct ticket){job, (unsigned)number};
    return number > 0;
}

static void open_next(void)
{
    if (!line.has_ready)
        return;
    lock_device();
    anycl__jobs_advance();
    unlock_device();
}

/* Returns the number of tickets that it withdrew. */
static unsigned close_job(struct job *job)
{
    int64_t unused = job->tickets > 0 ? atomic_exchange(&job->tickets, 0) : 0;
    if (unused <= 0)
        return 0;
    open_next();
    return (unsigned)unused;
}

/* A thread that got no working memory has taken no unit, so nothing is lost if the others have run them all. */
static void complete(const struct job *job)
{
    struct command *command = job->command;
    if (command->failure == CL_OUT_OF_RESOURCES && anycl__partition_is_drained(&job->partition))
        command->failure = CL_SUCCESS;
    anycl__command_complete(command);
}

void anycl__ticket_use(struct ticket ticket, unsigned seat, struct scratch *scratch)
{
    struct job *job = ticket.job;
    struct command *command = job->command;
    bool is_first = ticket.number == job->partition.plan.width;
    if (is_first)
        anycl__event_stamp(&command->event, TIME_STARTED);
    if (ticket.number == 1)
        open_next();
    else
        anycl__workers_recruit_more();

    struct participant participant = {anycl__partition_join(&job->partition, seat), scratch, is_first};
    anycl__command_run(command, &participant);

    unsigned returned = 1 + close_job(job);
    if (atomic_fetch_sub_explicit(&job->unreturned, returned, memory_order_acq_rel) == returned)
        complete(job);
}
