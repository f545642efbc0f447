/* Loads a driver into this process. A loaded driver is never closed: few survive that. */
#include "runtime/drivers/loading/driver.h"

#include "os/float_mode.h"
#include "runtime/core/log.h"
#include "runtime/drivers/loading/managed_dispatch.h"
#include "runtime/drivers/loading/system_library.h"

#include <stdio.h>
#include <string.h>

#define ICD_ENTRY_POINT "clIcdGetPlatformIDsKHR"

typedef cl_int(CL_API_CALL *platform_lister)(cl_uint, cl_platform_id *, cl_uint *);

void anycl__fill_dispatch(struct dispatch *table, os_function (*find)(void *source, const char *name), void *source)
{
    static const char names[] =
#define STATUS(version, name, ...) #name "\0"
#define OBJECT(version, result, name, ...) #name "\0"
#define CUSTOM OBJECT
#define ABSENT(name) #name "\0"
#include "runtime/core/entry_points.def"
        ;
    const char *name = names;
    for (size_t slot = 0; slot < sizeof *table; slot += sizeof(os_function), name += strlen(name) + 1) {
        os_function function = find(source, name);
        if (function)
            memcpy((char *)table + slot, (const void *)&function, sizeof function);
    }
}

static void list_platforms(platform_lister lister, struct loaded_driver *loaded, char reason[DRIVER_REASON_SIZE])
{
    cl_uint count = 0;
    cl_int status = lister(0, NULL, &count);
    count = count < MAX_DRIVER_PLATFORMS ? count : MAX_DRIVER_PLATFORMS;
    if (status == CL_SUCCESS && count > 0)
        status = lister(count, loaded->platforms, NULL);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        if (loaded->platforms[i])
            loaded->platforms[loaded->platform_count++] = loaded->platforms[i];
    if (loaded->platform_count == 0)
        snprintf(reason, DRIVER_REASON_SIZE, "it offers no platform (status %d)", status);
}

static void list_system_platforms(struct os_library *library, struct loaded_driver *loaded,
                                  char reason[DRIVER_REASON_SIZE])
{
    const struct dispatch *table = anycl__adopt_system_library(library);
    if (table)
        list_platforms(table->clGetPlatformIDs, loaded, reason);
    else
        snprintf(reason, DRIVER_REASON_SIZE, "it is not an OpenCL library");
}

static void list_icd_platforms(struct os_library *library, struct loaded_driver *loaded,
                               char reason[DRIVER_REASON_SIZE])
{
    extension_finder find = (extension_finder)anycl__library_function(library, "clGetExtensionFunctionAddress");
    platform_lister lister = find ? (platform_lister)find(ICD_ENTRY_POINT) : NULL;
    lister = lister ? lister : (platform_lister)anycl__library_function(library, ICD_ENTRY_POINT);
    if (lister)
        list_platforms(lister, loaded, reason);
    else
        snprintf(reason, DRIVER_REASON_SIZE, "it is not an OpenCL driver: it lacks " ICD_ENTRY_POINT);
    for (cl_uint i = 0; i < loaded->platform_count; i++) {
        if (!anycl__manage_dispatch(loaded->platforms[i], find)) {
            loaded->platform_count = 0;
            snprintf(reason, DRIVER_REASON_SIZE, "it follows cl_khr_icd 2.0, but took no dispatch table");
        }
    }
}

static struct loaded_driver open_and_list(const char *name, char reason[DRIVER_REASON_SIZE])
{
    struct loaded_driver loaded = {0};
    int written = snprintf(reason, DRIVER_REASON_SIZE, "it failed to load: ");
    struct os_library *library = anycl__library_open(name, reason + written, DRIVER_REASON_SIZE - written);
    if (!library)
        return loaded;

    loaded.is_open = true;
    reason[0] = '\0';
    if (anycl__system_opencl_library())
        list_system_platforms(library, &loaded, reason);
    else
        list_icd_platforms(library, &loaded, reason);
    return loaded;
}

/* A library that was linked with -ffast-math changes the floating-point mode as it loads. */
struct loaded_driver anycl__load_driver(const char *library, char reason[DRIVER_REASON_SIZE])
{
    struct os_float_mode mode = anycl__float_mode_enter(false);
    struct loaded_driver loaded = open_and_list(library, reason);
    anycl__float_mode_restore(mode);
    return loaded;
}

static void load(void *argument)
{
    struct driver *driver = argument;
    driver->loaded = anycl__load_driver(driver->library, driver->reason);
    if (driver->loaded.platform_count > 0)
        anycl__log("loaded the driver %s", driver->library);
    else
        anycl__log("cannot use the driver %s: %s", driver->library, driver->reason);
}

cl_platform_id anycl__driver_platform(struct driver *driver, unsigned ordinal)
{
    anycl__once_with(&driver->loading, load, driver);
    return ordinal < driver->loaded.platform_count ? driver->loaded.platforms[ordinal] : NULL;
}
