/* The rules for reading variables, which are the same on every system. */
#include "os/environment.h"

#include "os/ascii.h"

const char *anycl__trusted_variable(const char *name)
{
    return anycl__is_privileged() ? NULL : anycl__variable(name);
}

bool anycl__means_none(const char *value)
{
    static const char *const negatives[] = {"0", "off", "no", "none", "false"};
    for (size_t i = 0; value && i < sizeof negatives / sizeof *negatives; i++)
        if (equals_ignoring_case(value, negatives[i]))
            return true;
    return false;
}

bool anycl__variable_is_on(const char *name)
{
    const char *value = anycl__variable(name);
    return value && !anycl__means_none(value);
}
