/* The line of ready commands, and the crews in flight. */
#include "runtime/cpu/commands/crews.h"

#include "os/memory.h"
#include "runtime/cpu/commands/workers.h"
#include "runtime/cpu/objects/lock.h"

/* Crews are reused and never freed, so a thread may try for a ticket of one that has long ended. It either gets none,
 * or one of the crew's next use. Only a ticket lets it read the other fields. */
struct crew {
    _Alignas(CACHE_LINE_SIZE) _Atomic int64_t tickets; /* failed tries take it below zero */
    _Atomic unsigned unreturned;                       /* tickets that are on offer or in use */
    struct command *command;
    struct partition partition;
    struct crew *next_idle;
};

/* So that there is always a crew, however short memory is. */
static struct crew first_crew;

/* Spinning threads read this, so it has a cache line to itself. It is the crew that opened last, and may have closed.
 */
static struct {
    _Alignas(CACHE_LINE_SIZE) struct crew *_Atomic crew;
} newest = {&first_crew};

/* Changed under the device lock. */
static struct {
    struct command_list ready;
    atomic_bool has_ready;
    _Atomic unsigned demand;
    struct crew *idle;
    unsigned pause_count;
} line = {.idle = &first_crew};

bool anycl__crews_have_open(void)
{
    return newest.crew->tickets > 0;
}

unsigned anycl__crews_demand(void)
{
    return atomic_load_explicit(&line.demand, memory_order_relaxed);
}

const struct command *anycl__crews_open_command(void)
{
    return anycl__crews_have_open() ? newest.crew->command : NULL;
}

/* Whoever closes a crew reads has_ready afterwards, and whoever adds a command looks at the tickets afterwards, so at
 * least one of them opens the next crew. */
void anycl__crews_add(struct command *command)
{
    command_list_append(&line.ready, command);
    line.has_ready = true;
}

/* If this fails, a crew is in flight, and the line moves when it ends. */
static struct crew *take_idle_crew(void)
{
    struct crew *crew = line.idle;
    if (crew) {
        line.idle = crew->next_idle;
        return crew;
    }
    crew = anycl__aligned_allocate(sizeof *crew, CACHE_LINE_SIZE);
    if (crew)
        *crew = (struct crew){0};
    return crew;
}

static void open_crew(struct crew *crew)
{
    struct command *command = command_list_take(&line.ready);
    atomic_store_explicit(&line.has_ready, line.ready.first != NULL, memory_order_relaxed);
    command->started = true;
    command->crew = crew;

    crew->command = command;
    anycl__partition_prepare(&crew->partition, &command->plan);
    unsigned width = crew->partition.plan.width;
    atomic_store_explicit(&line.demand, anycl__crews_demand() + width, memory_order_relaxed);
    atomic_store_explicit(&crew->unreturned, width, memory_order_relaxed);
    if (newest.crew != crew)
        newest.crew = crew;
    crew->tickets = width;
}

void anycl__crews_advance(void)
{
    if (!line.ready.first || line.pause_count > 0 || anycl__crews_have_open())
        return;
    struct crew *crew = take_idle_crew();
    if (!crew)
        return;
    open_crew(crew);
    anycl__workers_recruit();
}

void anycl__crews_retire(struct crew *crew)
{
    atomic_store_explicit(&line.demand, anycl__crews_demand() - crew->partition.plan.width, memory_order_relaxed);
    crew->next_idle = line.idle;
    line.idle = crew;
}

void anycl__crews_pause(void)
{
    line.pause_count++;
}

void anycl__crews_resume(void)
{
    line.pause_count--;
    anycl__crews_advance();
}

bool anycl__crews_are_paused(void)
{
    return line.pause_count > 0;
}

void anycl__crews_forget(void)
{
    if (anycl__crews_demand() > 0) {
        first_crew = (struct crew){0};
        newest.crew = line.idle = &first_crew;
    }
    line.demand = 0;
    line.pause_count = 0;
}

bool anycl__ticket_take(struct ticket *ticket)
{
    struct crew *crew = newest.crew;
    if (atomic_load_explicit(&crew->tickets, memory_order_relaxed) <= 0)
        return false;
    int64_t number = atomic_fetch_sub(&crew->tickets, 1);
    *ticket = (struct ticket){crew, (unsigned)number};
    return number > 0;
}

static void open_next(void)
{
    if (!line.has_ready)
        return;
    lock_device();
    anycl__crews_advance();
    unlock_device();
}

/* Returns the number of tickets that it withdrew. */
static unsigned close_crew(struct crew *crew)
{
    int64_t unused = crew->tickets > 0 ? atomic_exchange(&crew->tickets, 0) : 0;
    if (unused <= 0)
        return 0;
    open_next();
    return (unsigned)unused;
}

/* A thread that got no working memory has taken no unit, so nothing is lost if the others have run them all. */
static void complete(const struct crew *crew)
{
    struct command *command = crew->command;
    if (command->failure == CL_OUT_OF_RESOURCES && anycl__partition_is_drained(&crew->partition))
        command->failure = CL_SUCCESS;
    anycl__command_complete(command);
}

void anycl__ticket_use(struct ticket ticket, unsigned seat, struct workspace *workspace)
{
    struct crew *crew = ticket.crew;
    struct command *command = crew->command;
    bool is_first = ticket.number == crew->partition.plan.width;
    if (is_first)
        anycl__event_stamp(&command->event, TIME_STARTED);
    if (ticket.number == 1)
        open_next();
    else
        anycl__workers_recruit_more();

    struct participant participant = {anycl__partition_join(&crew->partition, seat), workspace, is_first};
    anycl__command_run(command, &participant);

    unsigned returned = 1 + close_crew(crew);
    if (atomic_fetch_sub_explicit(&crew->unreturned, returned, memory_order_acq_rel) == returned)
        complete(crew);
}
