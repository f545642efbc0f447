/* Learns what a driver offers: from a remembered outcome, else from a child process, else by loading it here. */
#include "runtime/drivers/loading/driver.h"

#include "bundle/containers/buffer.h"
#include "os/ascii.h"
#include "os/environment.h"
#include "os/library.h"
#include "runtime/core/log.h"
#include "runtime/drivers/loading/outcomes.h"
#include "runtime/drivers/loading/summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PROBE_SECONDS = 10, LONGEST_PROBE_SECONDS = 3600 };

static bool distrusts_outcomes;

void anycl__distrust_outcomes(void)
{
    distrusts_outcomes = true;
}

unsigned anycl__probe_seconds(void)
{
    const char *setting = anycl__variable("ANYCL_PROBE");
    if (anycl__means_none(setting))
        return 0;
    long seconds = read_count(setting);
    return seconds <= 0                      ? DEFAULT_PROBE_SECONDS
           : seconds < LONGEST_PROBE_SECONDS ? (unsigned)seconds
                                             : LONGEST_PROBE_SECONDS;
}

static void summarize_in_child(const char *library, struct os_report *report)
{
    char reason[DRIVER_REASON_SIZE];
    /* On Windows the argument comes from a command line, which must not be able to name code to load. */
    library = anycl__system_opencl_library() ? anycl__system_opencl_library() : library;
    struct loaded_driver loaded = anycl__load_driver(library, reason);
    anycl__summarize_driver(&loaded, reason, report);
}

OS_TRIAL_ENTRY(summarize_in_child)

static struct outcome_subject subject_of(const struct driver *driver)
{
    return (struct outcome_subject){driver->library, &driver->files};
}

static unsigned lifetime_of(const struct driver *driver, const char *summary)
{
    if (anycl__summary_reason(summary))
        return OUTCOME_BRIEF;
    /* The drivers behind the system's library change while its own file does not. */
    return anycl__system_opencl_library() || driver->files.count == 0 ? OUTCOME_LONG : OUTCOME_FOR_EVER;
}

static void describe_failure(const struct os_process_result *result, unsigned seconds, struct os_report *summary)
{
    char end[128];
    if (result->end == OS_PROCESS_TIMED_OUT)
        snprintf(end, sizeof end, "hung and timed out after %u s", seconds);
    else if (result->end == OS_PROCESS_VANISHED)
        snprintf(end, sizeof end, "crashed");
    else
        anycl__process_describe_end(result, end, sizeof end);
    snprintf(summary->text, sizeof summary->text, SUMMARY_UNUSABLE "it %s when it was tried in a child process", end);
}

/* Returns false if no child could be run. */
static bool probe(const struct driver *driver, unsigned seconds, struct os_report *summary)
{
    struct os_process_result result;
    anycl__log("trying the driver %s in a child process", driver->library);
    bool returned = anycl__trial_run(summarize_in_child, driver->library, seconds * 1000, &result);
    bool has_outcome = returned || result.end != OS_PROCESS_FAILED;
    if (returned) {
        snprintf(summary->text, sizeof summary->text, "%s", result.output.data);
        if (!starts_with(summary->text, SUMMARY_UNLOADABLE))
            anycl__remember_outcome(subject_of(driver), summary->text, lifetime_of(driver, summary->text));
    } else if (has_outcome) {
        describe_failure(&result, seconds, summary);
        anycl__remember_outcome(subject_of(driver), summary->text, OUTCOME_LONG);
    }
    anycl__process_result_free(&result);
    return has_outcome;
}

/* A driver that the host has loaded already is past protecting, and may not work in a forked child. */
static bool learn_safely(const struct driver *driver, struct os_report *summary)
{
    unsigned seconds = anycl__probe_seconds();
    if (!seconds || anycl__library_is_loaded(driver->library))
        return false;
    return (!distrusts_outcomes && anycl__recall_outcome(subject_of(driver), summary->text, sizeof summary->text)) ||
           probe(driver, seconds, summary);
}

static void keep_summary(struct driver *driver, const char *summary)
{
    const char *reason = anycl__summary_reason(summary);
    struct buffer copy = {0};
    if (!reason)
        anycl__buffer_append_text(&copy, summary);
    driver->summary = copy.data;
    if (!driver->summary)
        snprintf(driver->reason, sizeof driver->reason, "%.500s", reason ? reason : "memory ran out");
}

void anycl__examine_driver(struct driver *driver)
{
    struct os_report *summary = malloc(sizeof *summary);
    /* Which GPUs a process may use changes from run to run, so their driver is always asked again. */
    if (summary && (!learn_safely(driver, summary) || anycl__summary_has_gpu(summary->text))) {
        anycl__driver_platform(driver, 0);
        anycl__summarize_driver(&driver->loaded, driver->reason, summary);
    }
    keep_summary(driver, summary ? summary->text : SUMMARY_UNUSABLE "memory ran out");
    free(summary);
}
