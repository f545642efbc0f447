/* What `anycl check` makes of the records that the checker sent: see watch/check/findings.h. */
#ifndef ANYCL_CLI_CHECKING_FINDINGS_H
#define ANYCL_CLI_CHECKING_FINDINGS_H

#include "cli/watching.h"

#include <cjson/cJSON.h>

struct findings {
    cJSON *list; /* one for each place, in the order in which they were first met */
    unsigned error_count, warning_count, kernel_count;
    bool saw_opencl;
};

struct findings gather_findings(const struct watched_run *run);
void findings_free(struct findings *findings);

/* On the standard error, with a last line that sums them up. */
void print_findings(const struct findings *findings);

/* Reports a failure. */
bool write_findings(const struct findings *findings, int program_status, const char *path);

static inline const char *text_in(const cJSON *object, const char *key) /* or NULL */
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static inline double number_in(const cJSON *object, const char *key)
{
    const cJSON *number = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNumber(number) ? number->valuedouble : 0;
}

#endif
