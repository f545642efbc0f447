/* What a Unix process is told about its surroundings: variables, folders and the machine's name. */
#include "os/environment.h"

#include "os/cpu.h"
#include "os/fault.h"
#include "os/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *anycl__variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool anycl__variable_set(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

char *anycl__path_resolve(const char *path)
{
    return anycl__fault(OS_FILE) ? NULL : realpath(path, NULL);
}

void anycl__host_name(char *name, unsigned capacity)
{
    struct utsname system;
    snprintf(name, capacity, "%s", uname(&system) == 0 ? system.nodename : "");
}

unsigned anycl__cpu_count_online(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}
