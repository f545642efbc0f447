/* The device lock. */
#include "runtime/cpu/objects/lock.h"

_Alignas(CACHE_LINE_SIZE) struct os_mutex anycl__device_lock;
