/* Whether a GPU is a better home for the registered programs than the built-in device. That must be known before the
 * application takes a device, since it would be too late to switch when a build fails. */
#ifndef ANYCL_RUNTIME_DRIVERS_FITNESS_H
#define ANYCL_RUNTIME_DRIVERS_FITNESS_H

#include "runtime/core/dispatch.h"

#include <stdbool.h>

enum fitness {
    FITNESS_NONE,    /* it can run none of the programs */
    FITNESS_PARTIAL, /* or not all that it could be asked for and the built-in device runs */
    FITNESS_FULL     /* also if there are no programs */
};

/* With `asks_driver`, an image counts only if the driver builds it, and that outcome is remembered. */
enum fitness anycl__fitness_for_programs(cl_device_id device, bool asks_driver);

/* Whether this thread is in such a build, as it is when the driver calls the OpenCL API from there. */
bool anycl__is_asking_driver(void);

#endif
