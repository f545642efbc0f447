/* On Windows and macOS one library of the system's stands for all drivers, and serves every handle that is not
 * AnyCL's through its own functions. */
#ifndef ANYCL_RUNTIME_DRIVERS_LOADING_SYSTEM_LIBRARY_H
#define ANYCL_RUNTIME_DRIVERS_LOADING_SYSTEM_LIBRARY_H

#include "os/library.h"
#include "runtime/core/dispatch.h"

/* Returns the library's functions, or NULL if it cannot list platforms and devices. Call it once. */
const struct dispatch *anycl__adopt_system_library(struct os_library *library);

/* Those functions. NULL on Linux, and where the library has not been loaded. */
const struct dispatch *anycl__system_dispatch(void);

#endif
