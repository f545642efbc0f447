/* Runs the table of passes, with the switches that docs/development.md describes. */
#ifndef ANYCL_COMPILER_CPU_PIPELINE_H
#define ANYCL_COMPILER_CPU_PIPELINE_H

#include "compiler/cpu/backend.h"

/* Turns the back end's module into an image, or leaves the back end failed. */
void run_pipeline(struct backend *backend, struct buffer *image);

#endif
