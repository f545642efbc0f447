/* Aligned memory and pages, on mmap. */
#include "os/memory.h"

#include "os/fault.h"
#include "os/posix/posix.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_SIZE = 2 << 20 };

void *anycl__aligned_allocate(size_t size, size_t alignment)
{
    void *memory = NULL;
    if (anycl__fault(OS_MEMORY))
        return NULL;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size ? size : 1) ? NULL
                                                                                                           : memory;
}

void anycl__aligned_free(void *memory)
{
    free(memory);
}

size_t anycl__page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *anycl__pages_map(size_t size)
{
    if (anycl__fault(OS_MEMORY))
        return NULL;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *anycl__pages_map_huge(size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE_SIZE && size < SIZE_MAX / 2) {
        size_t page = anycl__page_size();
        size = (size + page - 1) / page * page;
        char *mapped = anycl__pages_map(size + HUGE_PAGE_SIZE);
        if (!mapped)
            return NULL;
        size_t before = -(uintptr_t)mapped % HUGE_PAGE_SIZE;
        if (before)
            munmap(mapped, before);
        munmap(mapped + before + size, HUGE_PAGE_SIZE - before);
        madvise(mapped + before, size, MADV_HUGEPAGE);
        return mapped + before;
    }
#endif
    return anycl__pages_map(size);
}

size_t anycl__huge_page_size(void)
{
#ifdef MADV_HUGEPAGE
    return HUGE_PAGE_SIZE;
#else
    return 0;
#endif
}

void anycl__pages_unmap(void *pages, size_t size)
{
    if (pages && !anycl__pages_are_lost(pages, size))
        munmap(pages, size);
}

bool anycl__pages_protect(void *pages, size_t size, enum os_protection protection)
{
    static const int flags[] = {
        [OS_PROTECT_NONE] = PROT_NONE,
        [OS_PROTECT_READ] = PROT_READ,
        [OS_PROTECT_READ_WRITE] = PROT_READ | PROT_WRITE,
    };
    if (anycl__fault(OS_MEMORY))
        return false;
    if (protection == OS_PROTECT_READ_EXECUTE)
        return anycl__pages_make_executable(pages, size);
    return mprotect(pages, size, flags[protection]) == 0;
}
