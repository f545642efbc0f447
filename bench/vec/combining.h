/* What combining.c asks of the library that it times. A failure ends the process. */
#ifndef ANYCL_BENCH_VEC_COMBINING_H
#define ANYCL_BENCH_VEC_COMBINING_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum operation { SUM_ROWS, SUM_COLUMNS, SUM_BY_SORTED_KEYS, SUM_BY_KEYS, SELECT_POSITIVE };

/* Every key below `outputs` occurs. */
void combining_load(const float *values, const int32_t *keys, size_t count, size_t outputs);

/* Fills the start of the output, and returns how many elements that has once the work is done. */
size_t combining_run(enum operation operation);

void combining_read(float *output);

#ifdef __cplusplus
}
#endif

#endif
