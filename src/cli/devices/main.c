/* The program behind `anycl devices`: prints the runtime's catalog. */
#include "bundle/source/unicode.h"
#include "cli/command.h"
#include "cli/guises/queries.h"
#include "os/ascii.h"
#include "os/environment.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/selection.h"
#include "runtime/programs/bundles/selection.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: anycl devices [--json] [--refresh]\n"
    "Lists the OpenCL devices, best first, and each driver that was skipped, with the reason.\n"
    "A star marks the device that programs get. ANYCL_DEVICE takes a device's number or part of its name.\n\n"
    "  --json     prints JSON, with all that `anycl record --as FILE` needs to pose as a device\n"
    "  --refresh  tries every driver again, whatever is remembered of it\n";

/* NULL if ANYCL_DEVICE names no device. */
static const struct known_device *find_default_device(void)
{
    const char *name = anycl__variable("ANYCL_DEVICE");
    if (name)
        return anycl__find_device(name);
    struct ranking ranking;
    anycl__rank_devices(&ranking);
    return ranking.devices[0];
}

static bool is_same_device(const struct known_device *left, const struct known_device *right)
{
    return right && left->platform == right->platform && left->ordinal == right->ordinal;
}

static void print_device(size_t number, const struct known_device *device, bool is_default)
{
    const struct known_platform *platform = device->platform;
    printf("%c %zu  %s  %s\n       %s, ", is_default ? '*' : ' ', number, anycl__device_type_name(device->type),
           device->name, platform->texts[PLATFORM_NAME]);
    unsigned threads = anycl__device_thread_count();
    if (platform->driver)
        printf("from %s\n", platform->driver->library);
    else
        printf("built in: %s, %u thread%s\n", anycl__cpu_level_name(anycl__device_level()), threads,
               threads == 1 ? "" : "s");
}

static void print_text(const struct catalog *catalog, const struct known_device *chosen)
{
    for (size_t i = 0; i < catalog->device_count; i++)
        print_device(i, &catalog->devices[i], is_same_device(&catalog->devices[i], chosen));
    const char *heading = "\nSkipped drivers:\n";
    for (size_t i = 0; i < catalog->drivers.count; i++) {
        const struct driver *driver = &catalog->drivers.drivers[i];
        if (!driver->reason[0])
            continue;
        printf("%s  %s", heading, driver->origin);
        if (driver->library)
            printf(": %s", driver->library);
        printf("\n       %s\n", driver->reason);
        heading = "";
    }
    if (!chosen)
        printf("\nANYCL_DEVICE=%s matches none of these devices.\n", anycl__variable("ANYCL_DEVICE"));
}

/* What a driver says need not be UTF-8, but JSON must be. */
static void add_text(cJSON *object, const char *key, const char *bytes)
{
    struct buffer text = {0};
    if (bytes)
        anycl__text_repair(bytes, strlen(bytes), &text);
    cJSON_AddItemToObject(object, key, bytes ? cJSON_CreateString(anycl__buffer_text(&text)) : cJSON_CreateNull());
    anycl__buffer_free(&text);
}

static void add_names(cJSON *answers, const char *key, struct bytes answer)
{
    struct buffer names = {0};
    const cl_name_version *pairs = answer.data;
    for (size_t i = 0; i < answer.size / sizeof *pairs; i++)
        anycl__buffer_printf(&names, "%s%.*s", i ? " " : "", (int)sizeof pairs->name, pairs[i].name);
    add_text(answers, key, anycl__buffer_text(&names));
    anycl__buffer_free(&names);
}

static void add_answer(cJSON *answers, const struct query *query, struct bytes answer)
{
    const uint64_t *numbers = answer.data;
    const cl_name_version *pairs = answer.data;
    cJSON *list = NULL;
    switch (query->type) {
    case ANSWER_UINT:
    case ANSWER_ULONG:
        cJSON_AddNumberToObject(answers, query->name, (double)*numbers);
        break;
    case ANSWER_TEXT:
        add_text(answers, query->name, answer.data);
        break;
    case ANSWER_NAMES:
        add_names(answers, query->name, answer);
        break;
    case ANSWER_SIZES:
        list = cJSON_AddArrayToObject(answers, query->name);
        for (size_t i = 0; i < answer.size / sizeof *numbers; i++)
            cJSON_AddItemToArray(list, cJSON_CreateNumber((double)numbers[i]));
        break;
    case ANSWER_VERSIONS:
        list = cJSON_AddArrayToObject(answers, query->name);
        for (size_t i = 0; i < answer.size / sizeof *pairs; i++)
            cJSON_AddItemToArray(list, cJSON_CreateNumber(pairs[i].version));
        break;
    }
}

/* As its driver gives them, since a customer's machine has no compiler to add to them. */
static void describe_device(cJSON *item, const struct known_device *known)
{
    enum { LARGEST_ANSWER = 1 << 15 };
    cl_platform_id platform = anycl__native_platform(known->platform);
    cl_device_id device = anycl__device_handle(known);
    struct device_profile profile;
    if (!device || anycl__profile_device(device, &profile) != CL_SUCCESS)
        return;
    add_text(item, "target", profile.family == FAMILY_AMD ? profile.target : anycl__target_for_device(&profile));
    cJSON *answers = cJSON_AddObjectToObject(item, "answers");
    for (const struct query *query = queries; query < queries + QUERY_COUNT; query++) {
        uint64_t value[LARGEST_ANSWER / sizeof(uint64_t) + 1] = {0};
        size_t size = 0;
        cl_int status = starts_with(query->name, "CL_PLATFORM_")
                            ? DISPATCH(clGetPlatformInfo, platform, query->number, LARGEST_ANSWER, value, &size)
                            : DISPATCH(clGetDeviceInfo, device, query->number, LARGEST_ANSWER, value, &size);
        if (status == CL_SUCCESS && size <= LARGEST_ANSWER)
            add_answer(answers, query, (struct bytes){value, size});
        else
            cJSON_AddNullToObject(answers, query->name);
    }
}

static cJSON *json_device(size_t number, const struct known_device *device, bool is_default)
{
    const struct driver *driver = device->platform->driver;
    cJSON *item = cJSON_CreateObject();
    cJSON_AddNumberToObject(item, "index", (double)number);
    add_text(item, "name", device->name);
    add_text(item, "vendor", device->vendor);
    add_text(item, "type", anycl__device_type_name(device->type));
    add_text(item, "platform", device->platform->texts[PLATFORM_NAME]);
    add_text(item, "driver", driver ? driver->library : NULL);
    cJSON_AddBoolToObject(item, "default", is_default);
    if (!driver) {
        add_text(item, "isa", anycl__cpu_level_name(anycl__device_level()));
        cJSON_AddNumberToObject(item, "threads", anycl__device_thread_count());
    }
    describe_device(item, device);
    return item;
}

static cJSON *json_skipped_driver(const struct driver *driver)
{
    cJSON *item = cJSON_CreateObject();
    add_text(item, "driver", driver->library);
    add_text(item, "origin", driver->origin);
    add_text(item, "reason", driver->reason);
    return item;
}

static bool print_json(const struct catalog *catalog, const struct known_device *chosen)
{
    cJSON *root = cJSON_CreateObject();
    cJSON *devices = cJSON_AddArrayToObject(root, "devices"), *skipped = cJSON_AddArrayToObject(root, "skipped");
    for (size_t i = 0; i < catalog->device_count; i++)
        cJSON_AddItemToArray(devices,
                             json_device(i, &catalog->devices[i], is_same_device(&catalog->devices[i], chosen)));
    for (size_t i = 0; i < catalog->drivers.count; i++)
        if (catalog->drivers.drivers[i].reason[0])
            cJSON_AddItemToArray(skipped, json_skipped_driver(&catalog->drivers.drivers[i]));
    char *text = cJSON_Print(root);
    bool printed = text && puts(text) >= 0;
    cJSON_free(text);
    cJSON_Delete(root);
    return printed;
}

int main(int argc, char **argv)
{
    bool wants_json = false;
    for (int i = 1; i < argc; i++) {
        if (is_help_option(argv[i]))
            return fputs(help, stdout) < 0;
        if (strcmp(argv[i], "--json") == 0)
            wants_json = true;
        else if (strcmp(argv[i], "--refresh") == 0)
            anycl__distrust_outcomes();
        else
            return usage_error("devices", "unknown argument '%s'", argv[i]);
    }
    const struct catalog *catalog = anycl__catalog();
    const struct known_device *chosen = find_default_device();
    if (!wants_json)
        print_text(catalog, chosen);
    if (wants_json && !print_json(catalog, chosen))
        return fail("cannot write the output: %s", strerror(errno));
    return end_output(EXIT_SUCCESS);
}
