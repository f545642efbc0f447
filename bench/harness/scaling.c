/* The scaling section: one process on all cores, against a one-thread process on each core at the same time. The
 * second is the most that the machine can give, whatever its clock and its caches do under load. */
#include "execution.h"
#include "failure.h"
#include "kernels/suite.h"
#include "sections.h"
#include "worker.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEAM_COUNT = 3, TURNS_PER_ROUND = 6 };

static const double turn_seconds = 0.05;

struct scaling {
    const char *folder;
    struct workload *workload;
    struct execution execution;
    bool is_right;
};

/* Processes with the same number of threads, which run at the same time. */
struct team {
    const char *name;
    int size, threads;
    struct worker *workers;
};

static void prepare(void *state, const struct device *device, const struct runtime *runtime)
{
    struct scaling *scaling = state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/kernels/tuned/divergent/mandelbrot.cl", scaling->folder);
    execution_create(&scaling->execution, device, scaling->workload);
    execution_bind(&scaling->execution, device_build_source(device, path, "-Dint_id=int -Duint_id=uint"));
    scaling->is_right = execution_verify(&scaling->execution, runtime->name);
}

/* Throughput needs the mean of a turn's runs. The shortest could be one that had the machine to itself. */
static double measure(void *state, size_t item)
{
    const struct scaling *scaling = state;
    double end = seconds_now() + turn_seconds, total = 0;
    int runs = 0;
    (void)item;
    for (; seconds_now() < end; runs++)
        total += execution_run(&scaling->execution);
    return scaling->is_right ? total / runs : NAN;
}

static void start_team(struct team *team, const struct task *task, struct runtime runtime)
{
    char setting[32];
    snprintf(setting, sizeof setting, "ANYCL_THREADS=%d", team->threads);
    runtime_add_setting(&runtime, setting);
    /* Trials could leave each process with another build, whose speed would pass for the scheduler's. */
    runtime_add_setting(&runtime, "ANYCL_ALTERNATIVE=0");
    team->workers = allocate((size_t)team->size, sizeof *team->workers);
    for (int i = 0; i < team->size; i++)
        team->workers[i] = worker_start(task, &runtime);
    for (int i = 0; i < team->size; i++)
        worker_answer(&team->workers[i]);
}

static double seconds_per_picture(const struct team *team)
{
    double pictures_per_second = 0;
    for (int i = 0; i < team->size; i++)
        worker_request(&team->workers[i], 0);
    for (int i = 0; i < team->size; i++)
        pictures_per_second += 1 / worker_answer(&team->workers[i]);
    return 1 / pictures_per_second;
}

static void stop_team(struct team *team)
{
    for (int i = 0; i < team->size; i++)
        worker_stop(&team->workers[i]);
    free(team->workers);
}

/* A shared machine drifts by more than the teams differ, so each is compared with the first in the same turn. */
static void time_teams(const struct team teams[TEAM_COUNT], size_t turns, struct results *results)
{
    double *seconds = allocate(turns, sizeof *seconds), *ratios = allocate(TEAM_COUNT * turns, sizeof *ratios);
    for (size_t turn = 0; turn < turns; turn++) {
        seconds[turn] = seconds_per_picture(&teams[0]);
        ratios[turn] = 1;
        for (size_t i = 1; i < TEAM_COUNT; i++)
            ratios[i * turns + turn] = seconds_per_picture(&teams[i]) / seconds[turn];
    }
    double usual = median(seconds, turns);
    for (size_t i = 0; i < TEAM_COUNT; i++)
        results_record(results, "scaling", teams[i].name, 0, usual * median(&ratios[i * turns], turns));
    free(seconds);
    free(ratios);
}

static void print_teams(const struct team teams[TEAM_COUNT], const struct results *results, int cores)
{
    printf("\nScaling of mandelbrot on %3d cores %19s %10s\n", cores, "ms a picture", "throughput");
    for (size_t i = 0; i < TEAM_COUNT; i++) {
        double cost = results_cost(results, "scaling", teams[i].name, 0);
        printf("%-44s %9.3f %9.1f%%\n", teams[i].name, cost * 1e3,
               100 * results_cost(results, "scaling", teams[0].name, 0) / cost);
    }
}

void measure_scaling(const struct options *options, struct results *results)
{
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    struct team teams[TEAM_COUNT] = {{"a one-thread process on each core", cores, 1, NULL},
                                     {"one process, a thread for each core", 1, cores, NULL},
                                     {"one process, 256 threads", 1, 256, NULL}};
    struct scaling scaling = {.folder = options->folder, .workload = workload_create(1)};
    find_benchmark("mandelbrot")->describe(scaling.workload);

    for (size_t i = 0; i < TEAM_COUNT; i++)
        start_team(&teams[i], &(struct task){prepare, measure, &scaling, TIMER_WALL}, options->runtimes[0]);
    time_teams(teams, (size_t)options->rounds * TURNS_PER_ROUND, results);
    for (size_t i = 0; i < TEAM_COUNT; i++)
        stop_team(&teams[i]);
    workload_free(scaling.workload);
    print_teams(teams, results, cores);
}
