/* Makes a dispatch table of the functions of the system's OpenCL library. */
#include "runtime/drivers/loading/system_library.h"

#include "os/ascii.h"
#include "runtime/core/object.h"
#include "runtime/drivers/loading/driver.h"
#include "runtime/drivers/platforms.h"
#include "runtime/programs/vendors/wrapper.h"

/* Written once, before system_dispatch is published. */
static struct dispatch table;
static const void *numbers[MAX_DRIVER_PLATFORMS * (1 + MAX_PLATFORM_DEVICES)];
static size_t number_count;

static const struct dispatch *_Atomic system_dispatch;

const struct dispatch *anycl__system_dispatch(void)
{
    return atomic_load_explicit(&system_dispatch, memory_order_acquire);
}

/* Whether the handle must not be read, because it may be no pointer. Apple's platform is 0x7fff0000, its CPU
 * 0xffffffff, and its GPUs are numbers such as 0x1024500. Its other handles are pointers. Size alone cannot tell, since
 * Windows puts memory below 4 GB too. */
static bool is_number(const void *handle)
{
    for (size_t i = 0; (uintptr_t)handle <= UINT32_MAX && i < number_count; i++)
        if (numbers[i] == handle)
            return true;
    return false;
}

/* The library's handles need have no table, as Wine's and Apple's have none. */
static const struct dispatch *route(const void *handle)
{
    if (is_number(handle))
        return &table;
    const struct dispatch *own = ((const struct icd_handle *)handle)->dispatch;
    return own == &anycl__cpu_dispatch || own == &anycl__wrapper_dispatch || anycl__is_stand_in(handle) ? own : &table;
}

static void note_numbers(void)
{
    cl_platform_id platforms[MAX_DRIVER_PLATFORMS] = {0};
    table.clGetPlatformIDs(MAX_DRIVER_PLATFORMS, platforms, NULL);
    for (size_t p = 0; p < MAX_DRIVER_PLATFORMS && platforms[p]; p++) {
        cl_device_id devices[MAX_PLATFORM_DEVICES] = {0};
        table.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_PLATFORM_DEVICES, devices, NULL);
        numbers[number_count++] = platforms[p];
        for (size_t d = 0; d < MAX_PLATFORM_DEVICES && devices[d]; d++)
            numbers[number_count++] = devices[d];
    }
}

/* Windows's OpenCL.dll exports no name that ends in KHR or EXT. It gives those out by name instead. */
static os_function find_function(void *library, const char *name)
{
    os_function function = anycl__library_function(library, name);
    if (function || !(ends_with(name, "KHR") || ends_with(name, "EXT")))
        return function;
    extension_finder find = (extension_finder)anycl__library_function(library, "clGetExtensionFunctionAddress");
    return find ? (os_function)find(name) : NULL;
}

const struct dispatch *anycl__adopt_system_library(struct os_library *library)
{
    anycl__fill_dispatch(&table, find_function, library);
    if (!table.clGetPlatformIDs || !table.clGetDeviceIDs)
        return NULL;
    note_numbers();
    anycl__route_handles(route);
    atomic_store_explicit(&system_dispatch, &table, memory_order_release);
    return &table;
}
