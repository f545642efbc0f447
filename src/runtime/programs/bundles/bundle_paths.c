/* Expands ANYCL_BUNDLES. */
#include "runtime/programs/bundles/bundle_paths.h"

#include "os/ascii.h"
#include "os/environment.h"
#include "os/path.h"

#include <errno.h>

/* macOS leaves a hidden "._NAME.clb" beside each file that it copies. */
static bool add_if_bundle(const char *folder, const char *name, struct os_names *files)
{
    if (name[0] == '.' || !has_extension(name, ".clb"))
        return true;
    char *path = anycl__path_join(folder, name);
    bool is_added = path && anycl__names_add(files, path, strlen(path));
    free(path);
    return is_added;
}

static bool add_file_or_folder(const char *path, struct os_names *files)
{
    struct os_names names;
    if (!anycl__folder_list(path, &names))
        return errno != ENOMEM && anycl__names_add(files, path, strlen(path));
    bool is_whole = true;
    for (size_t i = 0; i < names.count && is_whole; i++)
        is_whole = add_if_bundle(path, names.names[i], files);
    anycl__names_free(&names);
    return is_whole;
}

bool anycl__list_bundle_paths(struct os_names *files)
{
    struct os_names paths = {0};
    bool is_whole = anycl__path_list_split(anycl__trusted_variable("ANYCL_BUNDLES"), &paths);
    for (size_t i = 0; i < paths.count && is_whole; i++)
        is_whole = add_file_or_folder(paths.names[i], files);
    anycl__names_free(&paths);
    return is_whole;
}
