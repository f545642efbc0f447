/* The clock of the vector benchmarks: the wall's, or with BENCH_CPU_TIME set, the process's CPU time. */
#ifndef ANYCL_BENCH_VEC_TIMING_H
#define ANYCL_BENCH_VEC_TIMING_H

#include <stdlib.h>
#include <time.h>

static inline double milliseconds_now(void)
{
    struct timespec now;
    static int uses_cpu_time = -1;
    if (uses_cpu_time < 0)
        uses_cpu_time = getenv("BENCH_CPU_TIME") != NULL;
    clock_gettime(uses_cpu_time ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
