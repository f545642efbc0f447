/* anycl_choose_device: the device that a scheduler or the user gave this process, or else the best one. */
#include "runtime/core/export.h"

#include "anycl/anycl.h"
#include "bundle/source/text.h"
#include "os/ascii.h"
#include "os/environment.h"
#include "runtime/core/log.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/boinc.h"
#include "runtime/drivers/ranks.h"
#include "runtime/drivers/selection.h"
#include "runtime/programs/bundles/profile.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BOINC_FILE_LIMIT = 16 << 20, EXTENSION_NAME_SIZE = 256, ORIGIN_SIZE = 320, MESSAGE_SIZE = 4096 };

struct choice {
    anycl_device_filter filter;
    const char *device_argument; /* or NULL */
    long thread_count;           /* or 0 */
    bool is_rank;
    struct node_rank place;

    const struct known_device *device;
    char origin[ORIGIN_SIZE]; /* who named the device, or "" */
    char message[MESSAGE_SIZE];
};

__attribute__((format(printf, 2, 3))) static void say(struct choice *choice, const char *format, ...)
{
    size_t length = strlen(choice->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(choice->message + length, sizeof choice->message - length, format, arguments);
    va_end(arguments);
}

static cl_int refuse_and_list_devices(struct choice *choice)
{
    const struct catalog *catalog = anycl__catalog();
    say(choice, ". The devices are:");
    for (size_t i = 0; i < catalog->device_count; i++) {
        const struct known_device *device = &catalog->devices[i];
        say(choice, "\n  %u: %s (%s, %s)", (unsigned)i, device->name, anycl__device_type_name(device->type),
            device->platform->texts[PLATFORM_NAME]);
    }
    for (size_t i = 0; i < catalog->drivers.count; i++) {
        const struct driver *driver = &catalog->drivers.drivers[i];
        if (driver->library && (!driver->summary || anycl__once_is_done(&driver->loading)) && driver->reason[0])
            say(choice, "\n  skipped %s: %s", driver->library, driver->reason);
    }
    return CL_DEVICE_NOT_FOUND;
}

/* The value of the last "NAME VALUE" or "NAME=VALUE" before any "--". It is "" if the value is missing. */
static const char *find_argument(int argc, char *const *argv, const char *name)
{
    const char *value = NULL;
    size_t length = strlen(name);
    for (int i = 1; argv && i < argc && argv[i] && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], name) == 0)
            value = i + 1 < argc && argv[i + 1] ? argv[++i] : "";
        else if (strncmp(argv[i], name, length) == 0 && argv[i][length] == '=')
            value = argv[i] + length + 1;
    }
    return value;
}

static cl_int read_arguments(struct choice *choice, int argc, char *const *argv)
{
    const char *threads = find_argument(argc, argv, "--nthreads");
    choice->device_argument = find_argument(argc, argv, "--device");
    choice->thread_count = threads ? read_count(threads) : 0;
    if (threads && choice->thread_count < 1) {
        say(choice, "--nthreads takes a whole number from 1 up, not '%s'", threads);
        return CL_INVALID_VALUE;
    }
    if (choice->device_argument && !*choice->device_argument) {
        say(choice, "--device takes cpu, gpu, a device's number or part of its name");
        return CL_INVALID_VALUE;
    }
    return CL_SUCCESS;
}

static void follow_assignment(struct choice *choice, const struct boinc_assignment *assignment)
{
    if (assignment->cpu_count > 0)
        choice->thread_count = assignment->cpu_count;
    if (!assignment->gpu_type[0]) {
        snprintf(choice->origin, sizeof choice->origin, "BOINC's job for the CPU");
        choice->device = anycl__built_in_device();
        return;
    }
    /* Old clients give the index as --device, which then counts within the vendor too. */
    long index = assignment->gpu_index >= 0 ? assignment->gpu_index : read_count(choice->device_argument);
    if (index < 0)
        snprintf(choice->origin, sizeof choice->origin, "BOINC's %s GPU, which has no number", assignment->gpu_type);
    else
        snprintf(choice->origin, sizeof choice->origin, "BOINC's %s GPU %ld", assignment->gpu_type, index);
    choice->device = anycl__boinc_find_gpu(assignment->gpu_type, index);
}

/* For the caller to free(), or NULL with errno set. */
static char *read_decoded(const char *path, size_t limit)
{
    size_t size = 0;
    char *bytes = anycl__file_read(path, limit, &size);
    if (!bytes)
        return NULL;
    struct buffer text = {0};
    anycl__text_decode(bytes, size, &text);
    free(bytes);
    if (text.failed) {
        anycl__buffer_free(&text);
        errno = ENOMEM;
    }
    return text.data;
}

static cl_int ask_boinc(struct choice *choice)
{
    struct os_file_status status;
    if (!anycl__file_status(BOINC_FILE, &status) && (errno == ENOENT || errno == EACCES))
        return CL_SUCCESS;
    char *text = read_decoded(BOINC_FILE, BOINC_FILE_LIMIT);
    if (!text) {
        int error = errno;
        say(choice, "cannot read BOINC's " BOINC_FILE ": %s", strerror(error));
        return error == ENOMEM ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_VALUE;
    }
    struct boinc_assignment assignment;
    bool is_whole = anycl__boinc_parse(text, &assignment);
    free(text);
    if (!is_whole) {
        say(choice, "BOINC's " BOINC_FILE " is damaged: it has no whole <app_init_data> element");
        return CL_INVALID_VALUE;
    }
    follow_assignment(choice, &assignment);
    return CL_SUCCESS;
}

static void ask_user(struct choice *choice)
{
    const char *name = choice->device_argument ? choice->device_argument : anycl__variable("ANYCL_DEVICE");
    if (!name)
        return;
    snprintf(choice->origin, sizeof choice->origin, "%s%s",
             choice->device_argument ? "--device " : "ANYCL_DEVICE=", name);
    choice->device = anycl__find_device(name);
}

static bool has_extensions(cl_device_id device, const char *wanted)
{
    struct pool pool = {0};
    const char *offered = anycl__device_answer(device, CL_DEVICE_EXTENSIONS, &pool, NULL);
    bool has_all = true;
    for (size_t length; has_all && *(wanted += strspn(wanted, " ")); wanted += length) {
        char name[EXTENSION_NAME_SIZE];
        length = strcspn(wanted, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, wanted);
        has_all = anycl__lists_extension(offered, name);
    }
    anycl__pool_free(&pool);
    return has_all;
}

/* Loads a driver only for a device that passes on type and name. */
static bool passes(const struct known_device *device, const anycl_device_filter *filter)
{
    if (filter->type && !(filter->type & (device->type | CL_DEVICE_TYPE_DEFAULT)))
        return false;
    if (filter->name && !anycl__device_has_name(device, filter->name))
        return false;
    cl_device_id handle = anycl__device_handle(device);
    return handle && (!filter->extensions || has_extensions(handle, filter->extensions));
}

static void say_needs(struct choice *choice)
{
    const anycl_device_filter *filter = &choice->filter;
    if (filter->type)
        say(choice, "; type %s", anycl__device_type_name(filter->type));
    if (filter->name)
        say(choice, "; a name with '%s'", filter->name);
    if (filter->extensions)
        say(choice, "; %s", filter->extensions);
}

static cl_int check_named_device(struct choice *choice)
{
    if (choice->device && passes(choice->device, &choice->filter))
        return CL_SUCCESS;
    if (!choice->device) {
        say(choice, "no device matches %s", choice->origin);
    } else if (!anycl__device_handle(choice->device)) {
        say(choice, "%s is %s, whose driver cannot be loaded", choice->origin, choice->device->name);
    } else {
        say(choice, "%s is %s, which is not what the program needs", choice->origin, choice->device->name);
        say_needs(choice);
    }
    return refuse_and_list_devices(choice);
}

static void spread_over_gpus(struct choice *choice, const struct ranking *ranking)
{
    const struct known_device *gpus[MAX_DEVICES];
    size_t count = 0;
    for (size_t i = 0; i < ranking->gpu_count; i++)
        if (passes(ranking->devices[i], &choice->filter))
            gpus[count++] = ranking->devices[i];
    /* A rank on an integrated GPU would hold back the ranks on discrete ones. */
    while (count > 0 && gpus[count - 1]->rank != gpus[0]->rank)
        count--;
    if (count == 0)
        return;
    choice->device = gpus[(size_t)choice->place.rank % count];
    snprintf(choice->origin, sizeof choice->origin, "rank %ld on this node", choice->place.rank);
}

static cl_int take_best_device(struct choice *choice)
{
    struct ranking ranking;
    anycl__rank_devices(&ranking);
    snprintf(choice->origin, sizeof choice->origin, "the best device");
    if (choice->is_rank)
        spread_over_gpus(choice, &ranking);
    for (size_t i = 0; i < ranking.count && !choice->device; i++)
        if (passes(ranking.devices[i], &choice->filter))
            choice->device = ranking.devices[i];
    if (choice->device)
        return CL_SUCCESS;
    say(choice, "no device is what the program needs");
    say_needs(choice);
    return refuse_and_list_devices(choice);
}

static void set_thread_count(const struct choice *choice)
{
    long count = choice->thread_count;
    if (!count && choice->is_rank && !anycl__variable("ANYCL_THREADS"))
        count = anycl__rank_cpu_count(choice->place);
    if (count)
        anycl__device_set_thread_count(count < DEVICE_MAX_THREADS ? (unsigned)count : DEVICE_MAX_THREADS);
}

static cl_int choose(struct choice *choice, int argc, char *const *argv)
{
    choice->is_rank = anycl__find_node_rank(&choice->place);
    TRY(read_arguments(choice, argc, argv));
    TRY(ask_boinc(choice));
    if (!choice->origin[0])
        ask_user(choice);
    TRY(choice->origin[0] ? check_named_device(choice) : take_best_device(choice));
    set_thread_count(choice);
    say(choice, "chose %s (%s): %s", choice->device->name, choice->device->platform->texts[PLATFORM_NAME],
        choice->origin);
    return CL_SUCCESS;
}

cl_int anycl_choose_device(int argc, char *const *argv, const anycl_device_filter *filter, cl_platform_id *platform,
                           cl_device_id *device, char *message, size_t message_size)
{
    struct choice choice = {.filter = filter ? *filter : (anycl_device_filter){0}};
    cl_int status = choose(&choice, argc, argv);
    anycl__log("%s", choice.message);
    if (platform)
        *platform = status == CL_SUCCESS ? choice.device->platform->handle : NULL;
    if (device)
        *device = status == CL_SUCCESS ? anycl__device_handle(choice.device) : NULL;
    if (message && message_size > 0)
        snprintf(message, message_size, "%s", choice.message);
    return status;
}
