/* The work on paths that is the same on every system. */
#include "os/path.h"

#include "os/clock.h"
#include "os/environment.h"
#include "os/system.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
static const bool has_windows_paths = true;
#else
static const bool has_windows_paths = false;
#endif

static bool is_separator(char character)
{
    return character == '/' || (has_windows_paths && character == '\\');
}

static char *concatenate(const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s%s", first, second, third);
    return text;
}

char *anycl__path_join(const char *folder, const char *name)
{
    if (!folder)
        return NULL;
    bool needs_separator = *folder && !is_separator(folder[strlen(folder) - 1]);
    return concatenate(folder, needs_separator ? "/" : "", name);
}

const char *anycl__path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

char *anycl__path_folder(const char *path)
{
    if (!path)
        return NULL;
    size_t length = (size_t)(anycl__path_name(path) - path);
    char *folder = concatenate(length ? path : ".", "", "");
    if (folder && length)
        folder[length > 1 ? length - 1 : 1] = '\0';
    return folder;
}

bool anycl__path_is_absolute(const char *path)
{
    return is_separator(path[0]) || (has_windows_paths && path[0] && path[1] == ':' && is_separator(path[2]));
}

bool anycl__path_list_split(const char *list, struct os_names *parts)
{
    static const char separator[] = {OS_PATH_LIST_SEPARATOR, '\0'};
    while (list && *list) {
        size_t length = strcspn(list, separator);
        if (length && !anycl__names_add(parts, list, length))
            return false;
        list += length ? length : 1;
    }
    return true;
}

static char *program_in(const char *folder, const char *file)
{
    struct os_file_status status;
    char *path = anycl__path_join(folder, file);
    if (path && anycl__file_status(path, &status) && status.is_regular && status.is_executable)
        return path;
    free(path);
    return NULL;
}

char *anycl__path_find_program(const char *name)
{
    struct os_names folders = {0};
    char *file = concatenate(name, OS_EXECUTABLE_SUFFIX, ""), *found = NULL;
    if (file && anycl__path_list_split(anycl__trusted_variable("PATH"), &folders))
        for (size_t i = 0; i < folders.count && !found; i++)
            found = program_in(folders.names[i], file);
    anycl__names_free(&folders);
    free(file);
    return found;
}

/* Containers and cluster nodes that share a folder may share process ids too, so the clock takes part. */
char *anycl__temporary_path(const char *path)
{
    static _Atomic uint32_t serial;
    char numbers[48];
    snprintf(numbers, sizeof numbers, ".%" PRIu32 "-%" PRIu32 "-%" PRIu32, anycl__process_id(),
             atomic_fetch_add(&serial, 1), (uint32_t)anycl__clock_now());
    return concatenate(path, numbers, ".tmp");
}
