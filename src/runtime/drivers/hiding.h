/* Many programs rank devices themselves, by type or by size, and would pick one that can run nothing of theirs. So such
 * a device is not listed, provided that another can run something. It stays if the application may give it source. */
#ifndef ANYCL_RUNTIME_DRIVERS_HIDING_H
#define ANYCL_RUNTIME_DRIVERS_HIDING_H

#include "runtime/drivers/selection.h"

/* Removes those that are known without loading a driver. Call it once, before the function below. */
void anycl__hide_useless_devices(struct ranking *ranking);

/* For a device that was left in the ranking. It may load the driver, and its answer for a device never changes. */
bool anycl__proves_useless(const struct known_device *device);

#endif
