/* The countdown behind faults.h. The linker's --wrap sends malloc, calloc and realloc here. */
#include "support/faults.h"

#include "os/fault.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

static atomic_long steps_left;
static bool is_first_step;

static bool count_down(enum os_operation operation)
{
    (void)operation;
    return atomic_fetch_sub(&steps_left, 1) == 0;
}

void fail_at(unsigned step)
{
    is_first_step = step == 0;
    atomic_store(&steps_left, step);
    anycl__set_fault_hook(count_down);
}

bool stop_failing(void)
{
    anycl__set_fault_hook(NULL);
    bool has_failed = atomic_load(&steps_left) < 0;
    if (is_first_step && !has_failed) {
        fputs("the work has no operation that can be made to fail\n", stderr);
        abort();
    }
    return has_failed;
}

void *__wrap_malloc(size_t size)
{
    return anycl__fault(OS_MEMORY) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return anycl__fault(OS_MEMORY) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return anycl__fault(OS_MEMORY) ? NULL : __real_realloc(memory, size);
}
