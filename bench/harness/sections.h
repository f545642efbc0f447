/* The parts of the benchmark. Each measures the runtimes in `options`, records the results and prints its tables. */
#ifndef ANYCL_BENCH_SECTIONS_H
#define ANYCL_BENCH_SECTIONS_H

#include "results.h"

void measure_kernels(const struct options *options, struct results *results);
void measure_latency(const struct options *options, struct results *results);
void measure_startup(const struct options *options, struct results *results);

/* Looks at the first runtime alone, which must be AnyCL. */
void measure_scaling(const struct options *options, struct results *results);

/* Runs each chosen kernel on the first runtime for a while, in this process, where a profiler can watch. */
void repeat_kernels(const struct options *options, struct results *results);

/* These two print the seconds of each chosen kernel's first launch on the first runtime, in this process. The first
 * checks the results of all launches before. The second is for a simulator, and makes an estimate. */
void time_first_launches(const struct options *options, struct results *results);
void sample_first_launches(const struct options *options, struct results *results);

/* Writes the loaded results as SVG on standard output. */
void draw_chart(const struct options *options, struct results *results);

/* Prints the loaded results of the programs in short: their build times, and each one's mean and least ratio. */
void summarize_programs(const struct options *options, struct results *results);

/* Prints a line for each chosen kernel and id width: the bundle's name, the source's path, and the build options. */
void list_kernels(const struct options *options, struct results *results);

#endif
