/* The middle one of some measurements. */
#ifndef ANYCL_BENCH_MEDIAN_H
#define ANYCL_BENCH_MEDIAN_H

#include <stddef.h>

/* It may sort the numbers. NAN, which stands for a wrong result, spreads. */
double median(double *numbers, size_t count);

#endif
