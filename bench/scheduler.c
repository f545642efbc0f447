/* What the built-in device's scheduler costs, from which docs/scheduler.md works out its limits. The commands here
 * have no kernel, so this reaches below the API. Each figure is the least of many tries. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "os/clock.h"
#include "runtime/cpu/commands/command.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIES = 50, COMMANDS_PER_TRY = 100, CHUNKS_PER_THREAD = 20000, HANDOVERS = 2000 };
#define TIME_TO_FALL_ASLEEP (5 * NANOSECONDS_PER_MILLISECOND)

typedef cl_int (*work_function)(struct command *command, struct participant *participant);

static cl_command_queue queue;
static _Alignas(128) _Atomic unsigned arrivals;
static _Alignas(128) _Atomic unsigned turn;

/* Waits until all of the command's threads have come, and returns this one's place among them. */
static unsigned meet(const struct command *command)
{
    unsigned place = arrivals++;
    while (arrivals < command->plan.width)
        continue;
    return place;
}

static cl_int take_chunks(struct command *command, struct participant *participant)
{
    meet(command);
    for (struct chunk chunk; anycl__share_next(&participant->share, &chunk);)
        continue;
    return CL_SUCCESS;
}

static cl_int hand_line_over(struct command *command, struct participant *participant)
{
    (void)participant;
    for (unsigned own = meet(command); own < HANDOVERS; own += command->plan.width) {
        while (turn != own)
            continue;
        atomic_store_explicit(&turn, own + 1, memory_order_release);
    }
    return CL_SUCCESS;
}

static void run(work_function work, unsigned width, uint64_t chunks_per_thread)
{
    struct enqueue enqueue = {queue, CL_COMMAND_NATIVE_KERNEL, .blocking = true};
    struct command *command = anycl__command_create(&enqueue, sizeof *command);
    if (!command)
        exit(EXIT_FAILURE);
    command->work = work;
    command->plan = (struct work_plan){width * chunks_per_thread, 1, width, .brief = false};
    arrivals = turn = 0;
    if (anycl__command_submit(command, &enqueue) != CL_SUCCESS)
        exit(EXIT_FAILURE);
}

/* What to time, and how many of the measured thing that is. */
struct measurement {
    const char *name;
    work_function work;
    unsigned width, command_count;
    uint64_t chunks_per_thread, pause, count;
};

static void measure(const struct measurement *what)
{
    uint64_t least = UINT64_MAX;
    for (int try = 0; try < TRIES; try++) {
        if (what->pause)
            anycl__sleep(what->pause);
        uint64_t start = anycl__clock_now();
        for (unsigned i = 0; i < what->command_count; i++)
            run(what->work, what->width, what->chunks_per_thread);
        least = smaller(least, anycl__clock_now() - start);
    }
    printf("%-44s %9.3f\n", what->name, (double)least / 1e3 / (double)what->count);
}

int main(void)
{
    cl_device_id device = anycl__cpu_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    unsigned all = (unsigned)smaller(anycl__device_thread_count(), anycl__device_cpu_count());
    if (!queue || all < 2) {
        puts("The scheduler's costs need two cores.");
        return !queue;
    }
    const struct measurement measurements[] = {
        {"a command on the calling thread", take_chunks, 1, COMMANDS_PER_TRY, 1, 0, COMMANDS_PER_TRY},
        {"a command on all threads, awake", take_chunks, all, COMMANDS_PER_TRY, 1, 0, COMMANDS_PER_TRY},
        {"a command on all threads, asleep", take_chunks, all, 1, 1, TIME_TO_FALL_ASLEEP, 1},
        {"taking a chunk", take_chunks, all, 1, CHUNKS_PER_THREAD, 0, CHUNKS_PER_THREAD},
        {"passing a cache line to another core", hand_line_over, 2, 1, 1, 0, HANDOVERS},
    };
    printf("\nScheduler with %3u threads %27s\n", all, "microseconds");
    for (size_t i = 0; i < sizeof measurements / sizeof *measurements; i++)
        measure(&measurements[i]);
    return clReleaseCommandQueue(queue) != CL_SUCCESS || clReleaseContext(context) != CL_SUCCESS;
}
