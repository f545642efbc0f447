/* Aligned memory and pages, on VirtualAlloc. Large pages need a privilege that programs do not have. */
#include "os/memory.h"

#include "os/fault.h"
#include "os/windows/windows.h"

#include <malloc.h>

void *anycl__aligned_allocate(size_t size, size_t alignment)
{
    return anycl__fault(OS_MEMORY) ? NULL : _aligned_malloc(size ? size : 1, alignment);
}

void anycl__aligned_free(void *memory)
{
    _aligned_free(memory);
}

size_t anycl__page_size(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *anycl__pages_map(size_t size)
{
    return anycl__fault(OS_MEMORY) ? NULL : VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *anycl__pages_map_huge(size_t size)
{
    return anycl__pages_map(size);
}

size_t anycl__huge_page_size(void)
{
    return 0;
}

void anycl__pages_unmap(void *pages, size_t size)
{
    (void)size;
    if (pages)
        VirtualFree(pages, 0, MEM_RELEASE);
}

bool anycl__pages_protect(void *pages, size_t size, enum os_protection protection)
{
    static const DWORD flags[] = {
        [OS_PROTECT_NONE] = PAGE_NOACCESS,
        [OS_PROTECT_READ] = PAGE_READONLY,
        [OS_PROTECT_READ_WRITE] = PAGE_READWRITE,
        [OS_PROTECT_READ_EXECUTE] = PAGE_EXECUTE_READ,
    };
    DWORD previous;
    if (anycl__fault(OS_MEMORY) || (size > 0 && !VirtualProtect(pages, size, flags[protection], &previous)))
        return false;
    return protection != OS_PROTECT_READ_EXECUTE || FlushInstructionCache(GetCurrentProcess(), pages, size);
}
