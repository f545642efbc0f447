/* The handle that a program gets for a platform whose driver has not been loaded. It answers from the driver's summary
 * what it can, and loads the driver for anything else. */
#ifndef ANYCL_RUNTIME_DRIVERS_STAND_IN_H
#define ANYCL_RUNTIME_DRIVERS_STAND_IN_H

#include "runtime/core/dispatch.h"

extern const struct dispatch anycl__stand_in_dispatch;

/* The driver's own handle for a stand-in, or NULL if the driver cannot be loaded. Other handles pass through. */
cl_platform_id anycl__behind_stand_in(cl_platform_id platform);

#endif
