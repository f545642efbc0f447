/* Whether a GPU is a better home for the registered programs than the built-in device. That must be known before the
 * application takes a device, since it would be too late to switch when a build fails. */
#ifndef ANYCL_RUNTIME_DRIVERS_FITNESS_H
#define ANYCL_RUNTIME_DRIVERS_FITNESS_H

#include "runtime/core/dispatch.h"

#include <stdbool.h>

/* False if the GPU can run none of the programs, or not all that it could be asked for and the built-in device runs.
 * With `asks_driver`, an image counts only if the driver builds it, and that outcome is remembered. */
bool anycl__is_fit_for_programs(cl_device_id gpu, bool asks_driver);

/* Whether this thread is in such a build, as it is when the driver calls the OpenCL API from there. */
bool anycl__is_asking_driver(void);

#endif
