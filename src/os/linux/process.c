/* What Linux tells a process about itself, and how it gets executable memory. */
#include "os/environment.h"
#include "os/path.h"
#include "os/posix/posix.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

bool anycl__is_privileged(void)
{
    return getauxval(AT_SECURE) != 0;
}

char *const *anycl__environment(void)
{
    return environ;
}

char *anycl__executable_path(void)
{
    char *path = anycl__path_resolve("/proc/self/exe");
    const char *started_as = (const char *)getauxval(AT_EXECFN);
    /* Without /proc, the name given to exec serves while the working folder has not changed. */
    return path || !started_as || anycl__is_privileged() ? path : anycl__path_resolve(started_as);
}

char *anycl__user_cache_folder(void)
{
    const char *chosen = anycl__trusted_variable("XDG_CACHE_HOME");
    if (chosen && anycl__path_is_absolute(chosen))
        return anycl__path_join("", chosen);
    return anycl__path_join(anycl__trusted_variable("HOME"), ".cache");
}

/* Under MemoryDenyWriteExecute no page may become executable, but a file can still be mapped so from the start. */
static bool replace_with_file(void *pages, size_t size)
{
    int file = anycl__descriptor_move_up(memfd_create("anycl-kernels", MFD_CLOEXEC));
    if (file < 0)
        return false;
    bool is_replaced = anycl__descriptor_fill(file, pages, size) &&
                       mmap(pages, size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file, 0) == pages;
    close(file);
    return is_replaced;
}

bool anycl__pages_make_executable(void *pages, size_t size)
{
    __builtin___clear_cache(pages, (char *)pages + size);
    return mprotect(pages, size, PROT_READ | PROT_EXEC) == 0 || replace_with_file(pages, size);
}

bool anycl__pages_are_lost(const void *pages, size_t size)
{
    (void)pages;
    (void)size;
    return false;
}
