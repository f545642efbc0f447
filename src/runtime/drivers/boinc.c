/* Reads init_data.xml, and finds GPUs as BOINC's client counts them. */
#include "runtime/drivers/boinc.h"

#include "os/ascii.h"

#include <stdio.h>
#include <string.h>

/* Blanks each section between two markers. */
static void blank_sections(char *text, const char *opening, const char *closing)
{
    for (char *start = text, *end; (start = strstr(start, opening)) && (end = strstr(start, closing)); start = end)
        memset(start, ' ', (size_t)(end - start) + strlen(closing));
}

/* Copies an element's text without the space around it. A missing element is empty. */
static void read_element(const char *text, const char *opening, char *value, size_t capacity)
{
    const char *start = strstr(text, opening);
    start = start ? start + strlen(opening) : "";
    start += strspn(start, " \t\r\n");
    size_t length = strcspn(start, "<");
    while (length > 0 && strchr(" \t\r\n", start[length - 1]))
        length--;
    snprintf(value, capacity, "%.*s", (int)length, start);
}

/* The whole part of a number, or -1. */
static long read_number(const char *text, const char *opening)
{
    char value[32];
    read_element(text, opening, value, sizeof value);
    value[strcspn(value, ".")] = '\0';
    return read_count(value);
}

bool anycl__boinc_parse(char *text, struct boinc_assignment *assignment)
{
    /* A project may put elements of any name in its preferences. */
    blank_sections(text, "<project_preferences>", "</project_preferences>");
    blank_sections(text, "<!--", "-->");
    if (!strstr(text, "<app_init_data") || !strstr(text, "</app_init_data>"))
        return false;

    read_element(text, "<gpu_type>", assignment->gpu_type, sizeof assignment->gpu_type);
    assignment->gpu_index = read_number(text, "<gpu_opencl_dev_index>");
    if (assignment->gpu_index < 0)
        assignment->gpu_index = read_number(text, "<gpu_device_num>");

    /* A GPU job gets a fraction of a CPU, and 0.000000 means that the client has not said. */
    char cpus[32];
    read_element(text, "<ncpus>", cpus, sizeof cpus);
    long whole = read_number(text, "<ncpus>");
    assignment->cpu_count = whole > 0 ? whole : whole == 0 && strpbrk(cpus, "123456789");
    return true;
}

static const char *type_of_vendor(const char *vendor)
{
    if (strstr(vendor, "AMD") || strstr(vendor, "Advanced Micro Devices, Inc."))
        return "ATI";
    if (contains_ignoring_case(vendor, "nvidia"))
        return "NVIDIA";
    if (contains_ignoring_case(vendor, "intel"))
        return "intel_gpu";
    return contains_ignoring_case(vendor, "apple") ? "apple_gpu" : vendor;
}

/* The client counts a platform's GPUs in the driver's order, which is not the catalog's. */
static long index_among_gpus(const struct catalog *catalog, const struct known_device *gpu)
{
    long index = 0;
    for (const struct known_device *other = catalog->devices; other < catalog->devices + catalog->device_count; other++)
        index += other->platform == gpu->platform && other->type & CL_DEVICE_TYPE_GPU && other->ordinal < gpu->ordinal;
    return index;
}

const struct known_device *anycl__boinc_find_gpu(const char *type, long index)
{
    const struct catalog *catalog = anycl__catalog();
    for (size_t p = 0; p < catalog->platform_count; p++) {
        for (size_t d = 0; d < catalog->device_count; d++) {
            const struct known_device *device = &catalog->devices[d];
            if (device->platform == &catalog->platforms[p] && device->type & CL_DEVICE_TYPE_GPU &&
                index_among_gpus(catalog, device) == index && strcmp(type_of_vendor(device->vendor), type) == 0)
                return device;
        }
    }
    return NULL;
}
