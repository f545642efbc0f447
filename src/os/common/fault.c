/* The hook through which tests inject failures. */
#include "os/fault.h"

#include <errno.h>
#include <stdatomic.h>

static _Atomic(os_fault_hook) fault_hook;

void anycl__set_fault_hook(os_fault_hook hook)
{
    atomic_store(&fault_hook, hook);
}

bool anycl__fault(enum os_operation operation)
{
    os_fault_hook hook = atomic_load(&fault_hook);
    if (!hook || !hook(operation))
        return false;
    errno = operation == OS_FILE ? EIO : ENOMEM;
    return true;
}
