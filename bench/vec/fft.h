/* What fft.c asks of the library that it times. A failure ends the process. */
#ifndef ANYCL_BENCH_VEC_FFT_H
#define ANYCL_BENCH_VEC_FFT_H

#include <stdbool.h>
#include <stddef.h>

/* Forward complex transforms of `runs` runs that follow each other, from one array into another. */
struct problem {
    bool has_doubles;
    size_t length, runs;
    const void *input;
};

static inline size_t bytes_of(const struct problem *problem)
{
    return problem->length * problem->runs * (problem->has_doubles ? 16 : 8);
}

/* Plans, and loads the input. Returns false if the library does not take that length. */
bool fft_prepare(const struct problem *problem);

/* Transforms that many times, and waits. */
void fft_run(int times);

/* Reads the output, and frees what was prepared. */
void fft_finish(void *output);

#endif
