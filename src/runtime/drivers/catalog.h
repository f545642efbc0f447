/* Every platform and device of this machine, whatever ANYCL_DEVICE and the registered bundles say. It is made once,
 * on first use, and can then be read without a lock. */
#ifndef ANYCL_RUNTIME_DRIVERS_CATALOG_H
#define ANYCL_RUNTIME_DRIVERS_CATALOG_H

#include "runtime/drivers/loading/summary.h"

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 512 };

/* Best first. */
enum device_rank { RANK_DISCRETE_GPU, RANK_INTEGRATED_GPU, RANK_BUILT_IN, RANK_OTHER };

struct known_platform {
    const struct dispatch *dispatch; /* this struct is the stand-in of a platform whose driver is not loaded yet */
    cl_platform_id handle;           /* what the program sees */
    struct driver *driver;           /* NULL for the built-in platform */
    unsigned ordinal;                /* among the driver's platforms */
    cl_device_type types;            /* of all its devices together */
    const char *texts[PLATFORM_TEXT_COUNT];
};

struct known_device {
    const struct known_platform *platform;
    unsigned ordinal; /* among the platform's devices */
    cl_device_type type;
    const char *name, *vendor;
    enum device_rank rank;
};

struct catalog {
    struct driver_list drivers;
    struct known_platform platforms[MAX_PLATFORMS];
    struct known_device devices[MAX_DEVICES]; /* by rank and then by platform; an index here is a device's number */
    size_t platform_count, device_count;
};

const struct catalog *anycl__catalog(void);

/* NULL until the catalog has been made. */
const struct catalog *anycl__existing_catalog(void);

/* Whether this thread is making the catalog, as it is when a driver that is being loaded calls the OpenCL API. */
bool anycl__is_discovering(void);

/* Needs no catalog, and so loads no driver. */
const struct known_device *anycl__built_in_device(void);

/* These load the driver if need be, and return NULL if that fails. */
cl_platform_id anycl__native_platform(const struct known_platform *platform);
cl_device_id anycl__device_handle(const struct known_device *device);

/* "GPU", "CPU", "accelerator" or "other". */
const char *anycl__device_type_name(cl_device_type type);

#endif
