/* Which devices suit this program best, and which one a name such as ANYCL_DEVICE's stands for. */
#ifndef ANYCL_RUNTIME_DRIVERS_SELECTION_H
#define ANYCL_RUNTIME_DRIVERS_SELECTION_H

#include "runtime/drivers/catalog.h"

/* The catalog's devices, best first. A GPU that is not fit for the registered programs (fitness.h) follows the
 * built-in device. */
struct ranking {
    const struct known_device *devices[MAX_DEVICES];
    size_t count;
    size_t gpu_count;     /* of usable GPUs, which come first */
    size_t useless_start; /* a GPU from here on can run none of the programs */
};

void anycl__rank_devices(struct ranking *ranking);

/* Whether a device's name or its platform's contains `part`, in any case. */
bool anycl__device_has_name(const struct known_device *device, const char *part);

/* The best device that `name` stands for, or NULL: "cpu", "gpu", a number from the catalog, or part of a name. */
const struct known_device *anycl__find_device(const char *name);

#endif
