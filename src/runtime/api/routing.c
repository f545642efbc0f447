/* Who serves a handle. */
#include "runtime/api/dispatch.h"

#include "runtime/cpu/object.h"
#include "runtime/drivers/platforms.h"
#include "runtime/drivers/tables/managed_dispatch.h"
#include "runtime/drivers/tables/system_library.h"
#include "runtime/programs/wrapper.h"

static const struct dispatch *first_word(const void *handle)
{
    return ((const struct icd_handle *)handle)->dispatch;
}

/* The handles of the system's library need have no table, as Wine's and Apple's have none. */
static bool is_ours(const void *handle)
{
    return !anycl__is_system_number(handle) &&
           (first_word(handle) == &anycl__cpu_dispatch || first_word(handle) == &anycl__wrapper_dispatch ||
            anycl__is_stand_in(handle));
}

const struct dispatch *anycl__dispatch_of(const void *handle)
{
    const struct dispatch *system = anycl__system_dispatch();
    if (system)
        return is_ours(handle) ? first_word(handle) : system;
    const struct icd_handle *object = handle;
    return is_managed(object->dispatch) && object->managed ? object->managed : object->dispatch;
}
