/* The runtime's half of `--as`, under which the built-in device poses as another. The command knows what such a device
 * says, and passes it in two variables. A program linked today will meet a newer command, so their form never changes.
 */
#ifndef ANYCL_RUNTIME_CORE_GUISE_H
#define ANYCL_RUNTIME_CORE_GUISE_H

#include "runtime/core/info.h"

#include <stdbool.h>
#include <stdint.h>

/* For each query: a space, its number, '=', and the answer's bytes or a '-' for a refusal. All is in hexadecimal. */
#define GUISE_ANSWERS_VARIABLE "ANYCL_AS_ANSWERS"
#define GUISE_QUERY_FORMAT " %x="

/* For the compiler: see compiler_request.guise. */
#define GUISE_MACROS_VARIABLE "ANYCL_AS_MACROS"

/* Takes a query about the platform, the device or a kernel. Returns false if the device should answer as itself. */
bool anycl__guise_replies(cl_uint query, struct info_reply reply, cl_int *status);

/* The guise's answer to a query for one number, or else `own`. */
uint64_t anycl__guise_number(cl_uint query, uint64_t own);

/* NULL if there is no guise, or if it has no macros of its own. */
const char *anycl__guise_macros(void);

#endif
