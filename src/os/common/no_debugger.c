/* For the systems whose debuggers have no interface for JIT compilers. */
#include "os/debugger.h"

#ifndef __linux__

void anycl__debugger_announce(struct os_symbol_file *file)
{
    (void)file;
}

void anycl__debugger_withdraw(struct os_symbol_file *file)
{
    (void)file;
}

bool anycl__debugger_is_attached(void)
{
    return false;
}

bool anycl__pages_replace_with_file(void *pages, size_t size, const char *path, uint64_t offset)
{
    (void)pages;
    (void)size;
    (void)path;
    (void)offset;
    return false;
}

#endif
