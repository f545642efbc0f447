/* Vendor drivers: listing them, loading one, and learning what it offers without trusting it. */
#ifndef ANYCL_RUNTIME_DRIVERS_LOADING_DRIVER_H
#define ANYCL_RUNTIME_DRIVERS_LOADING_DRIVER_H

#include "os/file.h"
#include "os/library.h"
#include "os/lock.h"
#include "os/trial.h"
#include "runtime/core/dispatch.h"

enum { MAX_DRIVERS = 64, MAX_DRIVER_PLATFORMS = 8, MAX_PLATFORM_DEVICES = 128, DRIVER_REASON_SIZE = 512 };

struct loaded_driver {
    cl_platform_id platforms[MAX_DRIVER_PLATFORMS];
    cl_uint platform_count; /* 0 if loading failed */
    bool is_open;           /* the library itself could be opened */
};

/* Discovery writes these, and they live as long as the process. `loaded` is written under `loading`. */
struct driver {
    char *library;                   /* as it was listed, or NULL if the listing cannot be read */
    char *origin;                    /* the .icd file or variable that lists it */
    struct os_names files;           /* what `library` may stand for */
    char *summary;                   /* see summary.h; NULL if the driver is skipped */
    char reason[DRIVER_REASON_SIZE]; /* why it is skipped, or "" */
    struct os_once loading;
    struct loaded_driver loaded;
};

struct driver_list {
    struct driver drivers[MAX_DRIVERS];
    size_t count;
};

/* Finds what is installed, and loads nothing. Those that need not be tried get their reason. */
void anycl__list_drivers(struct driver_list *list);

/* The library that the contents of an .icd file name, in their first line that is not blank. The caller frees it.
 * NULL if there is none, or no memory. */
char *anycl__read_listing(const void *data, size_t size);

/* Gives a driver that has no reason yet its summary or a reason. One with a GPU is then loaded. */
void anycl__examine_driver(struct driver *driver);

/* How long a driver's trial may take. 0 if ANYCL_PROBE turns trials off. */
unsigned anycl__probe_seconds(void);

/* Makes the next examinations ignore remembered outcomes. */
void anycl__distrust_outcomes(void);

/* Loads the driver unless that has been done. Returns NULL if it has no such platform. */
cl_platform_id anycl__driver_platform(struct driver *driver, unsigned ordinal);

/* Opens a library and asks it for its platforms. If it has none, writes why. */
struct loaded_driver anycl__load_driver(const char *library, char reason[DRIVER_REASON_SIZE]);

/* A library's clGetExtensionFunctionAddress. */
typedef void *(CL_API_CALL *extension_finder)(const char *);

/* Sets each slot for whose name `find` gives a function. */
void anycl__fill_dispatch(struct dispatch *table, os_function (*find)(void *source, const char *name), void *source);

#endif
