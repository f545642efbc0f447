/* Logging under ANYCL_LOG. */
#include "runtime/core/log.h"

#include "os/environment.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_LINE = 1024 };

void anycl__log(const char *format, ...)
{
    if (!anycl__variable_is_on("ANYCL_LOG"))
        return;

    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "anycl: %s\n", line);
}
