/* Lists of names, and the work on folders that is the same on every system. */
#include "os/fault.h"
#include "os/path.h"
#include "os/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool anycl__names_add(struct os_names *list, const char *name, size_t length)
{
    bool is_full = (list->count & (list->count - 1)) == 0;
    if (is_full) {
        char **names = realloc(list->names, (list->count ? 2 * list->count : 1) * sizeof *names);
        if (!names)
            return false;
        list->names = names;
    }
    char *copy = malloc(length + 1);
    if (!copy)
        return false;
    memcpy(copy, name, length);
    copy[length] = '\0';
    list->names[list->count++] = copy;
    return true;
}

void anycl__names_free(struct os_names *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
    *list = (struct os_names){0};
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void remove_dots(struct os_names *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], ".") == 0 || strcmp(list->names[i], "..") == 0)
            free(list->names[i]);
        else
            list->names[kept++] = list->names[i];
    }
    list->count = kept;
}

bool anycl__folder_list(const char *path, struct os_names *list)
{
    *list = (struct os_names){0};
    if (anycl__fault(OS_FILE) || !anycl__folder_read(path, list)) {
        anycl__names_free(list);
        return false;
    }
    remove_dots(list);
    if (list->count > 1)
        qsort(list->names, list->count, sizeof *list->names, compare_names);
    return true;
}

static bool make_or_find(const char *path)
{
    if (anycl__folder_make_one(path))
        return true;
    int error = errno;
    struct os_file_status status;
    bool exists = anycl__file_status(path, &status) && status.is_folder;
    errno = error;
    return exists;
}

bool anycl__folder_make(const char *path)
{
    if (anycl__fault(OS_FILE))
        return false;
    if (make_or_find(path))
        return true;
    if (errno != ENOENT)
        return false;
    char *parent = anycl__path_folder(path);
    bool made = parent && strlen(parent) < strlen(path) && anycl__folder_make(parent) && make_or_find(path);
    free(parent);
    return made;
}
