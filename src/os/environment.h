/* Environment variables, as UTF-8. An empty one counts as unset. A value is valid until the variable changes. */
#ifndef ANYCL_OS_ENVIRONMENT_H
#define ANYCL_OS_ENVIRONMENT_H

#include <stdbool.h>

const char *anycl__variable(const char *name);

/* For variables that name code to load or run, or files to write: NULL in a set-uid or set-gid program. */
const char *anycl__trusted_variable(const char *name);

/* Whether a value, which may be NULL, is "none", "off", "no", "false" or "0", in any case. */
bool anycl__means_none(const char *value);

/* Whether a variable is set to anything else. */
bool anycl__variable_is_on(const char *name);

/* For the command and for tests; the runtime never changes its host's environment. NULL removes the variable. */
bool anycl__variable_set(const char *name, const char *value);

bool anycl__is_privileged(void);

#endif
