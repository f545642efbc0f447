/* Ranks devices, and finds one by name. */
#include "runtime/drivers/selection.h"

#include "os/ascii.h"
#include "runtime/drivers/fitness.h"

/* "4090" is part of a name, but "9" for a missing tenth device must not match some "Ryzen 9". */
enum { SMALLEST_MODEL_NUMBER = 100 };

enum standing {
    STANDING_USABLE_GPU,
    STANDING_BUILT_IN,
    STANDING_UNSERVED_GPU,
    STANDING_USELESS_GPU,
    STANDING_OTHER,
    STANDING_COUNT
};

static enum standing standing_of(const struct known_device *device, bool asks_driver)
{
    if (!device->platform->driver)
        return STANDING_BUILT_IN;
    if (!(device->type & CL_DEVICE_TYPE_GPU))
        return STANDING_OTHER;
    cl_device_id handle = anycl__device_handle(device);
    enum fitness fitness = handle ? anycl__fitness_for_programs(handle, asks_driver) : FITNESS_PARTIAL;
    return fitness == FITNESS_FULL      ? STANDING_USABLE_GPU
           : fitness == FITNESS_PARTIAL ? STANDING_UNSERVED_GPU
                                        : STANDING_USELESS_GPU;
}

static void rank_devices(struct ranking *ranking, bool asks_drivers)
{
    const struct catalog *catalog = anycl__catalog();
    unsigned char standings[MAX_DEVICES];
    size_t count = catalog->device_count;
    for (size_t i = 0; i < count; i++)
        standings[i] = (unsigned char)standing_of(&catalog->devices[i], asks_drivers && anycl__probe_seconds() > 0);

    ranking->count = 0;
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++) {
        for (size_t i = 0; i < count; i++)
            if (standings[i] == standing)
                ranking->devices[ranking->count++] = &catalog->devices[i];
        if (standing == STANDING_USABLE_GPU)
            ranking->gpu_count = ranking->count;
        if (standing == STANDING_UNSERVED_GPU)
            ranking->useless_start = ranking->count;
    }
}

void anycl__rank_devices(struct ranking *ranking)
{
    rank_devices(ranking, true);
}

/* The suffix of extension functions serves as a short name, such as "POCL". */
static bool platform_has_name(const struct known_platform *platform, const char *part)
{
    return contains_ignoring_case(platform->texts[PLATFORM_NAME], part) ||
           (platform->driver && equals_ignoring_case(platform->texts[PLATFORM_SUFFIX], part));
}

bool anycl__device_has_name(const struct known_device *device, const char *part)
{
    return contains_ignoring_case(device->name, part) || platform_has_name(device->platform, part);
}

/* The built-in device bears the processor's name, but "intel" should mean Intel's platform where there is one. */
static const struct known_device *find_by_name(const struct ranking *ranking, const char *part)
{
    const struct known_device *built_in = NULL;
    for (size_t i = 0; i < ranking->count; i++) {
        const struct known_device *device = ranking->devices[i];
        if (platform_has_name(device->platform, part))
            return device;
        if (built_in || !contains_ignoring_case(device->name, part))
            continue;
        if (device->platform->driver)
            return device;
        built_in = device;
    }
    return built_in;
}

const struct known_device *anycl__find_device(const char *name)
{
    if (equals_ignoring_case(name, "cpu"))
        return anycl__built_in_device();

    const struct catalog *catalog = anycl__catalog();
    long number = read_count(name);
    if (number >= 0 && (size_t)number < catalog->device_count)
        return &catalog->devices[number];
    if (number >= 0 && number < SMALLEST_MODEL_NUMBER)
        return NULL;

    /* Whoever names the only GPU gets it, whatever its driver would say. */
    struct ranking ranking;
    rank_devices(&ranking, catalog->device_count > 1 && catalog->devices[1].type & CL_DEVICE_TYPE_GPU);
    if (!equals_ignoring_case(name, "gpu"))
        return find_by_name(&ranking, name);
    for (size_t i = 0; i < ranking.count; i++)
        if (ranking.devices[i]->type & CL_DEVICE_TYPE_GPU)
            return ranking.devices[i];
    return NULL;
}
