/* Version 2.0 of cl_khr_icd, which PoCL 7 and Rusticl follow. Such a driver marks its table with a tag and may leave
 * the rest of it empty. The loader makes a table, and the driver puts that in the second word of every handle. Other
 * loaders in the process call through it too, as when a library that is linked to one is given a queue. */
#ifndef ANYCL_RUNTIME_DRIVERS_LOADING_MANAGED_DISPATCH_H
#define ANYCL_RUNTIME_DRIVERS_LOADING_MANAGED_DISPATCH_H

#include "runtime/drivers/loading/driver.h"

/* Gives a platform its table, if it needs one. Returns false if it does and that fails. */
bool anycl__manage_dispatch(cl_platform_id platform, extension_finder find);

#endif
