/* Each process leaves what its watcher sends in a file of a temporary folder. */
#define _POSIX_C_SOURCE 200809L
#include "cli/watching.h"

#include "cli/command.h"
#include "cli/drop_in.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"
#include "os/environment.h"
#include "os/file.h"
#include "os/path.h"
#include "runtime/api/watch_variables.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool name_watcher(const char *name)
{
    char *file = format_text("lib/anycl/libanycl-%s.so", name), *path = find_installed_file(file, NULL);
    bool is_found = path;
    if (is_found) {
        /* The second is for a loader that the program brings. */
        set_variable(WATCHER_VARIABLE, path);
        set_list("OPENCL_LAYERS", anycl__variable("OPENCL_LAYERS"), path);
    } else {
        fail("%s is missing from AnyCL's installation", file);
    }
    free(path);
    free(file);
    return is_found;
}

/* An absolute path, since the program may change its working folder. */
static char *make_folder(const char *name)
{
    const char *temporary = anycl__variable("TMPDIR") ? anycl__variable("TMPDIR") : "/tmp";
    char *pattern = format_text("%s/anycl-%s-XXXXXX", temporary, name);
    char *folder = mkdtemp(pattern) ? anycl__path_resolve(pattern) : NULL;
    if (!folder)
        fail("cannot make a temporary folder in %s: %s", temporary, strerror(errno));
    free(pattern);
    return folder;
}

static bool take_file(const char *folder, const char *name, struct watched_run *run)
{
    char *path = format_text("%s/%s", folder, name);
    struct watched_process process = {.id = (int)strtol(name, NULL, 10)};
    process.sent.data = anycl__file_read(path, SIZE_MAX / 2, &process.sent.size);
    if (process.sent.data)
        APPEND(run->processes, run->process_count, process);
    else
        fail("cannot read %s: %s", path, strerror(errno));
    anycl__file_remove(path);
    free(path);
    return process.sent.data != NULL;
}

static bool take_files(const char *folder, struct watched_run *run)
{
    struct os_names list;
    bool is_whole = anycl__folder_list(folder, &list);
    if (!is_whole)
        fail("cannot read %s: %s", folder, strerror(errno));
    for (size_t i = 0; i < list.count; i++)
        is_whole &= take_file(folder, list.names[i], run);
    anycl__names_free(&list);
    anycl__file_remove(folder);
    return is_whole;
}

bool run_watched(const char *name, char **arguments, struct watched_run *run)
{
    *run = (struct watched_run){.status = EXIT_FAILURE};
    char *folder = use_drop_in_loader() && name_watcher(name) ? make_folder(name) : NULL;
    if (!folder)
        return false;
    set_variable(WATCH_FOLDER_VARIABLE, folder);
    run->status = run_to_end(arguments);
    bool is_whole = take_files(folder, run);
    free(folder);
    return is_whole;
}

void watched_run_free(struct watched_run *run)
{
    for (size_t i = 0; i < run->process_count; i++)
        free((void *)run->processes[i].sent.data);
    free(run->processes);
    *run = (struct watched_run){0};
}
