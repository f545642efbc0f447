/* Makes the catalog from the summaries of the drivers. */
#include "runtime/drivers/catalog.h"
#include "runtime/programs/bundles/profile.h"

#include "os/thread.h"
#include "runtime/core/guise.h"
#include "runtime/core/log.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct catalog catalog;
static const struct catalog *_Atomic finished_catalog;
static _Atomic uintptr_t discovering_thread;

static struct {
    struct known_platform platform;
    struct known_device device;
    char name[256], vendor[256];
} built_in;

static void describe_built_in(void)
{
    DISPATCH(clGetDeviceInfo, anycl__cpu_device(), CL_DEVICE_NAME, sizeof built_in.name, built_in.name, NULL);
    DISPATCH(clGetDeviceInfo, anycl__cpu_device(), CL_DEVICE_VENDOR, sizeof built_in.vendor, built_in.vendor, NULL);
    cl_device_type type = anycl__guise_number(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
    built_in.platform = (struct known_platform){
        .handle = anycl__cpu_platform(),
        .types = type,
        .texts[PLATFORM_NAME] = "AnyCL",
    };
    built_in.device = (struct known_device){&built_in.platform, 0, type, built_in.name, built_in.vendor, RANK_BUILT_IN};
}

const struct known_device *anycl__built_in_device(void)
{
    static struct os_once once;
    anycl__once(&once, describe_built_in);
    return &built_in.device;
}

/* Keeps the devices sorted by rank, and otherwise in the order in which they were found. */
static void sort_devices(void)
{
    for (size_t i = 1; i < catalog.device_count; i++) {
        struct known_device device = catalog.devices[i];
        size_t place = i;
        for (; place > 0 && catalog.devices[place - 1].rank > device.rank; place--)
            catalog.devices[place] = catalog.devices[place - 1];
        catalog.devices[place] = device;
    }
}

/* Older releases of ROCm say that most of AMD's integrated GPUs have memory of their own. */
static enum device_rank rank_of(cl_device_type type, const struct summary_line *line)
{
    if (!(type & CL_DEVICE_TYPE_GPU))
        return RANK_OTHER;
    const struct amd_processor *radeon = anycl__find_amd_processor(line->fields[DEVICE_FIELD_NAME]);
    bool is_integrated = line->fields[DEVICE_FIELD_SHARES_MEMORY][0] == '1' || (radeon && radeon->is_integrated);
    return is_integrated ? RANK_INTEGRATED_GPU : RANK_DISCRETE_GPU;
}

static void add_device(struct known_platform *platform, unsigned ordinal, const struct summary_line *line)
{
    if (catalog.device_count == MAX_DEVICES)
        return;
    cl_device_type type = strtoul(line->fields[DEVICE_FIELD_TYPE], NULL, 10);
    catalog.devices[catalog.device_count++] = (struct known_device){
        platform,           ordinal, type, line->fields[DEVICE_FIELD_NAME], line->fields[DEVICE_FIELD_VENDOR],
        rank_of(type, line)};
    platform->types |= type;
}

/* Two libraries may lead to one driver, and then give out the same handle. */
static bool is_listed_twice(struct driver *driver, cl_platform_id handle)
{
    for (size_t i = 0; i < catalog.platform_count; i++) {
        if (catalog.platforms[i].handle == handle && catalog.platforms[i].driver != driver) {
            snprintf(driver->reason, sizeof driver->reason, "it is listed twice, first in %s",
                     catalog.platforms[i].driver->origin);
            return true;
        }
    }
    return false;
}

/* Returns NULL for a platform that is left out. */
static struct known_platform *add_platform(struct driver *driver, unsigned ordinal, const struct summary_line *line)
{
    cl_platform_id native = ordinal < driver->loaded.platform_count ? driver->loaded.platforms[ordinal] : NULL;
    if (catalog.platform_count == MAX_PLATFORMS || is_listed_twice(driver, native))
        return NULL;
    struct known_platform *platform = &catalog.platforms[catalog.platform_count++];
    *platform = (struct known_platform){
        .dispatch = &anycl__stand_in_dispatch,
        .handle = native ? native : (cl_platform_id)platform,
        .driver = driver,
        .ordinal = ordinal,
    };
    memcpy((void *)platform->texts, (const void *)line->fields, sizeof platform->texts);
    return platform;
}

static void add_driver(struct driver *driver)
{
    struct known_platform *platform = NULL;
    unsigned platform_ordinal = 0, device_ordinal = 0;
    struct summary_line line;
    for (char *cursor = driver->summary; anycl__summary_next_line(&cursor, &line);) {
        if (strcmp(line.kind, SUMMARY_PLATFORM) == 0) {
            platform = add_platform(driver, platform_ordinal++, &line);
            device_ordinal = 0;
        } else if (platform) {
            add_device(platform, device_ordinal++, &line);
        }
    }
}

static void make_catalog(void)
{
    catalog.platform_count = 0;
    catalog.device_count = 1;
    catalog.devices[0] = *anycl__built_in_device();
    anycl__list_drivers(&catalog.drivers);
    if (catalog.drivers.count > 0)
        anycl__pin_module();

    atomic_store(&discovering_thread, anycl__thread_id());
    for (size_t i = 0; i < catalog.drivers.count; i++) {
        struct driver *driver = &catalog.drivers.drivers[i];
        if (!driver->reason[0])
            anycl__examine_driver(driver);
        if (driver->summary)
            add_driver(driver);
        if (driver->reason[0])
            anycl__log("skipped the driver %s: %s", driver->library ? driver->library : driver->origin, driver->reason);
    }
    atomic_store(&discovering_thread, 0);
    sort_devices();
    atomic_store_explicit(&finished_catalog, &catalog, memory_order_release);
}

const struct catalog *anycl__catalog(void)
{
    static struct os_once once;
    anycl__once(&once, make_catalog);
    return &catalog;
}

const struct catalog *anycl__existing_catalog(void)
{
    return atomic_load_explicit(&finished_catalog, memory_order_acquire);
}

bool anycl__is_discovering(void)
{
    return atomic_load(&discovering_thread) == anycl__thread_id();
}

cl_platform_id anycl__native_platform(const struct known_platform *platform)
{
    return platform->driver ? anycl__driver_platform(platform->driver, platform->ordinal) : platform->handle;
}

cl_device_id anycl__device_handle(const struct known_device *device)
{
    cl_device_id devices[MAX_PLATFORM_DEVICES];
    cl_platform_id platform = anycl__native_platform(device->platform);
    return platform && device->ordinal < anycl__native_devices(platform, devices) ? devices[device->ordinal] : NULL;
}

const char *anycl__device_type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return "GPU";
    if (type & CL_DEVICE_TYPE_CPU)
        return "CPU";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "other";
}
