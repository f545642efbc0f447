/* What a driver offers, as text that can cross a pipe and be remembered. Each line is fields separated by tabs:
 *
 *     platform  PROFILE  VERSION  NAME  VENDOR  EXTENSIONS  SUFFIX
 *     device    TYPE  SHARES-MEMORY  NAME  VENDOR                      (of the platform above)
 *
 * A driver that cannot be used has one line instead: "unusable REASON", or "unloadable REASON" if its library did
 * not even open, which may be the fault of this process alone. */
#ifndef ANYCL_RUNTIME_DRIVERS_LOADING_SUMMARY_H
#define ANYCL_RUNTIME_DRIVERS_LOADING_SUMMARY_H

#include "runtime/drivers/loading/driver.h"

#define SUMMARY_PLATFORM "platform"
#define SUMMARY_DEVICE "device"
#define SUMMARY_UNUSABLE "unusable\t"
#define SUMMARY_UNLOADABLE "unloadable\t"

enum platform_text {
    PLATFORM_PROFILE,
    PLATFORM_VERSION,
    PLATFORM_NAME,
    PLATFORM_VENDOR,
    PLATFORM_EXTENSIONS,
    PLATFORM_SUFFIX,
    PLATFORM_TEXT_COUNT
};
enum device_field { DEVICE_FIELD_TYPE, DEVICE_FIELD_SHARES_MEMORY, DEVICE_FIELD_NAME, DEVICE_FIELD_VENDOR };

/* The query behind each platform_text. */
extern const cl_platform_info anycl__platform_queries[PLATFORM_TEXT_COUNT];

/* `reason` says why, if the driver has no platform. */
void anycl__summarize_driver(const struct loaded_driver *loaded, const char *reason, struct os_report *report);

/* The reason in the summary of a driver that cannot be used, or NULL. */
const char *anycl__summary_reason(const char *summary);

bool anycl__summary_has_gpu(const char *summary);

struct summary_line {
    const char *kind;
    const char *fields[PLATFORM_TEXT_COUNT]; /* "" for those that the line lacks */
};

/* Cuts the next line into fields, in place. Returns false at the end. */
bool anycl__summary_next_line(char **cursor, struct summary_line *line);

/* All devices of a platform that a driver gave out, in its order. */
cl_uint anycl__native_devices(cl_platform_id platform, cl_device_id devices[MAX_PLATFORM_DEVICES]);

#endif
