/* Keeps the device whole when the application forks, or unloads the runtime. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_FORK_H
#define ANYCL_RUNTIME_CPU_COMMANDS_FORK_H

#include <stdbool.h>

/* Makes the device safe against fork and dlclose. Call it before any other object is made. */
bool anycl__device_settle_in(void);

#endif
