/* Finds the cache folder. */
#include "runtime/core/cache_folder.h"

#include "os/environment.h"
#include "os/path.h"

#include <stdlib.h>

char *anycl__cache_folder(void)
{
    const char *chosen = anycl__trusted_variable("ANYCL_CACHE_DIR");
    if (chosen)
        return anycl__means_none(chosen) ? NULL : anycl__path_join("", chosen);
    char *caches = anycl__user_cache_folder(), *folder = anycl__path_join(caches, "anycl");
    free(caches);
    return folder;
}
