/* The programs among loaded results. Each has a table called program-NAME. */
#ifndef ANYCL_BENCH_PROGRAMS_H
#define ANYCL_BENCH_PROGRAMS_H

#include "results.h"

enum { MAX_PROGRAMS = 16 };

struct programs {
    struct program {
        const char *name, *table; /* these point into the results */
        struct summary summary;
    } list[MAX_PROGRAMS];
    size_t count;
    double mean; /* geometric, with the same weight for each program */
};

/* Leaves out a program that has no ratio. */
struct programs find_programs(const struct results *results);

#endif
