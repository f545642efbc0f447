/* Makes the client on Linux reach its drivers as on Windows and macOS, through the library in SYSTEM_LIBRARY. */
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
const char *__wrap_anycl__system_opencl_library(void);

const char *__wrap_anycl__system_opencl_library(void)
{
    return getenv("SYSTEM_LIBRARY");
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
