/* The device lock. It guards all that threads share and change on the built-in device, but for what is atomic. One lock
 * is enough because it is held only for a few list operations at a time, and it is all that fork has to take.
 * Nothing calls into the application or releases an object while holding it. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_LOCK_H
#define ANYCL_RUNTIME_CPU_OBJECTS_LOCK_H

#include "os/lock.h"

/* Two lines, since processors fetch them in pairs. */
enum { CACHE_LINE_SIZE = 128 };

extern struct os_mutex anycl__device_lock;

static inline void lock_device(void)
{
    anycl__mutex_lock(&anycl__device_lock);
}

static inline void unlock_device(void)
{
    anycl__mutex_unlock(&anycl__device_lock);
}

#endif
