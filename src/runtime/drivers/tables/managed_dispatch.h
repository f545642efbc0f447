/* Version 2.0 of cl_khr_icd, which PoCL 7 and Rusticl follow. Such a driver marks its table with a tag and may leave
 * the rest of it empty. The loader makes a table, and the driver puts that in the second word of every handle. Other
 * loaders in the process call through it too, as when a library that is linked to one is given a queue. */
#ifndef ANYCL_RUNTIME_DRIVERS_TABLES_MANAGED_DISPATCH_H
#define ANYCL_RUNTIME_DRIVERS_TABLES_MANAGED_DISPATCH_H

#include "runtime/drivers/driver.h"

/* CL_ICD2_TAG_KHR, which stands in the slots of clGetPlatformIDs and clUnloadCompiler. */
#define MANAGED_DISPATCH_TAG ((uintptr_t)0x4F50454E434C3331)

struct icd_handle {
    const struct dispatch *dispatch;
    const struct dispatch *managed; /* only where `dispatch` has the tag */
};

static inline bool is_managed(const struct dispatch *table)
{
    return (uintptr_t)table->clGetPlatformIDs == MANAGED_DISPATCH_TAG;
}

/* Gives a platform its table, if it needs one. Returns false if it does and that fails. */
bool anycl__manage_dispatch(cl_platform_id platform, extension_finder find);

#endif
