/* The one observer of the built-in device. */
#include "runtime/core/observer.h"

const struct observer *_Atomic anycl__observer;

void anycl__observe(const struct observer *observer)
{
    anycl__observer = observer;
}
