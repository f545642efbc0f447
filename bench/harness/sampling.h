/* Times a launch on a simulator, which would take minutes over all of it. */
#ifndef ANYCL_BENCH_SAMPLING_H
#define ANYCL_BENCH_SAMPLING_H

#include "device.h"
#include "workload.h"

/* The seconds that the workload's first launch would take, going by its first groups. It cuts the workload down. */
double estimate_first_launch(const struct device *device, struct workload *workload, const char *path,
                             const char *build_options);

#endif
