/* The remembered outcomes of probes: one small file for each driver and host, in the cache folder. An outcome holds
 * until the driver's file changes. A failure also expires, since a GPU may only have been slow to wake. */
#ifndef ANYCL_RUNTIME_DRIVERS_LOADING_OUTCOMES_H
#define ANYCL_RUNTIME_DRIVERS_LOADING_OUTCOMES_H

#include "runtime/drivers/loading/driver.h"

/* Lifetimes, in seconds. */
enum { OUTCOME_FOR_EVER = 0, OUTCOME_BRIEF = 300, OUTCOME_LONG = 3600 };

struct outcome_subject {
    const char *name;             /* of a driver's library, or any other text that says what was tried */
    const struct os_names *files; /* the outcome holds until one of these changes */
};

/* Returns false if nothing valid is remembered. */
bool anycl__recall_outcome(struct outcome_subject subject, char *outcome, size_t capacity);

/* Failing to write only costs the next start a probe. */
void anycl__remember_outcome(struct outcome_subject subject, const char *outcome, unsigned lifetime);

#endif
