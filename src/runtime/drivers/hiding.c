/* Decides which devices a program is not shown. */
#include "runtime/drivers/hiding.h"

#include "runtime/core/log.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/fitness.h"
#include "runtime/programs/bundles/lookup.h"

/* Only the built-in device or a GPU takes these. */
enum {
    NATIVE_KINDS =
        1 << IMAGE_CPU | 1 << IMAGE_PTX | 1 << IMAGE_CUBIN | 1 << IMAGE_AMDGPU | 1 << IMAGE_OBJECT | 1 << IMAGE_LIBRARY
};

enum verdict { SHOWN, UNDECIDED, HIDDEN };

/* By the devices' numbers in the catalog. */
static _Atomic unsigned char verdicts[MAX_DEVICES];

static _Atomic unsigned char *verdict_on(const struct known_device *device)
{
    return &verdicts[device - anycl__catalog()->devices];
}

static void log_hiding(const struct known_device *device)
{
    anycl__log("%s is not listed, because it can run none of the registered programs; ANYCL_DEVICE can name it",
               device->name);
}

static enum verdict judge(const struct ranking *ranking, size_t place, uint32_t image_kinds)
{
    const struct known_device *device = ranking->devices[place];
    if (!device->platform->driver)
        return anycl__fitness_for_programs(anycl__cpu_device(), false) == FITNESS_NONE ? HIDDEN : SHOWN;
    if (device->type & CL_DEVICE_TYPE_GPU)
        return place >= ranking->useless_start ? HIDDEN : SHOWN;
    return image_kinds & ~(uint32_t)NATIVE_KINDS ? UNDECIDED : HIDDEN;
}

void anycl__hide_useless_devices(struct ranking *ranking)
{
    struct bundle_survey bundles = ranking->count > 1 ? anycl__survey_bundles() : (struct bundle_survey){0};
    if (!bundles.image_kinds || (bundles.has_recordings && !bundles.is_private))
        return;
    unsigned char judged[MAX_DEVICES];
    bool has_home = false;
    size_t count = ranking->count;
    for (size_t i = 0; i < count; i++) {
        judged[i] = (unsigned char)judge(ranking, i, bundles.image_kinds);
        has_home |= judged[i] == SHOWN;
    }
    if (!has_home)
        return;
    ranking->count = 0;
    for (size_t i = 0; i < count; i++) {
        *verdict_on(ranking->devices[i]) = judged[i];
        if (judged[i] == HIDDEN)
            log_hiding(ranking->devices[i]);
        else
            ranking->devices[ranking->count++] = ranking->devices[i];
    }
}

bool anycl__proves_useless(const struct known_device *device)
{
    _Atomic unsigned char *verdict = verdict_on(device);
    if (*verdict == UNDECIDED) {
        cl_device_id handle = anycl__device_handle(device);
        bool is_useless = handle && anycl__fitness_for_programs(handle, false) == FITNESS_NONE;
        unsigned char undecided = UNDECIDED;
        if (atomic_compare_exchange_strong(verdict, &undecided, is_useless ? HIDDEN : SHOWN) && is_useless)
            log_hiding(device);
    }
    return *verdict == HIDDEN;
}
