/* The program's view of the catalog, and the entry points that start from a platform. */
#include "runtime/drivers/platforms.h"

#include "os/environment.h"
#include "runtime/core/info.h"
#include "runtime/core/log.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/boinc.h"
#include "runtime/drivers/fitness.h"
#include "runtime/drivers/hiding.h"
#include "runtime/drivers/selection.h"
#include "runtime/drivers/stand_in.h"

enum { MAX_CONTEXT_PROPERTIES = 64 };

struct view {
    cl_platform_id platforms[MAX_PLATFORMS + 1];
    cl_uint count;
    const struct known_device *only_device; /* the one that ANYCL_DEVICE names, or NULL */
    struct ranking ranking;                 /* empty where each platform keeps its driver's order */
};

static struct view program_view;

static void show_platform_of(const struct known_device *device)
{
    for (cl_uint i = 0; i < program_view.count; i++)
        if (program_view.platforms[i] == device->platform->handle)
            return;
    anycl__log("platform %u is %s, with %s", program_view.count, device->platform->texts[PLATFORM_NAME], device->name);
    program_view.platforms[program_view.count++] = device->platform->handle;
}

/* A job of BOINC's may count its way to its GPU in the driver's list, as the client did. */
static void show_ranking(void)
{
    struct os_file_status status;
    struct ranking *ranking = &program_view.ranking;
    anycl__rank_devices(ranking);
    bool is_boinc_job = ranking->count > 1 && anycl__file_status(BOINC_FILE, &status);
    if (!is_boinc_job)
        anycl__hide_useless_devices(ranking);
    for (size_t i = 0; i < ranking->count; i++)
        show_platform_of(ranking->devices[i]);
    if (is_boinc_job)
        ranking->count = 0;
}

static void make_view(void)
{
    const char *name = anycl__variable("ANYCL_DEVICE");
    program_view = (struct view){.only_device = name ? anycl__find_device(name) : NULL};
    if (program_view.only_device) {
        show_platform_of(program_view.only_device);
    } else if (name) {
        anycl__log("ANYCL_DEVICE=%s matches no device, so there is no platform; see `anycl devices`", name);
    } else {
        show_ranking();
    }
}

/* A driver that asks for platforms while it is being tried sees none, where it would otherwise wait for itself. */
static const struct view *current_view(void)
{
    static struct view empty;
    static struct os_once once;
    if (anycl__is_discovering() || anycl__is_asking_driver())
        return &empty;
    anycl__once(&once, make_view);
    return &program_view;
}

cl_int CL_API_CALL anycl__get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    const struct view *view = current_view();
    for (cl_uint i = 0; platforms && i < capacity && i < view->count; i++)
        platforms[i] = view->platforms[i];
    if (count)
        *count = view->count;
    return view->count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_platform_id anycl__default_platform(void)
{
    return current_view()->platforms[0];
}

/* The devices of a platform that the program sees, best first. */
struct shown_devices {
    const struct known_device *devices[MAX_PLATFORM_DEVICES];
    cl_uint count;
};

static cl_uint count_devices(cl_platform_id platform)
{
    const struct catalog *catalog = anycl__catalog();
    cl_uint count = 0;
    for (size_t i = 0; i < catalog->device_count; i++)
        count += catalog->devices[i].platform->handle == platform;
    return count;
}

/* Returns false if they are just what the driver lists. The built-in platform has but one anyway. Only devices of that
 * type are looked at closely. */
static bool find_shown_devices(cl_platform_id platform, cl_device_type type, struct shown_devices *shown)
{
    shown->count = 0;
    const struct view *view = platform == anycl__cpu_platform() ? NULL : current_view();
    if (view && view->only_device && view->only_device->platform->handle == platform)
        shown->devices[shown->count++] = view->only_device;
    bool differ = shown->count > 0;
    for (size_t i = 0; view && i < view->ranking.count; i++) {
        const struct known_device *device = view->ranking.devices[i];
        if (device->platform->handle == platform &&
            !(type & (device->type | CL_DEVICE_TYPE_DEFAULT) && anycl__proves_useless(device))) {
            differ |= device->ordinal != shown->count;
            shown->devices[shown->count++] = device;
        }
    }
    return differ || (view && view->ranking.count > 0 && shown->count < count_devices(platform));
}

static cl_int list_shown_devices(const struct shown_devices *shown, cl_device_type type, cl_uint capacity,
                                 cl_device_id *devices, cl_uint *count)
{
    cl_uint found = 0;
    for (cl_uint i = 0; i < shown->count; i++) {
        bool is_wanted =
            type & ((shown->devices[i]->type & ~CL_DEVICE_TYPE_DEFAULT) | (i ? 0 : CL_DEVICE_TYPE_DEFAULT));
        cl_device_id device = is_wanted ? anycl__device_handle(shown->devices[i]) : NULL;
        if (device && devices && found < capacity)
            devices[found] = device;
        found += device != NULL;
    }
    if (count)
        *count = found;
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

/* Whether the answer is known to be "no device" without loading a driver. */
static bool lacks_type(cl_platform_id platform, cl_device_type type)
{
    return anycl__is_stand_in(platform) &&
           !(type & (((struct known_platform *)platform)->types | CL_DEVICE_TYPE_DEFAULT));
}

cl_int CL_API_CALL anycl__get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                         cl_device_id *devices, cl_uint *count)
{
    platform = platform ? platform : anycl__default_platform();
    if (!platform)
        return CL_INVALID_PLATFORM;
    if (!is_device_type(type))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? capacity == 0 : !count)
        return CL_INVALID_VALUE;

    struct shown_devices shown;
    if (find_shown_devices(platform, type, &shown))
        return list_shown_devices(&shown, type, capacity, devices, count);
    cl_platform_id native = lacks_type(platform, type) ? NULL : anycl__behind_stand_in(platform);
    if (native)
        return DISPATCH(clGetDeviceIDs, native, type, capacity, devices, count);
    if (count)
        *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

/* A list of context properties as a driver must see it. */
struct native_properties {
    const cl_context_properties *list;
    cl_context_properties copy[2 * MAX_CONTEXT_PROPERTIES + 3];
};

/* Returns the platform's place in the list, or NULL. */
static const cl_context_properties *find_platform_property(const cl_context_properties *properties)
{
    for (; properties && properties[0]; properties += 2)
        if (properties[0] == CL_CONTEXT_PLATFORM)
            return &properties[1];
    return NULL;
}

/* Puts `platform` in the list, in place of its stand-in or in addition. */
static cl_int set_platform_property(struct native_properties *native, cl_platform_id platform)
{
    if (!platform)
        return CL_INVALID_PLATFORM;
    const cl_context_properties *from = native->list, *place = find_platform_property(from);
    size_t length = 0;
    for (; from && from[length]; length += 2) {
        if (length == 2 * (size_t)MAX_CONTEXT_PROPERTIES)
            return CL_INVALID_PROPERTY;
        native->copy[length] = from[length];
        native->copy[length + 1] = &from[length + 1] == place ? (cl_context_properties)platform : from[length + 1];
    }
    if (!place) {
        native->copy[length++] = CL_CONTEXT_PLATFORM;
        native->copy[length++] = (cl_context_properties)platform;
    }
    native->copy[length] = 0;
    native->list = native->copy;
    return CL_SUCCESS;
}

static bool is_known_platform(cl_platform_id platform)
{
    const struct catalog *catalog = anycl__existing_catalog();
    for (size_t i = 0; catalog && i < catalog->platform_count; i++)
        if (catalog->platforms[i].handle == platform)
            return true;
    return platform == anycl__cpu_platform();
}

cl_context CL_API_CALL anycl__create_context(const cl_context_properties *properties, cl_uint device_count,
                                             const cl_device_id *devices, context_error_callback callback, void *data,
                                             cl_int *error)
{
    if (!devices || device_count == 0 || (!callback && data))
        return reply_object(NULL, CL_INVALID_VALUE, error);
    for (cl_uint i = 0; i < device_count; i++)
        if (!devices[i] || anycl__dispatch_of(devices[i]) != anycl__dispatch_of(devices[0]))
            return reply_object(NULL, CL_INVALID_DEVICE, error);

    struct native_properties native = {.list = properties};
    const cl_context_properties *place = find_platform_property(properties);
    cl_platform_id platform = place ? (cl_platform_id)*place : NULL;
    cl_int status =
        anycl__is_stand_in(platform) ? set_platform_property(&native, anycl__behind_stand_in(platform)) : CL_SUCCESS;
    if (status != CL_SUCCESS)
        return reply_object(NULL, status, error);
    return anycl__dispatch_of(devices[0])->clCreateContext(native.list, device_count, devices, callback, data, error);
}

/* Where the program names no platform, the best one that has such a device serves. */
static cl_platform_id platform_for_type(cl_device_type type)
{
    const struct view *view = current_view();
    cl_uint count = 0;
    for (cl_uint i = 0; i < view->count; i++)
        if (anycl__get_device_ids(view->platforms[i], type, 0, NULL, &count) == CL_SUCCESS)
            return view->platforms[i];
    return view->platforms[0];
}

cl_context CL_API_CALL anycl__create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                                       context_error_callback callback, void *data, cl_int *error)
{
    if (!callback && data)
        return reply_object(NULL, CL_INVALID_VALUE, error);
    const cl_context_properties *place = find_platform_property(properties);
    cl_platform_id platform = place ? anycl__public_platform((cl_platform_id)*place) : platform_for_type(type);
    if (!is_known_platform(platform))
        return reply_object(NULL, CL_INVALID_PLATFORM, error);
    if (platform == anycl__cpu_platform())
        return anycl__dispatch_of(platform)->clCreateContextFromType(properties, type, callback, data, error);

    cl_device_id devices[MAX_PLATFORM_DEVICES];
    cl_uint count = 0;
    struct native_properties native = {.list = properties};
    cl_int status = anycl__get_device_ids(platform, type, MAX_PLATFORM_DEVICES, devices, &count);
    if (status == CL_SUCCESS)
        status = set_platform_property(&native, anycl__behind_stand_in(platform));
    if (status != CL_SUCCESS)
        return reply_object(NULL, status, error);
    struct shown_devices shown;
    const struct dispatch *table = anycl__dispatch_of(devices[0]);
    if (find_shown_devices(platform, type, &shown))
        return table->clCreateContext(native.list, count, devices, callback, data, error);
    return table->clCreateContextFromType(native.list, type, callback, data, error);
}

cl_int CL_API_CALL anycl__get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info name,
                                              size_t capacity, void *value, size_t *size)
{
    const cl_context_properties *place = find_platform_property(properties);
    cl_platform_id platform = place ? anycl__behind_stand_in((cl_platform_id)*place) : NULL;
    struct native_properties native = {.list = properties};
    TRY(set_platform_property(&native, platform));
    const struct dispatch *table = anycl__dispatch_of(platform);
    return table->clGetGLContextInfoKHR ? table->clGetGLContextInfoKHR(native.list, name, capacity, value, size)
                                        : CL_INVALID_OPERATION;
}
