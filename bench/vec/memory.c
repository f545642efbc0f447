/* Times the C library reading as many bytes as the large reductions do, on all cores, which no reduction can much
 * beat. */
#include "timing.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MEBIBYTE = 1 << 20, MOST_BYTES = 128 * MEBIBYTE, ROUNDS = 40 };

static const char *bytes;
static size_t thread_count;
static pthread_barrier_t barrier;

static _Noreturn void fail(const char *problem)
{
    fprintf(stderr, "bench: %s\n", problem);
    exit(EXIT_FAILURE);
}

static double time_reading(size_t thread, size_t size)
{
    const size_t share = size / thread_count;
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&barrier);
        double start = milliseconds_now();
        if (memchr(bytes + thread * share, 0, share))
            fail("the memory has changed");
        pthread_barrier_wait(&barrier);
        least = fmin(least, milliseconds_now() - start);
    }
    return least;
}

static void *run_thread(void *number)
{
    for (size_t size = MOST_BYTES / 2; size <= MOST_BYTES; size *= 2) {
        double time = time_reading((size_t)number, size);
        if (!number)
            printf("memchr over %zu MiB on %zu threads, the memory's own limit: %.3f ms\n", size / MEBIBYTE,
                   thread_count, time);
    }
    return NULL;
}

int main(void)
{
    cpu_set_t cpus;
    char *memory = mmap(NULL, MOST_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        fail("cannot map memory, or count the cores");
    madvise(memory, MOST_BYTES, MADV_HUGEPAGE);
    bytes = memset(memory, 1, MOST_BYTES);
    thread_count = (size_t)CPU_COUNT(&cpus);
    pthread_barrier_init(&barrier, NULL, (unsigned)thread_count);
    for (size_t number = 1; number < thread_count; number++)
        if (pthread_create(&(pthread_t){0}, NULL, run_thread, (void *)number) != 0)
            fail("cannot start a thread");
    run_thread(NULL);
    return EXIT_SUCCESS;
}
