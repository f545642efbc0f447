/* The variables through which launchers tell a process its place. */
#include "runtime/drivers/ranks.h"

#include "os/ascii.h"
#include "os/cpu.h"
#include "os/environment.h"

#include <stdlib.h>
#include <string.h>

/* These come before Slurm's, which mpirun's ranks inherit from the job's script. */
static const struct {
    const char *rank, *count;
} launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, /* MPICH and Intel MPI */
    {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
};

static long count_in(const char *variable)
{
    return read_count(anycl__variable(variable));
}

/* "2(x3),1" is three nodes with two tasks and then a node with one. */
static long tasks_on_node(const char *list, long node)
{
    while (list) {
        char *end;
        long tasks = strtol(list, &end, 10), repeats = strncmp(end, "(x", 2) == 0 ? strtol(end + 2, &end, 10) : 1;
        if (node < repeats || repeats < 1)
            return tasks;
        node -= repeats;
        list = strchr(end, ',');
        list = list ? list + 1 : NULL;
    }
    return 0;
}

static bool find_slurm_rank(struct node_rank *place)
{
    static const char *const lists[] = {"SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE", "SLURM_NTASKS_PER_NODE"};
    long node = count_in("SLURM_NODEID");
    *place = (struct node_rank){count_in("SLURM_LOCALID"), 0};
    for (size_t i = 0; i < sizeof lists / sizeof *lists && place->count <= 0; i++)
        place->count = tasks_on_node(anycl__variable(lists[i]), node > 0 ? node : 0);

    /* The job's script is task 0 too, but it runs alone. */
    bool is_batch_script = anycl__variable("SLURM_JOB_ID") && !anycl__variable("SLURM_STEP_ID") && place->rank == 0;
    return place->rank >= 0 && !is_batch_script;
}

bool anycl__find_node_rank(struct node_rank *place)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        long rank = count_in(launchers[i].rank), count = count_in(launchers[i].count);
        if (rank >= 0) {
            *place = (struct node_rank){rank, count > 0 ? count : 0};
            return true;
        }
    }
    return find_slurm_rank(place);
}

unsigned anycl__share_of_cpus(struct node_rank place, unsigned node_cpus, unsigned own_cpus)
{
    if (place.count <= 0)
        return own_cpus;
    long share = (long)node_cpus / place.count + (place.rank < (long)node_cpus % place.count);
    return share < 1 ? 1 : share < (long)own_cpus ? (unsigned)share : own_cpus;
}

unsigned anycl__rank_cpu_count(struct node_rank place)
{
    unsigned own_cpus = anycl__cpu_count(), node_cpus = anycl__cpu_count_of_parent();
    long per_task = count_in("SLURM_CPUS_PER_TASK"), allocated = count_in("SLURM_CPUS_ON_NODE");
    if (per_task > 0 && per_task < (long)own_cpus)
        own_cpus = (unsigned)per_task;
    if (allocated > 0 && allocated < (long)node_cpus)
        node_cpus = (unsigned)allocated;
    return anycl__share_of_cpus(place, node_cpus, own_cpus);
}
