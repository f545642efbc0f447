/* Writes and reads the summary of a driver. */
#include "runtime/drivers/loading/summary.h"

#include "os/ascii.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const cl_platform_info anycl__platform_queries[PLATFORM_TEXT_COUNT] = {
    CL_PLATFORM_PROFILE, CL_PLATFORM_VERSION,    CL_PLATFORM_NAME,
    CL_PLATFORM_VENDOR,  CL_PLATFORM_EXTENSIONS, CL_PLATFORM_ICD_SUFFIX_KHR,
};

/* The free part of a report. It always has room for a NUL. */
struct writer {
    char *at, *end;
};

static size_t room(const struct writer *writer)
{
    return (size_t)(writer->end - writer->at);
}

__attribute__((format(printf, 2, 3))) static void write_text(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(writer->at, room(writer) + 1, format, arguments);
    va_end(arguments);
    writer->at += strlen(writer->at);
}

/* Takes in what a query has just written at the writer's position. */
static void accept_field(struct writer *writer, cl_int status)
{
    for (; status == CL_SUCCESS && writer->at < writer->end && *writer->at; writer->at++)
        if ((unsigned char)*writer->at < ' ')
            *writer->at = ' ';
    *writer->at = '\0';
}

static void write_device(struct writer *writer, cl_device_id device)
{
    static const cl_device_info texts[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR};
    cl_device_type type = 0;
    cl_bool shares_memory = CL_FALSE;
    DISPATCH(clGetDeviceInfo, device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    DISPATCH(clGetDeviceInfo, device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shares_memory, &shares_memory, NULL);
    write_text(writer, SUMMARY_DEVICE "\t%u\t%d", (unsigned)type, shares_memory != CL_FALSE);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_text(writer, "\t");
        accept_field(writer, DISPATCH(clGetDeviceInfo, device, texts[i], room(writer), writer->at, NULL));
    }
    write_text(writer, "\n");
}

cl_uint anycl__native_devices(cl_platform_id platform, cl_device_id devices[MAX_PLATFORM_DEVICES])
{
    cl_uint count = 0;
    if (DISPATCH(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MAX_PLATFORM_DEVICES, devices, &count) != CL_SUCCESS)
        return 0;
    return count < MAX_PLATFORM_DEVICES ? count : MAX_PLATFORM_DEVICES;
}

/* Another copy of this runtime, behind an ICD or a loader. */
static bool is_anycl(cl_platform_id platform)
{
    char name[sizeof "AnyCL"] = "";
    return DISPATCH(clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
           memcmp(name, "AnyCL", sizeof name) == 0;
}

/* Returns the number of devices. */
static cl_uint write_platform(struct writer *writer, cl_platform_id platform)
{
    write_text(writer, SUMMARY_PLATFORM);
    for (size_t i = 0; i < PLATFORM_TEXT_COUNT; i++) {
        write_text(writer, "\t");
        cl_platform_info query = anycl__platform_queries[i];
        accept_field(writer, DISPATCH(clGetPlatformInfo, platform, query, room(writer), writer->at, NULL));
    }
    write_text(writer, "\n");

    cl_device_id devices[MAX_PLATFORM_DEVICES];
    cl_uint count = is_anycl(platform) ? 0 : anycl__native_devices(platform, devices);
    for (cl_uint i = 0; i < count; i++)
        write_device(writer, devices[i]);
    return count;
}

void anycl__summarize_driver(const struct loaded_driver *loaded, const char *reason, struct os_report *report)
{
    struct writer writer = {report->text, report->text + sizeof report->text - 1};
    cl_uint device_count = 0;
    for (cl_uint i = 0; i < loaded->platform_count; i++)
        device_count += write_platform(&writer, loaded->platforms[i]);
    if (device_count > 0)
        return;
    if (loaded->platform_count > 0)
        reason = is_anycl(loaded->platforms[0]) ? "it is AnyCL's own device, which is built in" : "it offers no device";
    snprintf(report->text, sizeof report->text, "%s%s", loaded->is_open ? SUMMARY_UNUSABLE : SUMMARY_UNLOADABLE,
             reason);
}

const char *anycl__summary_reason(const char *summary)
{
    if (starts_with(summary, SUMMARY_PLATFORM))
        return NULL;
    const char *tab = strchr(summary, '\t');
    return tab ? tab + 1 : summary;
}

bool anycl__summary_has_gpu(const char *summary)
{
    static const char start[] = "\n" SUMMARY_DEVICE "\t";
    while ((summary = strstr(summary, start))) {
        summary += strlen(start);
        if (strtoul(summary, NULL, 10) & CL_DEVICE_TYPE_GPU)
            return true;
    }
    return false;
}

static char *cut_at(char **cursor, const char *separator)
{
    char *part = *cursor;
    *cursor += strcspn(part, separator);
    if (**cursor)
        *(*cursor)++ = '\0';
    return part;
}

bool anycl__summary_next_line(char **cursor, struct summary_line *line)
{
    if (!**cursor)
        return false;
    char *text = cut_at(cursor, "\n");
    line->kind = cut_at(&text, "\t");
    for (size_t i = 0; i < PLATFORM_TEXT_COUNT; i++)
        line->fields[i] = cut_at(&text, "\t");
    return true;
}
