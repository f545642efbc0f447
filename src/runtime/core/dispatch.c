/* Who serves a handle. */
#include "runtime/core/dispatch.h"

#include <stdatomic.h>

static handle_router *_Atomic current_router;

void anycl__route_handles(handle_router *router)
{
    atomic_store_explicit(&current_router, router, memory_order_release);
}

const struct dispatch *anycl__dispatch_of(const void *handle)
{
    handle_router *router = atomic_load_explicit(&current_router, memory_order_acquire);
    if (router)
        return router(handle);
    const struct icd_handle *object = handle;
    return is_managed(object->dispatch) && object->managed ? object->managed : object->dispatch;
}
